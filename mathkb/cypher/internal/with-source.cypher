// Those of the articles of whose derivations a source has spoken.
UNWIND $ids AS id MATCH (text:MathKBText {id: id, _mathkb: true})
WHERE any(source IN text.sources WHERE toLower(source) = $source) RETURN id
