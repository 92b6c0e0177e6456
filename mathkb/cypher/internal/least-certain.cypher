// The articles that hold the least certain edges and links.
MATCH (listing:MathKBListing) WHERE listing.review > ''
WITH listing /* indexed */ ORDER BY listing.review LIMIT $limit
RETURN listing.id AS id, listing.review AS review
