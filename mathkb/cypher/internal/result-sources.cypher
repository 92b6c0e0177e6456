// What the results of some articles are taken from.
UNWIND $ids AS id MATCH (article:Article {id: id, _mathkb: true})
RETURN <<sources-of-article>> AS sources
