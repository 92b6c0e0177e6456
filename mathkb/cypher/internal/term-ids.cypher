// The ids of the next terms.
MATCH (term:Term) WHERE term.id > $after
WITH term /* indexed */ ORDER BY term.id LIMIT $limit
RETURN term.id AS id
