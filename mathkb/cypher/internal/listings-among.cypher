// Those of the articles that hold all the words.
UNWIND $ids AS id MATCH (listing:MathKBListing {id: id, _mathkb: true})
WHERE all(word IN $words WHERE listing.words CONTAINS word)
RETURN listing.id AS id, listing.title AS title, listing.equations AS equations, listing.categories AS categories
