"""How far an equation in a law's letters is from the law: a further term, a factor more, a sum over sources."""

from collections.abc import Mapping, Sequence
from math import inf

from mathkb.formula.notation import letter
from mathkb.linking.formulas.patterns import Pattern, Slot
from mathkb.linking.formulas.sketches import TermSketch

_MISSING_SYMBOL, _FURTHER_SYMBOL, _FURTHER_FUNCTION = 0.7, 0.3, 0.6
_FURTHER_TERM, _FURTHER_DERIVATIVE = 0.6, 1.0


def deviation(terms: Sequence[TermSketch], pattern: Pattern) -> float:
    """The distance in points. It is infinite unless each term of the pattern has a counterpart of its own."""
    slots = {slot.symbol: slot for slot in pattern.slots}
    free = list(terms)
    total = 0.0
    for wanted in sorted(pattern.terms, key=lambda term: -len(term.powers)):
        cost, at = min(((_cost(term, wanted, slots), at) for at, term in enumerate(free)), default=(inf, 0))
        if cost == inf:
            return inf
        total += cost
        del free[at]
    known = {direction for term in pattern.terms for direction in term.derivatives}
    return total + sum(_FURTHER_TERM + _FURTHER_DERIVATIVE * len(term.derivatives - known) for term in free)


def _cost(term: TermSketch, wanted: TermSketch, slots: Mapping[str, Slot]) -> float:
    if term.derivatives != wanted.derivatives or not term.functions >= wanted.functions:
        return inf
    if not wanted.length / 2 <= term.length <= (1.4 * wanted.length if wanted.functions else inf):
        return inf
    further = dict(term.powers)
    missing = 0
    for symbol, power in wanted.powers.items():
        slot = slots.get(symbol)
        found = next((other for other in further if slot and slot.takes(other)), None)
        if found is None:
            missing += slot is not None and not slot.is_optional
        elif (actual := further.pop(found)) and power and actual != power:
            if slot and not slot.is_constant:
                return inf
            missing += 1
    if missing > (len(wanted.powers) > 1):
        return inf
    strangers = set(map(letter, further)) - {slot.letters[0] for slot in slots.values()}
    functions = term.functions - wanted.functions
    # Further symbols may spell out the missing one, as kx²/2 does V.
    symbols = max(_MISSING_SYMBOL * missing, _FURTHER_SYMBOL * max(len(strangers), 2 * len(strangers) - 2))
    return symbols + _FURTHER_FUNCTION * len(functions)
