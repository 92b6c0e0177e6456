// The concepts that search cannot find yet.
MATCH (concept:Concept {_mathkb: true}) WHERE concept._names IS NULL RETURN concept.qid AS qid
