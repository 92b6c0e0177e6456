// The citations that one article is in, each with the number of results that are taken over.
MATCH (article:Article {id: $article, _mathkb: true})
CALL (article) {
  MATCH (article)-[:HAS_REFERENCE]->(reference)-[:REFERS_TO]->(cited:Article) RETURN reference, cited.id AS cited
  UNION ALL
  MATCH (article)<-[:REFERS_TO]-(reference:Reference) RETURN reference, article.id AS cited
}
OPTIONAL MATCH (reference)<-[:TAKEN_FROM]-(result:Equation|Statement)
RETURN reference.article AS citing, cited, count(DISTINCT result) AS results
ORDER BY results DESC, citing, cited SKIP $offset LIMIT $limit
