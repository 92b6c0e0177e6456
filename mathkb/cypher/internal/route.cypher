// The results on the shortest chain from a premise to a result.
MATCH (premise:Equation|Statement {article: $article, _mathkb: true}) WHERE toString($from) IN premise._names
MATCH (result:Equation|Statement {article: $article, _mathkb: true})
WHERE toString($to) IN result._names AND result <> premise
MATCH route = shortestPath((premise)<-[:DERIVED_FROM|DEPENDS_ON*1..]-(result))
UNWIND range(0, length(route)) AS depth
WITH nodes(route)[depth] AS other, depth
