// Some tallies.
UNWIND $values AS id MATCH (tally:MathKBTally {id: id, _mathkb: true})
RETURN collect([id, tally.count, tally.details]) AS tallies
