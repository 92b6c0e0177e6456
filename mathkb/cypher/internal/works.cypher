// The front matter of the articles that have these lookup keys.
UNWIND $values AS key MATCH (found:MathKBKey {key: key, _mathkb: true})
MATCH (article:Article {id: found.article, _mathkb: true})
RETURN key, article._work AS work
