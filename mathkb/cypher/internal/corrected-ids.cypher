// Every article that a person has corrected, present or not.
MATCH (assertion:Assertion {source: 'user', _mathkb: true}) RETURN DISTINCT assertion.article AS id ORDER BY id
