// The edges and links of some articles that no person has judged, the least certain first.
UNWIND $ids AS id
MATCH (:Article {id: id, _mathkb: true})-[:HAS_EQUATION|HAS_STATEMENT|HAS_IDENTIFIER]->(node)
WHERE coalesce(node._least_score, 1) <= $most
MATCH (node)-[edge:DERIVED_FROM|DEPENDS_ON|EXPRESSES|DENOTES]->(other)
WHERE edge.score <= $most AND edge._mathkb AND (edge.kind = 'predicted' OR edge.kind IS NULL AND edge.score < 1)
WITH id, node, edge, other ORDER BY edge.score, node.id, coalesce(other.id, other.qid) LIMIT $limit
MATCH (listing:MathKBListing {id: id, _mathkb: true})
RETURN id, listing.title AS title, type(edge) AS type, properties(edge) AS edge, other.qid AS qid, other.label AS label,
       RESULT(node) AS result, RESULT(other) AS premise, node.id AS node, node.symbol AS symbol, node.name AS name,
       node.evidence AS evidence, [(node)<-[:USES]-(equation) | RESULT(equation)] AS users
