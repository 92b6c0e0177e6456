// Ends a search for entries that results rest on.
WITH reference, count(DISTINCT result) AS results
WHERE NOT EXISTS { (reference)-[:REFERS_TO]->() }
RETURN properties(reference) AS reference, results
