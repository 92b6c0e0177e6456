// The results that rest on a law or quantity, or on one of its parts or special cases.
// $qid = "Q170282"
MATCH (concept:Concept {qid: $qid, _mathkb: true})
MATCH route = (concept)<-[:SUBCLASS_OF|INSTANCE_OF|PART_OF|SAME_AS|EXPRESSES|DENOTES|HAS_TERM|USES|DERIVED_FROM|DEPENDS_ON*0..]-(other)
WITH other, min(length(route)) AS depth
WHERE other._mathkb AND (other:Equation OR other:Statement)
RETURN <<result-columns>>
ORDER BY article, type <> 'equation', other.position
