// The first tallies between two ranks.
MATCH (tally:MathKBTally) WHERE tally.rank > $after AND tally.rank < $before
WITH tally /* indexed */ ORDER BY tally.rank LIMIT $limit
RETURN collect([tally.rank, tally.count]) AS tallies
