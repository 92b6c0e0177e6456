// The article of each node that has one of the terms, as a concept's edge of the type $link would.
UNWIND $qids AS id MATCH (:Term {id: id, _mathkb: true})<-[:HAS_TERM]-(node {_mathkb: true})
WHERE $link = CASE WHEN node:Article THEN 'MENTIONS' WHEN node:Identifier THEN 'DENOTES' ELSE 'EXPRESSES' END
WITH node LIMIT $limit RETURN collect([coalesce(node.article, node.id), node.symbol]) AS links
