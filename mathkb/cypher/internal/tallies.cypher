// Some tallies.
UNWIND $values AS id MATCH (tally:MathKBTally {id: id, _mathkb: true})
RETURN id, tally.count AS count, tally.details AS details
