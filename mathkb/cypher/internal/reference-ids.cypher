// An article's entries, in order.
MATCH (reference:Reference {article: $article, _mathkb: true})
RETURN reference.id AS id ORDER BY reference._position
