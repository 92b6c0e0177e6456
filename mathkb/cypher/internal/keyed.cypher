// The articles that have these lookup keys, a few for each key.
UNWIND $keys AS key
CALL (key) { MATCH (found:MathKBKey {key: key, _mathkb: true}) RETURN found.article AS article LIMIT $limit }
RETURN key, article ORDER BY article
