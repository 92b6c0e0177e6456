// The equations that have these fingerprints and say enough to have twins.
UNWIND $values AS fingerprint
MATCH (equation:Equation {fingerprint: fingerprint, _mathkb: true}) WHERE equation._needs IS NOT NULL
MATCH (article:Article {id: equation.article, _mathkb: true})
RETURN equation {.fingerprint, .article, .position, .anchor, ._needs, ._marks, ._offsets} AS equation, article.date AS date
