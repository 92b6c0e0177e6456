// The results that state a concept, give it, or have a symbol for it.
CALL (concept) {
  MATCH (concept)<-[link:EXPRESSES]-(other:Equation|Statement {_mathkb: true})
  RETURN other, link, link.role AS role, null AS symbol
  UNION ALL
  MATCH (concept)<-[link:DENOTES]-(identifier:Identifier {_mathkb: true})<-[:USES]-(other:Equation {_mathkb: true})
  RETURN other, link, 'symbol' AS role, identifier.symbol AS symbol
}
