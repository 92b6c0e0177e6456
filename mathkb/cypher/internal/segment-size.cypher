// How many articles a segment of the word index has.
MATCH (listing:MathKBListing {_segment: $segment}) RETURN count(listing) AS count
