// The entries that refer to some articles.
UNWIND $values AS id
MATCH (:Article {id: id, _mathkb: true})<-[:REFERS_TO {_mathkb: true}]-(reference:Reference)
RETURN reference.article AS article, reference.key AS key
