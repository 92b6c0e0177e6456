// The equations that have these fingerprints and say enough to have twins.
UNWIND $fingerprints AS fingerprint
MATCH (equation:Equation {fingerprint: fingerprint, _mathkb: true}) WHERE equation._needs IS NOT NULL
MATCH (article:Article {id: equation.article, _mathkb: true})
RETURN fingerprint, RESULT(equation) AS result, article.title AS title, article.date AS date,
       equation._needs AS needs, equation._marks AS marks, equation._offsets AS offsets
