// The terms that no article has any more, and that stay for what a user has said of them.
MATCH (term:Term {_mathkb: true}) WHERE NOT EXISTS { (term)<-[:HAS_TERM {_mathkb: true}]-(:Article) }
RETURN term.id AS id ORDER BY id
