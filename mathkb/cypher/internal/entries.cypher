// What is kept of some articles, removed ones too.
UNWIND $ids AS id MATCH (text:MathKBText {id: id, _mathkb: true})
RETURN id, text.text AS text, text.entry AS entry, text.removed AS removed,
       COLLECT { MATCH (assertion:Assertion {article: id, _mathkb: true}) RETURN assertion.data } AS assertions
