// An expression: the entries of `article` that results are taken from, as `ResultSource.of_rows` reads them.
[(article)-[:HAS_REFERENCE]->(entry:Reference)<-[taken:TAKEN_FROM]-(taker {_mathkb: true}) WHERE NOT taker:MathKBSetAside
 | [article.id, taker.anchor, taken.locator, coalesce(taken.score, 1.0), coalesce(taken.evidence, ''),
    entry.key, entry.label, entry.text, entry.arxiv, entry.doi, [(entry)-[:REFERS_TO]->(cited:Article) | cited.id]]]
