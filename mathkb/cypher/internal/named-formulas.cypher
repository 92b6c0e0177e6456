// The equations that have these fingerprints and say enough to have twins, with their terms.
UNWIND $fingerprints AS fingerprint
MATCH (equation:Equation {fingerprint: fingerprint, _mathkb: true}) WHERE equation._needs IS NOT NULL
RETURN fingerprint, equation.id AS id, RESULT(equation) AS result,
       equation._needs AS needs, equation._marks AS marks, equation._offsets AS offsets,
       [(equation)-[link:HAS_TERM {_mathkb: true}]->(term) | [term.id, properties(link), elementId(link)]] AS terms
