// Those of the articles whose journal reference some entry gives beyond doubt.
UNWIND $values AS article
CALL (article) { MATCH (publication:MathKBPublication {known: article, _mathkb: true}) RETURN publication LIMIT 1 }
RETURN article
