// The front matter of the articles that have these lookup keys, a few for each key.
UNWIND $values AS key
CALL (key) { MATCH (found:MathKBKey {key: key, _mathkb: true}) RETURN found.article AS id LIMIT $limit }
MATCH (article:Article {id: id, _mathkb: true})
RETURN key, id AS article, article._work AS work
