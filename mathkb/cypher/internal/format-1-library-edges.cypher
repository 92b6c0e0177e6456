// Marks as ours some of the edges among concepts and categories, which format 1 left unmarked.
MATCH (:Concept|Category {_mathkb: true})-[edge:SUBCLASS_OF|INSTANCE_OF|PART_OF|CORRESPONDS_TO|MARKED_BY]->({_mathkb: true})
WHERE edge._mathkb IS NULL AND all(name IN keys(edge) WHERE name = 'weight')
WITH edge LIMIT 10000 SET edge._mathkb = true RETURN count(edge) AS marked
