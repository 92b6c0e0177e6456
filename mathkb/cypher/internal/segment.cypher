// The words of a segment's articles.
MATCH (listing:MathKBListing {_segment: $segment})
RETURN listing.id AS id, listing.heading AS heading, listing.words AS words, listing.terms AS terms
