"""Weighs an equation against known formulas.

Evidence is counted in points. A usual letter in its usual role is worth about one, so that F = ma passes and a = bc
does not; structure, signs, numbers and the meanings that the paper gives its symbols add to that or take from it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import pairwise
from math import inf

from msgspec import Struct

from mathkb.formula import Clause, Formula, parse
from mathkb.formula.commands import commands
from mathkb.formula.notation import letter
from mathkb.formula.outlines import Stated
from mathkb.formula.parser import symbols_in
from mathkb.formula.structure import stated_in
from mathkb.linking.formulas.index import SHORT, Index, length, letters_of
from mathkb.linking.formulas.meanings import agrees, contradicts, meaning_words
from mathkb.linking.formulas.patterns import MAX_TOKENS, Pattern, Slot, Trust
from mathkb.linking.formulas.restatements import restatements
from mathkb.linking.formulas.sketches import COEFFICIENT, VARIABLE, Sketch
from mathkb.linking.formulas.variants import deviation
from mathkb.model import Article, Equation

ENOUGH = 3.4

_PER_SIZE = 0.3
_MISSING_SYMBOL, _MISSING_COEFFICIENT, _STRANGE_COEFFICIENT = 1.2, 0.8, 0.5
_OTHER_SIGNS, _OTHER_NUMBERS, _OTHER_MEANING = 1.0, 0.5, 0.9
_NATURAL_UNITS, _VARIANT, _RESTATED = 0.5, 0.75, 0.25
_ANOTHER_QUANTITY = 2.0  # √(GM/r) is a speed too, but not that of escape
_DISTRUST = {Trust.OURS: 0.0, Trust.LAW: 0.7, Trust.ITEM: 1.5}
_LARGE = 9  # from this size on, no formula has another's exact structure by chance
_DISTINCTIVE_SIZE = {Trust.OURS: _LARGE, Trust.LAW: _LARGE + 2, Trust.ITEM: inf}
_MAX_SYMBOLS, _MAX_TERMS, _LONGEST_FORMULA = 14, 12, 600
_OF_SETS = commands("in notin ni subset subseteq supset supseteq mapsto neq")
_UNREMARKABLE = frozenset(
    {*"crtxyz", r"\theta", r"\phi", r"\nabla", r"\hbar", r"\mu_0", r"\varepsilon_0", r"\epsilon_0", "k_B"}
)


class Match(Struct, frozen=True):
    pattern: Pattern
    points: float
    bound: dict[str, Slot]  # the equation's symbols that have a usual letter or meaning
    is_variant: bool = False


class _Prospects(Struct, frozen=True):
    """The patterns that one statement may be, whatever its symbols mean."""

    sketch: Sketch
    alike: list[Pattern]  # those with its outline
    variants: list[tuple[Pattern, float]]  # those whose letters and terms it has, with how far it is from each
    restated: list[tuple[Sketch, list[Pattern]]]  # those with its outline once abbreviations are put in


def is_step(article: Article, equation: Equation) -> bool:
    """Whether an equation is an unnumbered line of a proof. Those seldom state a law, and are not matched."""
    return (
        equation.number is None and article.paragraphs[article.sentences[equation.sentence].paragraph].kind == "proof"
    )


class Matcher:
    """Matches one paper's formulas. Each is weighed before its symbols have names and after, but is read once."""

    def __init__(self, indexes: Sequence[Index]) -> None:
        self._prospects = cache(partial(_prospects, indexes=indexes))

    def matches(self, tex: str, names: Mapping[str, str]) -> Iterator[list[Match]]:
        """The rival matches of each statement that has any. `names` are the meanings that the paper gives symbols."""
        for one in self._prospects(tex):
            rivals = _weigh_all(one.sketch, one.alike, names)
            rivals += [_weigh_variant(one.sketch, pattern, cost, names) for pattern, cost in one.variants]
            if not any(match.pattern.trust is Trust.OURS and match.points >= ENOUGH for match in rivals):
                rivals += _restated(one, names)
            if any(match.pattern.trust is Trust.OURS and match.points >= ENOUGH for match in rivals):
                rivals = [match for match in rivals if match.pattern.trust is Trust.OURS]
            if rivals:
                yield rivals


def _weigh_all(sketch: Sketch, alike: list[Pattern], names: Mapping[str, str]) -> list[Match]:
    meant = [meaning_words(names[symbol]) for symbol in sketch.roles if symbol in names] if alike else []
    return [_weigh(sketch, pattern, names) for pattern in alike if _may_fit(sketch, pattern, meant)]


def _restated(one: _Prospects, names: Mapping[str, str]) -> Iterator[Match]:
    """The laws that a statement is once abbreviations are put in. Those are no symbols of the equation."""
    for sketch, alike in one.restated:
        for match in _weigh_all(sketch, alike, names):
            if match.pattern.role == "law":
                bound = {symbol: slot for symbol, slot in match.bound.items() if symbol in one.sketch.roles}
                yield Match(
                    match.pattern, max(match.points - _RESTATED, min(match.points, ENOUGH)), bound, is_variant=True
                )


def _prospects(tex: str, indexes: Sequence[Index]) -> tuple[_Prospects, ...]:
    """Those of each statement that has any."""
    found = []
    for stated in _possible_laws(tex, indexes):
        sketch = Sketch(stated)
        alike, variants = _alike(sketch, indexes), _variants(sketch, indexes[0])
        others = (Sketch(Stated(one)) for one in restatements(stated.normal))
        restated = [(one, laws) for one in others if (laws := _alike(one, indexes[:1]))]
        if alike or variants or restated:
            found.append(_Prospects(sketch, alike, variants, restated))
    return tuple(found)


def _alike(sketch: Sketch, indexes: Sequence[Index]) -> list[Pattern]:
    return [pattern for index in indexes if sketch.frame in index for pattern in index[sketch.outline]]


def _variants(sketch: Sketch, index: Index) -> list[tuple[Pattern, float]]:
    patterns = index.varying_as(sketch) if len(sketch.letters) > 1 else ()
    return [(pattern, cost) for pattern in patterns if (cost := deviation(sketch.terms, pattern)) < inf]


def _possible_laws(tex: str, indexes: Sequence[Index]) -> list[Stated]:
    """What a formula states, less what is too long or of the wrong kind to be a known formula."""
    formula = parse(tex)
    if len(formula.tokens) > _LONGEST_FORMULA:
        return []
    longest = MAX_TOKENS if _may_be_long_law(formula, indexes) else SHORT
    places = [at for at, clause in enumerate(formula.clauses) if _may_state_a_law(clause, longest)]
    stated = (one for at in places for one in stated_in(tex, at))
    return [one for one in stated if one.normal.relation and len(one.normal.terms) <= _MAX_TERMS]


def _may_be_long_law(formula: Formula, indexes: Sequence[Index]) -> bool:
    """Whether a formula is long, and has the letters of a long law. No other long one is worth the matching."""
    if (size := length(formula.tokens)) <= SHORT:
        return False
    is_small = size <= SHORT + 12 and len(formula.symbols) <= 6 and r"\pi" in formula.symbols  # a Gaussian, say
    return is_small or any(index.has_long_form_in(letters_of(formula)) for index in indexes)


def _defines_box(clause: Clause) -> bool:
    """Whether a clause only defines □ or spells it out in derivatives, which has the look of a wave equation."""
    left, right = clause.sides[0], clause.sides[-1]
    if left[:1] != (r"\Box",) or "+" in left or "-" in left:
        return False
    derivatives = sum(a == r"\nabla" or (a == r"\partial" and b in "_^") for a, b in pairwise(right))
    return derivatives > 1 or clause.relations[:1] in ((":=",), (r"\equiv",))


def _may_state_a_law(clause: Clause, longest: int) -> bool:
    return not _defines_box(clause) and any(
        relation not in _OF_SETS
        and length(left + right) <= longest
        and r"\begin" not in right
        and (len(clause.sides) == 2 or sum(map(length, clause.sides)) <= 2 * longest)
        and len(symbols_in(left + right)) <= _MAX_SYMBOLS
        for (left, right), relation in zip(pairwise(clause.sides), clause.relations, strict=True)
    )


def _may_fit(sketch: Sketch, pattern: Pattern, meant: list[frozenset[str]]) -> bool:
    """Whether a pattern is worth matching. Hundreds of known formulas have the outline of a = bc.

    `meant` has the words of each meaning that the paper states, which may make up for a letter.
    """
    if pattern.size > 3 or pattern.is_shape or (lacking := pattern.lacks(sketch.letters)) <= 1:
        return True
    return lacking <= 1 + len(meant) - sum(map(meaning_words(pattern.meanings).isdisjoint, meant))


def _weigh(sketch: Sketch, pattern: Pattern, names: Mapping[str, str]) -> Match:
    """An equation with the pattern's outline."""
    bound, support = _bind(sketch.roles, pattern, names, by_role=True)
    missing = [slot for slot in pattern.slots if not slot.is_optional and slot not in bound.values()]
    unbound = (role for symbol, role in sketch.roles.items() if symbol not in bound and symbol not in _UNREMARKABLE)
    strangers = [role for role in unbound if role in (COEFFICIENT, VARIABLE)]
    is_complete = not missing and not strangers
    same_signs, same_numbers = sketch.signs == pattern.signs, sketch.numbers == pattern.numbers
    is_exact = same_signs if sketch.is_differential else same_numbers

    points = support + _PER_SIZE * pattern.size + 0.5 * (is_complete and is_exact)
    points += 0.6 * (same_numbers and pattern.has_numbers)
    points -= sum(_MISSING_COEFFICIENT if slot.role == COEFFICIENT else _MISSING_SYMBOL for slot in missing)
    points -= _STRANGE_COEFFICIENT * len(strangers) + _OTHER_SIGNS * (not same_signs)
    points -= _NATURAL_UNITS if pattern.is_reduced else _OTHER_NUMBERS * (same_signs and not is_exact)
    points -= _distrust(bound, pattern) + _ANOTHER_QUANTITY * (pattern.role == "quantity" and not is_exact)
    if is_complete and is_exact and _is_verbatim(bound, pattern):
        points = max(points, ENOUGH + 0.1 * points)
    points -= _doubt(bound, names)
    is_distinctive = pattern.is_shape or (same_numbers and pattern.size >= _DISTINCTIVE_SIZE[pattern.trust])
    is_small_operator = pattern.is_differential and pattern.size <= 3  # ẍ = -x/R³ is no oscillator
    if is_exact and is_distinctive and strangers.count(COEFFICIENT) <= len(pattern.terms) - is_small_operator:
        points = max(points + 1, ENOUGH + 0.1 * support)
    return Match(pattern, points, bound)


def _is_verbatim(bound: Mapping[str, Slot], pattern: Pattern) -> bool:
    """A form as it was written, however short, or with about half its letters changed for others that are in use."""
    changed = sum(letter(symbol) != slot.letters[0] for symbol, slot in bound.items())
    has_operators = all(slot in bound.values() for slot in pattern.slots if slot.role == VARIABLE)
    is_trusted = pattern.trust is Trust.OURS or (pattern.trust is Trust.LAW and pattern.size > 2 and not changed)
    return (
        is_trusted
        and not pattern.is_reduced
        and has_operators
        and changed <= len(pattern.slots) // 2 + (len(pattern.slots) == 3)
    )


def _weigh_variant(sketch: Sketch, pattern: Pattern, cost: float, names: Mapping[str, str]) -> Match:
    bound, support = _bind(sketch.roles, pattern, names, by_role=False)
    points = support + _PER_SIZE * min(pattern.size, _LARGE) + 0.5 * pattern.is_shape
    return Match(pattern, points - _VARIANT - cost - _doubt(bound, names), bound, is_variant=True)


def _bind(
    roles: Mapping[str, str], pattern: Pattern, names: Mapping[str, str], *, by_role: bool
) -> tuple[dict[str, Slot], float]:
    """Give each slot the symbol that fits it best, and add up how well they fit."""
    bound: dict[str, Slot] = {}
    support = 0.0
    for slot in pattern.slots:
        free = (symbol for symbol, role in roles.items() if symbol not in bound and (role == slot.role or not by_role))
        fit, symbol = max(((_fit(s, slot, names.get(s) if by_role else None), s) for s in free), default=(0, ""))
        if fit:
            bound[symbol] = slot
            support += fit
    return bound, support


def _fit(symbol: str, slot: Slot, name: str | None) -> float:
    by_letter = 0.0
    if slot.takes(symbol):
        by_letter = slot.weight * (1 if letter(symbol) == slot.letters[0] else 0.85)
        by_letter += 0.3 * (symbol == slot.symbol and "_" in symbol)
    return max(by_letter + 0.6, 1.3) if name and agrees(name, slot.meaning) else by_letter


def _distrust(bound: Mapping[str, Slot], pattern: Pattern) -> float:
    """Of Wikidata's thousands of formulas some fit by chance, above all those that repeat one letter."""
    if pattern.trust is Trust.OURS:
        return 0
    repeated = len(bound) - len({slot.letters[0] for slot in bound.values()})
    renamed = sum(not slot.takes(symbol) for symbol, slot in bound.items())
    return _DISTRUST[pattern.trust] + 0.7 * repeated + _MISSING_SYMBOL * renamed


def _doubt(bound: Mapping[str, Slot], names: Mapping[str, str]) -> float:
    return _OTHER_MEANING * sum(contradicts(names.get(symbol, ""), slot.meaning) for symbol, slot in bound.items())
