// The concepts of an article, with how each enters it.
MATCH (article:Article {id: $article, _mathkb: true})
CALL (article) {
  MATCH (article)-[:HAS_EQUATION|HAS_STATEMENT]->()-[link:EXPRESSES]->(concept:Concept {_mathkb: true})
  RETURN concept, link.role AS role
  UNION
  MATCH (article)-[:HAS_IDENTIFIER]->(:Identifier)-[:DENOTES]->(concept:Concept {_mathkb: true})
  RETURN concept, 'symbol' AS role
  UNION
  MATCH (article)-[:MENTIONS]->(concept:Concept {_mathkb: true})
  RETURN concept, 'phrase' AS role
}
