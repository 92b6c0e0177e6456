// The results of some articles that hold one of the concepts or terms.
UNWIND $ids AS id
MATCH (:Article {id: id, _mathkb: true})-[:HAS_EQUATION|HAS_STATEMENT|HAS_IDENTIFIER]->(holder)
MATCH (holder)-[link:EXPRESSES|DENOTES|HAS_TERM]->(concept)
WITH holder, link, concept WHERE coalesce(concept.qid, 'term:' + concept.id) IN $qids
<<holding-results>>
