// What a list of articles shows of each.
// The embedded server would look a null up by scanning every equation.
UNWIND $ids AS id MATCH (article:Article {id: id, _mathkb: true}) MATCH (listing:MathKBListing {id: id, _mathkb: true})
RETURN id, article.title AS title, article.authors AS authors, listing.equations AS equations, listing.edges AS edges,
       listing.categories AS codes,
       [(article)-[link:IN_CATEGORY]->(category:Category) | [category.scheme, category.code, link.source]] AS categories,
       COLLECT { MATCH (key:Equation {id: coalesce(listing.key_equation, ''), _mathkb: true}) RETURN RESULT(key) } AS key
