// How many results of `citing` are taken from `cited`.
OPTIONAL MATCH (citing)-[:HAS_REFERENCE]->(reference)-[:REFERS_TO]->(cited)
OPTIONAL MATCH (reference)<-[:TAKEN_FROM]-(result:Equation|Statement)
RETURN citing.id AS citing, citing.title AS citing_title, cited.id AS cited, cited.title AS cited_title,
       count(DISTINCT result) AS results
ORDER BY results DESC, citing, cited SKIP $offset LIMIT $limit
