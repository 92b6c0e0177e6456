// A page of the terms, those in the most articles first.
MATCH (term:Term {_mathkb: true}) WITH term, COUNT { (term)<-[:HAS_TERM]-(:Article) } AS articles
ORDER BY articles DESC, term.id SKIP $offset LIMIT $limit
RETURN term.id AS id, term.name AS name, articles, [(term)-[:SAME_AS]->(item:Concept) | item.qid][0] AS qid
