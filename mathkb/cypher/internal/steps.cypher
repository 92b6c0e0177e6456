// Ends a walk: each result that it reached, with the edges to its premises.
RETURN RESULT(other) AS result, depth, other.inline_premises AS inline,
       [(other)-[edge:DERIVED_FROM|DEPENDS_ON]->(premise {_mathkb: true})
        | [premise.article, premise.anchor, properties(edge)]] AS edges
