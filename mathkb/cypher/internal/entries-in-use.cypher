// The entries of some articles that results rest on or that refer to an article.
UNWIND $values AS article MATCH (reference:Reference {article: article, _mathkb: true})
WITH reference, [(reference)<-[:TAKEN_FROM]-(result) WHERE NOT result:MathKBSetAside | result.id] AS results,
     [(reference)-[:REFERS_TO]->(cited:Article) | cited.id] AS cited
WHERE results <> [] OR cited <> []
RETURN reference {.id, .article, .text, .title, .authors, .arxiv, .doi, ._printed} AS reference, results, cited
