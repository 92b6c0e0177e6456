// The articles that hold the least certain edges and links.
MATCH (listing:MathKBListing) WHERE listing.least_score < 1
RETURN listing.id AS id, listing.least_score AS score ORDER BY score, id LIMIT $limit
