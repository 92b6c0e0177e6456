// What was asserted of some articles.
UNWIND $ids AS id MATCH (assertion:Assertion {article: id, _mathkb: true}) WHERE assertion.kind = coalesce($kind, assertion.kind)
RETURN id, assertion.data AS data
