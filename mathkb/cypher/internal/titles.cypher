// The titles of some articles.
UNWIND $ids AS id MATCH (article:Article {id: id, _mathkb: true}) RETURN id, article.title AS title
