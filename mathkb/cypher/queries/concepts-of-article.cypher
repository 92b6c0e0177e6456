// The concepts of an article, with how each enters it.
// $article = "spring"
<<concepts-of-article>>
WITH concept, role ORDER BY role
RETURN concept.qid AS qid, concept.label AS label, collect(role) AS roles
ORDER BY label, qid
