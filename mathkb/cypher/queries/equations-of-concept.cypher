// The equations that state a law, give a quantity, or have a symbol for it, and the statements about it.
// $qid = "Q11423"
MATCH (concept:Concept {qid: $qid, _mathkb: true})
<<uses-of-concept>>
WITH DISTINCT other, role, link.score AS score
RETURN <<result-columns>>, role, score
ORDER BY role, article, other.position
