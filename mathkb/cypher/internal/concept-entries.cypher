// The same, as a list of concepts shows them.
<<concepts-of-article>>
WITH DISTINCT concept
RETURN concept.qid AS qid, concept.label AS label, concept.kind AS kind, concept.description AS description
ORDER BY toLower(label), qid
