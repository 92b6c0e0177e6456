// Equations that have any of the keys, a few for each key.
UNWIND $keys AS key
CALL (key) {
  MATCH (equation:Equation {fingerprint: key, _mathkb: true}) RETURN equation LIMIT $limit
  UNION
  MATCH (equation:Equation {_key0: key, _mathkb: true}) RETURN equation LIMIT $limit
  UNION
  MATCH (equation:Equation {_key1: key, _mathkb: true}) RETURN equation LIMIT $limit
  UNION
  MATCH (equation:Equation {_key2: key, _mathkb: true}) RETURN equation LIMIT $limit
  UNION
  MATCH (equation:Equation {_key3: key, _mathkb: true}) RETURN equation LIMIT $limit
  UNION
  MATCH (equation:Equation {_key4: key, _mathkb: true}) RETURN equation LIMIT $limit
}
WITH DISTINCT equation
RETURN RESULT(equation) AS result
