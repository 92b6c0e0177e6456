// The article of each node that links to one of the concepts. Unsorted, so that it can stop at the limit.
UNWIND $qids AS qid MATCH (:Concept {qid: qid, _mathkb: true})<-[:LINK]-(node {_mathkb: true})
WITH node LIMIT $limit RETURN collect([coalesce(node.article, node.id), node.symbol]) AS links
