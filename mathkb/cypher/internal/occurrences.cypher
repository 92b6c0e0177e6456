// The uses of one concept. Unsorted, so that it can stop at the limit.
MATCH (concept:Concept {qid: $qid, _mathkb: true})
<<uses-of-concept>>
WITH other, role, symbol, link LIMIT $limit RETURN collect([RESULT(other), role, symbol, properties(link)]) AS uses
