// The articles that some journal references are vouched to mean.
UNWIND $values AS journal MATCH (publication:MathKBPublication {journal: journal, _mathkb: true})
RETURN journal, publication.known AS known, publication.guessed AS guessed
