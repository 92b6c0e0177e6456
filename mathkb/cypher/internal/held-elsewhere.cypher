// Those of the fingerprints that an equation outside some articles has, if it says enough to have twins.
UNWIND $fingerprints AS fingerprint
MATCH (equation:Equation {fingerprint: fingerprint, _mathkb: true})
WHERE equation._needs IS NOT NULL AND NOT equation.article IN $articles
RETURN DISTINCT fingerprint
