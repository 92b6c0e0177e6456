// Some entries, each with what it refers to, and the results that rest on it with their premises in other articles.
UNWIND $ids AS id
MATCH (reference:Reference {id: id, _mathkb: true}) MATCH (article:Article {id: reference.article, _mathkb: true})
RETURN properties(reference) AS reference, article.title AS title,
       [(reference)-[edge:REFERS_TO]->(cited:Article {_mathkb: true})
        | [cited.id, cited.title, coalesce(edge.score, 1.0), coalesce(edge.evidence, '')]] AS cited,
       [(reference)<-[edge:TAKEN_FROM]-(result {_mathkb: true}) WHERE NOT result:MathKBSetAside | [
         RESULT(result), [edge.locator, coalesce(edge.score, 1.0), coalesce(edge.evidence, '')],
         [(result)-[:DERIVED_FROM|DEPENDS_ON]->(premise {_mathkb: true})
          WHERE premise.article <> result.article AND NOT premise:MathKBSetAside | RESULT(premise)]
       ]] AS results
