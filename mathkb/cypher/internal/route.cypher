// The results on the shortest chain from a premise to a result.
MATCH (:Article {id: $article, _mathkb: true})-[:HAS_EQUATION|HAS_STATEMENT]->(premise)
WHERE toString($from) IN premise._names
MATCH (:Article {id: $article, _mathkb: true})-[:HAS_EQUATION|HAS_STATEMENT]->(result)
WHERE toString($to) IN result._names AND result <> premise
MATCH route = shortestPath((premise)<-[:DERIVED_FROM|DEPENDS_ON*1..]-(result))
UNWIND range(0, length(route)) AS depth
WITH nodes(route)[depth] AS other, depth
