// An article's equations that say enough to have twins.
MATCH (equation:Equation {article: $article, _mathkb: true}) WHERE equation._needs IS NOT NULL
RETURN equation.anchor AS anchor, equation.fingerprint AS fingerprint ORDER BY equation.position
