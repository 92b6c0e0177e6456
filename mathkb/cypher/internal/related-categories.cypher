// The categories that anything goes with.
MATCH (category:Category {_mathkb: true}) WHERE EXISTS { (category)-->() } RETURN category.id AS id ORDER BY id
