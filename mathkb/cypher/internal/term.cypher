// The term with this id or folded name.
CALL () {
  MATCH (term:Term {id: $id, _mathkb: true}) RETURN term
  UNION
  MATCH (term:Term {_names: $names, _mathkb: true}) RETURN term
}
RETURN term.id AS id, term.name AS name ORDER BY id LIMIT 1
