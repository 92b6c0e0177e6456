// The entries that refer to an article, those that most results rest on first.
MATCH (:Article {id: $article, _mathkb: true})<-[:REFERS_TO]-(reference:Reference {_mathkb: true})
WITH DISTINCT reference
WITH reference.id AS id, size([(reference)<-[:TAKEN_FROM]-(result) | 1]) AS results
RETURN id ORDER BY results DESC, id
