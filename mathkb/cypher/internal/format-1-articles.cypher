// The raw records of those of some articles that are not migrated yet.
UNWIND $ids AS id
OPTIONAL MATCH (text:MathKBText {id: id, _mathkb: true}) OPTIONAL MATCH (listing:MathKBListing {id: id, _mathkb: true})
WITH id, text, listing WHERE text IS NULL OR listing.stamp IS NOT NULL
RETURN id, text.data AS data,
       COLLECT { MATCH (given:Assertion {article: id, _mathkb: true}) RETURN given.data ORDER BY given.id } AS assertions
ORDER BY id
