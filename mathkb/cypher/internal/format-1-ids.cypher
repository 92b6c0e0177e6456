// The articles that are not migrated yet. A present one's listing has a stamp; a removed one has only assertions.
MATCH (listing:MathKBListing {_mathkb: true}) WHERE listing.stamp IS NOT NULL
RETURN listing.id AS id, listing.equations AS size
UNION
MATCH (assertion:Assertion {_mathkb: true}) WITH DISTINCT assertion.article AS id
WHERE NOT EXISTS { MATCH (:MathKBText {id: id, _mathkb: true}) }
RETURN id, 0 AS size
