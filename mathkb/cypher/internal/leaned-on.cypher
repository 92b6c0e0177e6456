// The entries that results rest on, and that refer to no article.
MATCH (reference:Reference {_mathkb: true})<-[:TAKEN_FROM]-(result)
<<if-absent>>
