// What each symbol of an equation means.
// $article = "spring"
// $equation = "1"
<<start>>
MATCH (start)-[:USES]->(identifier:Identifier)
OPTIONAL MATCH (identifier)-[:DENOTES]->(concept:Concept)
RETURN identifier.symbol AS symbol, identifier.name AS name, concept.qid AS qid, identifier.evidence AS evidence
ORDER BY symbol
