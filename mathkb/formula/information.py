"""How much a formula says, whatever its letters."""

from mathkb.formula.structure import claims
from mathkb.formula.tree import CALL, DERIVATIVE, GROUP, NAMED, SYMBOL, Sum

# In points, of which one is about what it says that two formulas have the same letter in the same place.
_SYMBOL, _SYMBOL_AGAIN, _TERM, _POWER, _NUMBER = 0.1, 0.25, 0.2, 0.3, 0.4
_OPERATIONS = {CALL: 0.1, GROUP: 0.15, DERIVATIVE: 0.6, "_": 0.0, "list": 0.0}
_OTHER_OPERATION = 0.45


def information(tex: str) -> float:
    """Under 1 for `a=bc`, about 3 for the wave equation, and over 6 where no two authors write it by chance."""
    seen: set[str] = set()
    # A chain states each pair of its sides, so its longest claim speaks for it.
    points = sorted(_points(one.normal.terms, seen) for one in claims(tex))
    return points[-1] + sum(points[:-1]) / 3


def _points(terms: Sum, seen: set[str]) -> float:
    points = _TERM * (len(terms) - 1) if terms else 0.0
    for coefficient, factors in terms:
        if coefficient != 1 and coefficient != -1:
            points += _NUMBER
        for node, exponent in factors:
            if exponent != 1 and exponent != -1:
                points += _POWER
            op = node.op
            if op in NAMED:
                points += _SYMBOL_AGAIN if node.name in seen else _SYMBOL
                seen.add(node.name)
            if op != SYMBOL:
                inside = 0.0
                for argument in node.args:
                    inside += _points(argument, seen)
                points = points + _OPERATIONS.get(op, _OTHER_OPERATION) + inside
    return points
