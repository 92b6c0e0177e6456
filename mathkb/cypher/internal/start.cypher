// The equation or statement that a walk starts from.
MATCH (:Article {id: $article, _mathkb: true})-[:HAS_EQUATION|HAS_STATEMENT]->(start)
WHERE toString($equation) IN start._names
