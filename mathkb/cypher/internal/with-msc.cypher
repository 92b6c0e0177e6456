// The categories of each article that has an MSC class.
MATCH (:Category {scheme: 'msc', _mathkb: true})<-[:IN_CATEGORY]-(article:Article {_mathkb: true})
WITH DISTINCT article
RETURN [(article)-[:IN_CATEGORY]->(category {_mathkb: true}) | category.id] AS categories
