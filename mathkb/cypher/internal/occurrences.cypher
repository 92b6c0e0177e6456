// The uses of one concept. Unsorted, so that it can stop at the limit.
MATCH (concept:Concept {qid: $qid, _mathkb: true})
<<uses-of-concept>>
RETURN RESULT(other) AS result, role, symbol, properties(link) AS link LIMIT $limit
