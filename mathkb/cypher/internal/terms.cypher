// Some terms.
UNWIND $ids AS id MATCH (term:Term {id: id, _mathkb: true})
RETURN id, term.name AS name, [(term)-[:SAME_AS]->(item:Concept) | item.qid][0] AS qid
