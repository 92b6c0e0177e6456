// The number of the word index's segment that articles now join.
OPTIONAL MATCH (counter:MathKBStore {id: 'segment', _mathkb: true}) RETURN coalesce(counter.value, 0) AS segment
