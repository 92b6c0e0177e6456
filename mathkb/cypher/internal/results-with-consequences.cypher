// The results of some articles, each with those that rest on it directly.
UNWIND $ids AS id MATCH (:Article {id: id, _mathkb: true})-[:HAS_EQUATION|HAS_STATEMENT]->(result)
RETURN collect([RESULT(result), [(result)<-[:DERIVED_FROM|DEPENDS_ON]-(other {_mathkb: true})
                                 | [other.article, other.anchor]]]) AS results
