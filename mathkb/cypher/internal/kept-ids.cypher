// Every article, and every removed one of which something is kept.
MATCH (text:MathKBText {_mathkb: true}) RETURN text.id AS id ORDER BY id
