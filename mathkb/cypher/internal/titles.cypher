// The titles of some articles.
UNWIND $ids AS id MATCH (article:Article {id: id, _mathkb: true}) RETURN collect([id, coalesce(article.title, '')]) AS titles
