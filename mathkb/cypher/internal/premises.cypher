// All that it rests on, and itself at depth 0.
<<start>>
MATCH route = (start)-[:DERIVED_FROM|DEPENDS_ON*0..]->(other)
WITH other, min(length(route)) AS depth
WHERE other._mathkb AND (other:Equation OR other:Statement)
