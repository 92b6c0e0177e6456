// The results of some articles that hold one of the concepts.
UNWIND $ids AS id
MATCH (holder:Equation|Statement|Identifier {article: id, _mathkb: true})-[link:EXPRESSES|DENOTES]->(concept:Concept)
WHERE concept.qid IN $qids
RETURN id AS article, concept.qid AS qid, concept.label AS label, link.role AS role, holder.anchor AS anchor,
       [(holder)<-[:USES]-(equation) | equation.anchor] AS users
