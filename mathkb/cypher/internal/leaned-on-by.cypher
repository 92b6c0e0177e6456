// The same, of one article.
MATCH (reference:Reference {article: $article, _mathkb: true})<-[:TAKEN_FROM]-(result)
<<if-absent>>
