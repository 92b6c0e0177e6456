// Ends a search for holders: each is a result, or a symbol with the equations that use it; and whether any rests on those.
RETURN collect([
  holder:Identifier, coalesce(concept.qid, 'term:' + concept.id), coalesce(concept.label, concept.name),
  CASE WHEN holder:Identifier THEN 'symbol' ELSE coalesce(link.role, 'law') END,
  [result IN CASE WHEN holder:Identifier THEN [(holder)<-[:USES]-(user:Equation {_mathkb: true}) | user] ELSE [holder] END
   | [RESULT(result), EXISTS { (result)<-[:DERIVED_FROM|DEPENDS_ON]-() }]]
]) AS holders
