// The equations outside some articles that have these fingerprints and say enough to have twins.
UNWIND $fingerprints AS fingerprint
MATCH (equation:Equation {fingerprint: fingerprint, _mathkb: true})
WHERE equation._needs IS NOT NULL AND NOT equation.article IN $written
MATCH (article:Article {id: equation.article, _mathkb: true})
RETURN equation {.fingerprint, .article, .position, .anchor, ._needs, ._marks, ._offsets} AS equation, article.date AS date
