// The lists of terms in which a word may be: those of the open segment's articles, and some shards.
OPTIONAL MATCH (counter:MathKBStore {id: 'segment', _mathkb: true}) WITH coalesce(counter.value, 0) AS segment
RETURN COLLECT { MATCH (listing:MathKBListing {_segment: segment}) WHERE listing.terms CONTAINS $word RETURN listing.terms } AS open,
       COLLECT { UNWIND $buckets AS bucket MATCH (shard:MathKBShard {bucket: bucket}) RETURN shard.data } AS shards
