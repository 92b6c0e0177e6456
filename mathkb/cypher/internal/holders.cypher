// The results of some articles that hold one of the concepts or terms.
UNWIND $ids AS id
MATCH (:Article {id: id, _mathkb: true})-[:HAS_EQUATION|HAS_STATEMENT|HAS_IDENTIFIER]->(holder)
MATCH (holder)-[link:EXPRESSES|DENOTES|HAS_TERM]->(concept)
WITH id, holder, link, concept, coalesce(concept.qid, 'term:' + concept.id) AS qid WHERE qid IN $qids
RETURN id AS article, qid, coalesce(concept.label, concept.name) AS label, holder.anchor AS anchor,
       CASE WHEN holder:Identifier THEN 'symbol' ELSE coalesce(link.role, 'law') END AS role,
       [(holder)<-[:USES]-(equation) | equation.anchor] AS users
