// The results that state or define a term or have a symbol for it. Unsorted, so that it can stop at the limit.
MATCH (term:Term {id: $qid, _mathkb: true})
CALL (term) {
  MATCH (term)<-[link:HAS_TERM]-(other {_mathkb: true}) WHERE other:Equation OR other:Statement
  RETURN other, link, link.role AS role, null AS symbol
  UNION ALL
  MATCH (term)<-[link:HAS_TERM]-(identifier:Identifier {_mathkb: true})<-[:USES]-(other:Equation {_mathkb: true})
  RETURN other, link, 'symbol' AS role, identifier.symbol AS symbol
}
WITH other, role, symbol, link LIMIT $limit RETURN collect([RESULT(other), role, symbol, properties(link)]) AS uses
