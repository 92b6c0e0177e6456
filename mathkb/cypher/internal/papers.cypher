// Some articles, each with its text and with all that the graph holds of it.
UNWIND $ids AS id
MATCH (text:MathKBText {id: id, _mathkb: true}) MATCH (article:Article {id: id, _mathkb: true})
RETURN id, article.title AS title, text.text AS text, text.sources AS sources, text.warnings AS warnings,
       text.unfit AS unfit, <<sources-of-article>> AS taken_from,
       COLLECT { MATCH (assertion:Assertion {article: id, _mathkb: true}) RETURN assertion.data } AS assertions,
       COLLECT { MATCH (node:MathKBSetAside {article: id, _mathkb: true}) RETURN properties(node) } AS set_aside,
       [(article)-[link:MENTIONS]->(concept:Concept {_mathkb: true})
        | [concept.qid, concept.label, properties(link), concept.enwiki]] AS mentions,
       [(article)-[link:HAS_TERM]->(term:Term) | [term.id, term.name, properties(link)]] AS terms,
       [(article)-[:HAS_IDENTIFIER]->(identifier:Identifier {_mathkb: true}) | [
         properties(identifier),
         [(identifier)-[link:DENOTES]->(concept:Concept {_mathkb: true}) | [concept.qid, concept.label, properties(link)]],
         [(identifier)-[link:HAS_TERM]->(term:Term) | [term.id, term.name, properties(link)]]
       ]] AS identifiers,
       [(article)-[:HAS_EQUATION|HAS_STATEMENT]->(result {_mathkb: true}) | [
         result._key, result.number, result.latex, result.is_key, result.inline_premises,
         [(result)-[use:USES]->(identifier) | [identifier.id, use.defines]],
         [(result)-[link:EXPRESSES]->(concept:Concept {_mathkb: true}) | [concept.qid, concept.label, properties(link)]],
         [(result)-[link:HAS_TERM]->(term:Term) | [term.id, term.name, properties(link)]],
         [(result)-[edge:DERIVED_FROM|DEPENDS_ON|DERIVATION_CLAIM]->(premise {_mathkb: true}) WHERE NOT premise:MathKBSetAside
          | [type(edge), properties(edge), CASE WHEN premise.article = id THEN premise._key ELSE RESULT(premise) END]],
         [(result)<-[edge:DERIVED_FROM|DEPENDS_ON]-(other {_mathkb: true})
          WHERE other.article <> id AND NOT other:MathKBSetAside | [properties(edge), RESULT(other)]]
       ]] AS results
