// A page of the articles, by id.
MATCH (listing:MathKBListing) WHERE listing.id > ''
WITH listing /* indexed */ ORDER BY listing.id SKIP $offset LIMIT $limit
RETURN listing.id AS id, listing.title AS title, listing.equations AS equations, listing.categories AS categories
