// The results of some articles that hold one of the concepts.
UNWIND $ids AS id
MATCH (:Article {id: id, _mathkb: true})-[:HAS_EQUATION|HAS_STATEMENT|HAS_IDENTIFIER]->(holder)
MATCH (holder)-[link:EXPRESSES|DENOTES]->(concept:Concept)
WHERE concept.qid IN $qids
RETURN id AS article, concept.qid AS qid, concept.label AS label, link.role AS role, holder.anchor AS anchor,
       [(holder)<-[:USES]-(equation) | equation.anchor] AS users
