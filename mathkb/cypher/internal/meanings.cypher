// The symbols of some articles whose meanings hold all the words, with the equations that use them.
UNWIND $ids AS id MATCH (identifier:Identifier {article: id, _mathkb: true})
WHERE identifier._words CONTAINS $words[0] AND all(word IN $words WHERE identifier._words CONTAINS word)
RETURN id, identifier.symbol AS symbol, identifier.name AS name,
       [(identifier)-[:DENOTES]->(concept:Concept) | concept.qid][0] AS qid,
       [(identifier)<-[:USES]-(equation) | [equation.position, equation.anchor]] AS users
ORDER BY identifier._position
