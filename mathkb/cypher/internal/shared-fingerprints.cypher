// The fingerprints that such equations have in several articles, the commonest first.
MATCH (equation:Equation) WHERE equation._needs IS NOT NULL AND equation._mathkb = true
WITH equation.fingerprint AS fingerprint, count(DISTINCT equation.article) AS articles WHERE articles > 1
RETURN fingerprint, articles ORDER BY articles DESC, fingerprint
