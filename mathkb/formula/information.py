"""How much a formula says, whatever its letters."""

from collections import Counter

from mathkb.formula.structure import claims
from mathkb.formula.tree import CALL, DERIVATIVE, GROUP, SYMBOL, Sum

# In points, of which one is about what it says that two formulas have the same letter in the same place.
_SYMBOL, _SYMBOL_AGAIN, _TERM, _POWER, _NUMBER = 0.1, 0.25, 0.2, 0.3, 0.4
_OPERATIONS = {CALL: 0.1, GROUP: 0.15, DERIVATIVE: 0.6, "_": 0.0, "list": 0.0}
_OTHER_OPERATION = 0.45


def information(tex: str) -> float:
    """Under 1 for `a=bc`, about 3 for the wave equation, and over 6 where no two authors write it by chance."""
    seen: Counter[str] = Counter()
    stated = claims(tex)
    # A chain states each pair of its sides, so its longest claim speaks for it.
    points = sorted(_points(one.terms, seen) for one in stated)
    return points[-1] + sum(points[:-1]) / 3


def _points(terms: Sum, seen: Counter[str]) -> float:
    points = _TERM * max(0, len(terms) - 1)
    for coefficient, factors in terms:
        points += _NUMBER * (abs(coefficient) != 1)
        for node, exponent in factors:
            points += _POWER * (abs(exponent) != 1)
            if node.op in (SYMBOL, CALL):
                points += _SYMBOL_AGAIN if seen[node.name] else _SYMBOL
                seen[node.name] += 1
            if node.op != SYMBOL:
                points += _OPERATIONS.get(node.op, _OTHER_OPERATION)
                points += sum(_points(argument, seen) for argument in node.args)
    return points
