// Our edges from some articles into others, each with the article that it ends in.
UNWIND $values AS article
CALL (article) {
  MATCH (a:Article {id: article, _mathkb: true})-[r:CITES]->(b) RETURN a, r, b
  UNION ALL
  MATCH (:Article {id: article, _mathkb: true})-[:HAS_REFERENCE]->(a)-[r:REFERS_TO]->(b) RETURN a, r, b
  UNION ALL
  MATCH (:Article {id: article, _mathkb: true})-[:HAS_EQUATION|HAS_STATEMENT]->(a)-[r:DERIVED_FROM|DEPENDS_ON]->(b)
  WHERE b.article <> article RETURN a, r, b
}
WITH article, a, r, b WHERE r._mathkb
RETURN article, [type(r), labels(a), a.id, labels(b), b.id, properties(r), elementId(r), coalesce(b.article, b.id)] AS edge
