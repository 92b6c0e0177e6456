"""A formula's identifiers, clauses and sides."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from mathkb.formula.commands import CLOSERS, CONNECTIVES, EQUALITIES, OPENERS, OPERATORS, RELATIONS
from mathkb.formula.symbols import Symbol, Tokens, is_symbol, join
from mathkb.formula.tokens import tokenize

_OPENERS = OPENERS | {"{"}
_CLOSERS = CLOSERS | {"}"}
_GAPS = frozenset({r"\quad", "\\\\", "&"})
_MATRIX_ENDS = {r"\begin": 1, r"\end": -1}
_SEPARATORS = CONNECTIVES | {",", ";", ":", r"\forall"}
_SEPARATORS |= {
    rf"\text{{{word}}}" for word in ("and", "or", "where", "with", "for", "for all", "if", "in", "on", "as")
}
_INFIXES = RELATIONS | OPERATORS | _SEPARATORS


class Clause(Struct, frozen=True, gc=False):
    """One statement: `a = b < c` has three sides and two relations."""

    sides: tuple[Tokens, ...]
    relations: Tokens


class Formula(Struct, frozen=True, gc=False):
    tokens: Tokens  # without layout; an identifier is one token, and an argument stands between `{` and `}`
    symbols: Tokens  # the identifiers: canonical, distinct and in order
    clauses: tuple[Clause, ...]  # `a = b, \quad c = d` has two
    sides: tuple[Tokens, ...]  # of all the clauses
    left_symbols: Tokens  # those before the first relation; none if there is no relation
    defines: str | None  # f, in `f(x) = x^2` and in `x^2 =: f`
    symbol: str | None  # the identifier that the whole formula is
    head: str | None  # the same, but it may be called or in a ket: f, in `f(x, t)`


@lru_cache(maxsize=1 << 14)
def parse(tex: str) -> Formula:
    """Read any string as a formula. This never fails, and takes time in proportion to the length."""
    marked = _close_gaps(_without_system_brace(tokenize(tex)))
    while marked and marked[-1] in (",", ".", ";"):
        marked.pop()
    tokens = tuple(marked)
    clauses = _clauses(tokens)
    first = clauses[0]
    head = _head(tokens)
    return Formula(
        tokens=tokens,
        symbols=symbols_in(tokens),
        clauses=clauses,
        sides=first.sides if len(clauses) == 1 else tuple(side for clause in clauses for side in clause.sides),
        left_symbols=symbols_in(first.sides[0]) if first.relations else (),
        defines=defined_by(first),
        symbol=head if len(tokens) == 1 else None,
        head=head,
    )


def canonical_symbol(tex: str) -> str:
    """The one spelling of `M_s`, `M_{s}` and `M_{\\mathrm{s}}`. What is not one identifier is only tidied."""
    return join(parse(tex).tokens)


def symbols_in(tokens: Iterable[str]) -> Tokens:
    # Plain strings, since serialisers refuse subclasses of str.
    return tuple(map(str, dict.fromkeys(filter(is_symbol, tokens))))


def defined_by(clause: Clause) -> str | None:
    """The identifier that stands alone on one side of an equality, and not on the other."""
    if not clause.relations:
        return None
    sides, relations = clause.sides, clause.relations
    if relations[0] in EQUALITIES and relations[0] != "=:" and (left := _head(sides[0])) and left not in sides[1]:
        return left
    if relations[-1] in ("=:", ":=", r"\equiv") and (right := _head(sides[-1])) and right not in sides[-2]:
        return right
    return None


def _head(tokens: Sequence[str]) -> str | None:
    if len(tokens) > 2 and tokens[0] == "|" and tokens[-1] == r"\rangle":
        tokens = tokens[1:-1]
    if not tokens or not isinstance(tokens[0], Symbol):
        return None
    if len(tokens) == 1:
        return str(tokens[0])
    depth = 0
    for token in tokens[1:-1]:
        depth += (token in _OPENERS) - (token in _CLOSERS)
        if depth <= 0:
            return None
    return str(tokens[0]) if tokens[1] in ("(", "[") and tokens[-1] in (")", "]") else None


def _without_system_brace(tokens: list[str]) -> list[str]:
    """The rows of an array that is the whole formula are its clauses."""
    start = 1 if tokens[:1] == [r"\{"] else 0
    if tokens[start : start + 1] == [r"\begin"] and tokens.count(r"\begin") == 1 and r"\end" in tokens[-3:]:
        rows = tokens[start + 1 : tokens.index(r"\end")]
        return tokens if RELATIONS.isdisjoint(rows) else rows
    return tokens


def _close_gaps(tokens: list[str]) -> list[str]:
    """Outside matrices, a wide space or a row's end is a comma between two operands, and nothing beside an operator."""
    if _GAPS.isdisjoint(tokens):
        return tokens
    closed: list[str] = []
    matrices, gap = 0, False
    for token in tokens:
        if token in _MATRIX_ENDS:
            matrices += _MATRIX_ENDS[token]
        elif token in _GAPS and (matrices <= 0 or token == r"\quad"):
            gap = gap or token != "&"
            continue
        if gap and closed and token not in _INFIXES and closed[-1] not in _INFIXES:
            closed.append(",")
        closed.append(token)
        gap = False
    return closed


def _clauses(tokens: Tokens) -> tuple[Clause, ...]:
    """Split at the outermost separators. A piece with no relation, such as a range, is no clause of its own."""
    if RELATIONS.isdisjoint(tokens):
        return (Clause((tokens,), ()),)
    clauses = []
    sides: list[Tokens] = []
    relations: list[str] = []
    depth = start = 0
    for at, token in enumerate([*tokens, ","]):
        if token in _OPENERS:
            depth += 1
        elif token in _CLOSERS:
            depth = max(depth - 1, 0)
        elif depth and at < len(tokens):
            continue
        elif token in RELATIONS:
            sides.append(tokens[start:at])
            relations.append(token)
            start = at + 1
        elif token in _SEPARATORS:
            if relations:
                clauses.append(Clause((*sides, tokens[start:at]), tuple(relations)))
                sides, relations = [], []
            if clauses or token != ",":
                start = at + 1
    return tuple(clauses) or (Clause((tokens,), ()),)
