"""Hashes and a similarity under which one formula in two notations is the same."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise

from msgspec import Struct

from mathkb.formula.commands import EQUALITIES
from mathkb.formula.expressions import expression
from mathkb.formula.inverses import undone
from mathkb.formula.normal import (
    NormalRelation,
    blindly,
    cleared,
    digest,
    exactly,
    roles,
    spell,
    spell_product,
    statement,
    with_order,
)
from mathkb.formula.notation import Notation, letter
from mathkb.formula.outlines import Stated
from mathkb.formula.parser import Clause, parse
from mathkb.formula.symbols import Symbol
from mathkb.formula.tree import NAMED, Node, Sum, expanded, nodes, only_node

MAX_TOKENS = 600  # a longer formula is compared token by token
MAX_CLAIMS = 12  # of one formula that can be found on their own
SAME, SIMILAR = 0.8, 0.5  # the least similarity of the same formula, and of one that is worth showing
_ONLY_A_PART, _SAME_LETTERS = 0.01, 0.3
_LONGEST_TUPLE = 7  # tokens, as in (x, y, t)
_MAX_SIDES = 4  # in a longer chain of equalities, only neighbouring sides are compared
_WORTH_KEEPING = 48  # tokens; laws are seldom sought in a longer formula
_AT_HAND = 4  # ask all about one formula before the next: trees that are kept slow the garbage collector down


@lru_cache(maxsize=1 << 9)
def stated_in(tex: str, clause: int) -> tuple[Stated, ...]:
    """What one clause of a formula states. `a = b = c` states three equalities."""
    return tuple(map(Stated, _relations(parse(tex).clauses[clause], _notation(tex))))


@lru_cache(maxsize=_AT_HAND)
def _notation(tex: str) -> Notation:
    return Notation(parse(tex).tokens)


def _relations(clause: Clause, notation: Notation) -> Iterator[NormalRelation]:
    sides = [expanded(expression(side, notation)) for side in clause.sides]
    if not clause.relations:
        yield NormalRelation("", sides[0])
    elif len(sides) <= _MAX_SIDES and EQUALITIES.issuperset(clause.relations):
        yield from (statement(left, "=", right) for left, right in combinations(sides, 2))
    else:
        for (left, right), relation in zip(pairwise(sides), clause.relations, strict=True):
            yield statement(left, relation, right)


@lru_cache(maxsize=_AT_HAND)
def claims(tex: str) -> tuple[Stated, ...]:
    """The statements without conditions such as `i = 1, …, n` and `t > 0`, and a chain without its mere names."""
    formula = parse(tex)
    if len(formula.tokens) > MAX_TOKENS:
        numbers = {symbol: str(number) for number, symbol in enumerate(formula.symbols)}
        flat = " ".join(numbers[token] + "#" if isinstance(token, Symbol) else token for token in formula.tokens)
        return (Stated(NormalRelation("", [(1, [(Node(digest(flat)), 1)])])),)
    clauses = formula.clauses
    kept = [at for at, clause in enumerate(clauses) if not _is_condition(clause)] if clauses[1:] else []
    read = stated_in if len(formula.tokens) <= _WORTH_KEEPING else stated_in.__wrapped__
    every = [one for at in kept or range(len(clauses)) for one in read(tex, at)]
    return tuple([one for one in every if not _is_renaming(one.normal)] or every)


def _is_condition(clause: Clause) -> bool:
    """Membership, a bound on one symbol, or its value as a number."""
    if r"\in" in clause.relations and len(clause.sides[0]) <= _LONGEST_TUPLE:
        return True
    if EQUALITIES.isdisjoint(clause.relations):
        return all(len(side) <= 3 for side in clause.sides)
    return len(clause.sides) == 2 and all(len(side) == 1 for side in clause.sides) and clause.sides[1][0].isdigit()


def _is_renaming(stated: NormalRelation) -> bool:
    """The f(k) = P(X = k) of f(k) = P(X = k) = …"""
    heads = (only_node([(1, factors)]) for _, factors in stated.terms)
    return len(stated.terms) == 2 and all(head and head.op in NAMED for head in heads)


@lru_cache(maxsize=1 << 12)
def fingerprint(tex: str) -> str:
    """Equal under renamed symbols, reordered terms, moved sides and other ways to write a derivative or fraction."""
    return digest(";".join(sorted(_spellings(tex))))


@lru_cache(maxsize=_AT_HAND)
def _spellings(tex: str) -> tuple[str, ...]:
    return tuple(spell(stated, names, exactly) for stated, names in normal_forms(tex))


@lru_cache(maxsize=_AT_HAND)
def normal_forms(tex: str) -> tuple[tuple[NormalRelation, dict[str, str]], ...]:
    """Each claim as the fingerprint spells it, with the role that each symbol has in it."""
    swapped = _written_both_ways(parse(tex).tokens)
    normal = (cleared(undone(with_order(one.normal, swapped) if swapped else one.normal)) for one in claims(tex))
    return tuple((stated, roles(stated.terms)) for stated in normal)


def _written_both_ways(tokens: tuple[str, ...]) -> list[tuple[str, str]]:
    """The pairs of symbols that stand both as xp and as px, each in the order of the alphabet."""
    pairs = {(a, b) for a, b in pairwise(tokens) if type(a) is type(b) is Symbol}
    return sorted((a, b) for a, b in pairs if (b, a) in pairs and (letter(a), a) < (letter(b), b))


def outline(tex: str) -> str:
    """Equal for near variants of the first claim: blind to signs, numbers, arguments and limits as well."""
    return claims(tex)[0].outline


def further_keys(tex: str) -> tuple[str, ...]:
    """What else to find a formula by: its letters where very many share its outline, and its other claims' outlines."""
    stated = claims(tex)[:MAX_CLAIMS]
    plain = [one.coarse for one in stated if _is_plain(one.coarse.terms)]
    keys = [*(digest(spell(one, _letters(one), blindly)) for one in plain), *(one.outline for one in stated)]
    return tuple(key for key in dict.fromkeys(keys) if key != stated[0].outline)


def _letters(stated: NormalRelation) -> dict[str, str]:
    return {node.name: letter(node.name) for node in nodes(stated.terms) if node.op in NAMED}


def similarity(a: str, b: str) -> float:
    """1 for the same tokens, over `SIMILAR` for a shared claim or a near variant of one, and else under it."""
    if parse(a).tokens == parse(b).tokens:
        return 1.0
    pairs = [(one, other) for one in _profiles(a) for other in _profiles(b)]
    best = max(_likeness(one, other) for one, other in pairs)
    return round(best if best < SIMILAR or fingerprint(a) == fingerprint(b) else best - _ONLY_A_PART, 3)


class _Profile(Struct, frozen=True):
    spelling: str
    outline: str
    is_plain: bool  # unrelated formulas have its outline by chance
    symbols: Counter[str]  # and their letters
    terms: Counter[str]  # with and without their letters


def _likeness(a: _Profile, b: _Profile) -> float:
    notation, terms = _overlap(a.symbols, b.symbols), _overlap(a.terms, b.terms)
    if a.spelling == b.spelling:
        return 0.6 + 0.39 * notation if a.is_plain else 0.81 + 0.18 * notation
    if a.outline == b.outline and (notation >= _SAME_LETTERS or not (a.is_plain or b.is_plain)):
        return 0.56 + 0.15 * notation + 0.08 * terms
    return 0.49 * (notation + terms) / 2


@lru_cache(maxsize=1 << 10)
def _profiles(tex: str) -> tuple[_Profile, ...]:
    return tuple(_profile(tex, at) for at in range(min(len(claims(tex)), MAX_CLAIMS)))


def _profile(tex: str, at: int) -> _Profile:
    stated = claims(tex)[at]
    letters = _letters(stated.normal)
    terms = [spell_product(factors, names, blindly) for _, factors in stated.normal.terms for names in (letters, {})]
    symbols = Counter([*letters, *letters.values()])
    return _Profile(_spellings(tex)[at], stated.outline, _is_plain(stated.coarse.terms), symbols, Counter(terms))


def _is_plain(terms: Sum) -> bool:
    """A product of a few symbols, or one derivative set equal to what the outline leaves out."""
    structure = (bool(node.args) or exponent != 1 for _, factors in terms for node, exponent in factors)
    return 1 < len(terms) <= 3 and sum(structure) + len(terms) <= 3


def _overlap(a: Counter[str], b: Counter[str]) -> float:
    return 2 * (a & b).total() / (a.total() + b.total() or 1)
