// The journal references that are guessed, from their authors, to mean some articles.
UNWIND $values AS id MATCH (publication:MathKBPublication {guessed: id, _mathkb: true})
RETURN DISTINCT publication.journal AS journal
