// Every article that has any of these lookup keys.
UNWIND $values AS key MATCH (found:MathKBKey {key: key, _mathkb: true})
RETURN DISTINCT found.article AS article
