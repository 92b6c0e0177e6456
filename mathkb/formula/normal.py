"""Statements in normal form: everything on one side, multiplied out, and spelt without the symbols' names."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from hashlib import blake2b
from itertools import pairwise, product
from typing import TypeAlias
from zlib import crc32

from msgspec import Struct

from mathkb.formula.commands import EQUALITIES
from mathkb.formula.tree import NAMED, Factors, Node, Sum, negated, without_denominators

_KINDS = {
    **dict.fromkeys(EQUALITIES, "="),
    **dict.fromkeys(("<", r"\leq", r"\lesssim", ">", r"\geq", r"\gtrsim"), "<"),
    **dict.fromkeys((r"\ll", r"\gg"), r"\ll"),
    r"\leftarrow": "=",
}
_REVERSED = frozenset({">", r"\geq", r"\gtrsim", r"\gg"})
_SYMMETRIC = frozenset({"=", r"\neq", r"\propto", r"\sim"})
_ARITHMETIC = _SYMMETRIC | {"<", r"\ll"}
_USUAL_POWERS = {exponent: f"^{exponent}" for exponent in (-2, -1, -0.5, 0.5, 2, 3, 4)}
_SWAPPED = Node("swapped")

Number: TypeAlias = Callable[[float], str]


class NormalRelation(Struct, frozen=True):
    """`terms relation 0`. The relation is empty for a bare expression."""

    relation: str
    terms: Sum


def statement(left: Sum, relation: str, right: Sum) -> NormalRelation:
    """The relation of two sides that are multiplied out."""
    kind = _KINDS.get(relation, relation)
    if kind not in _ARITHMETIC:
        return NormalRelation(kind, [(1, [(Node(kind, (left, right)), 1)])])
    if relation in _REVERSED:
        left, right = right, left
    return NormalRelation(kind, left + negated(right))


def cleared(stated: NormalRelation) -> NormalRelation:
    return NormalRelation(stated.relation, without_denominators(stated.terms)) if stated.relation else stated


def with_order(stated: NormalRelation, pairs: Iterable[tuple[str, str]]) -> NormalRelation:
    """Mark the terms that differ only in the order of a pair of symbols, as those of xp - px do.

    Nothing but their names tells x from p there, so the mark says whether a term has the pair in the order given.
    """
    terms = list(stated.terms)
    spelt = [[node.name or node.op for node, _ in factors] for _, factors in terms]
    for first, second in pairs:
        forwards = [at for at, names in enumerate(spelt) if (first, second) in pairwise(names)]
        backwards = [at for at, names in enumerate(spelt) if (second, first) in pairwise(names)]
        for one, other in product(forwards, backwards):
            if one != other and sorted(spelt[one]) == sorted(spelt[other]):
                terms[other] = terms[other][0], [*stated.terms[other][1], (_SWAPPED, 1)]
    return NormalRelation(stated.relation, terms)


def exactly(number: float) -> str:
    return "1" if number == 1 else "-1" if number == -1 else f"{number:.5g}"


def by_sign(number: float) -> str:
    return "-" if number < 0 else "+" if number else "±"


def blindly(_: float) -> str:
    return ""


def roles(terms: Sum) -> dict[str, str]:
    """For each symbol, a name that depends only on the places where it occurs."""
    places: dict[str, list[str]] = defaultdict(list)
    for _, factors in terms:
        found: list[tuple[str, str]] = []
        shape = _shape(factors, "", found)
        for name, path in found:
            places[name].append(path + shape)
    return {name: f"#{crc32(' '.join(sorted(paths)).encode()):x}" for name, paths in places.items()}


# This and `spell_product` visit every node of every formula, where a comprehension would cost more than its items.
def _shape(factors: Factors, path: str, found: list[tuple[str, str]]) -> str:
    shapes = []
    for node, exponent in factors:
        op = node.op
        shape = op if exponent == 1 else op + _raised_to(exponent)
        if op in NAMED:
            found.append((node.name, path + shape))
        if node.args:
            here = path + shape
            for position, argument in enumerate(node.args):
                terms = []
                for _, inner in argument:
                    terms.append(_shape(inner, f"{here}{position}/{len(inner)}", found) if inner else "")
                terms.sort()
                shape = f"{shape}({'+'.join(terms)})"
        shapes.append(shape)
    shapes.sort()
    return " ".join(shapes)


def spell(stated: NormalRelation, names: Mapping[str, str], number: Number) -> str:
    """The same text for the same statement, whatever the order of its terms and whichever side they were on."""
    products = [spell_product(factors, names, number) for _, factors in stated.terms]
    if number is blindly:
        return stated.relation + "+".join(sorted(products))
    coefficients = [coefficient for coefficient, _ in stated.terms]
    scale = (max(map(abs, coefficients), default=1) or 1) if stated.relation else 1
    spellings = [
        "+".join(
            sorted([f"{product}*{number(sign * c / scale)}" for product, c in zip(products, coefficients, strict=True)])
        )
        for sign in ((1, -1) if stated.relation in _SYMMETRIC else (1,))
    ]
    return stated.relation + min(spellings)


def spell_product(factors: Factors, names: Mapping[str, str], number: Number) -> str:
    spellings = []
    for node, exponent in factors:
        spelling = node.op
        if spelling in NAMED:
            spelling = names.get(node.name, "#")
        for argument in node.args:
            terms = []
            for coefficient, inner in argument:
                product = spell_product(inner, names, number) if inner else ""
                terms.append(product if number is blindly else number(coefficient) + product)
            terms.sort()
            spelling = f"{spelling}({'+'.join(terms)})"
        spellings.append(spelling if exponent == 1 else spelling + _raised_to(exponent))
    spellings.sort()
    return " ".join(spellings)


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def _raised_to(exponent: float) -> str:
    return _USUAL_POWERS.get(exponent) or f"^{exponent:.4g}"
