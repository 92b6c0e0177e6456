// A page of the concepts or terms with the words in their names, those that are called just that first.
MATCH (concept:Concept {_mathkb: true})
WHERE ($kind IS NULL OR concept.kind = $kind)
  AND (concept.qid = $qid OR all(word IN $words WHERE concept._names CONTAINS word))
WITH concept, coalesce(concept.label, concept.name) AS label, split(concept._names, '|')[1] AS own
RETURN coalesce(concept.qid, 'term:' + concept.id) AS qid, label, coalesce(concept.kind, 'term') AS kind,
       coalesce(concept.description, '') AS description
ORDER BY CASE WHEN own = $name THEN 0 WHEN concept._names CONTAINS '|' + $name + '|' THEN 1
              WHEN all(word IN $words WHERE own CONTAINS word) THEN 2 ELSE 3 END, toLower(label), qid
SKIP $offset LIMIT $limit
