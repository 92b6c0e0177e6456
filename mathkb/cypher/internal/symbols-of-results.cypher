// The named symbols of some equations.
UNWIND $ids AS id
MATCH (:Equation {id: id, _mathkb: true})-[:USES]->(identifier:Identifier) WHERE identifier.name IS NOT NULL
RETURN id, properties(identifier) AS said,
       [(identifier)-[link:DENOTES]->(concept:Concept {_mathkb: true}) | [concept.qid, concept.label, properties(link)]] AS links
