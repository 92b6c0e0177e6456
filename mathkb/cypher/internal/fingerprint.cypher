// An equation's fingerprint, if it says enough to have twins.
MATCH (equation:Equation {id: $id, _mathkb: true}) WHERE equation._needs IS NOT NULL RETURN equation.fingerprint AS fingerprint
