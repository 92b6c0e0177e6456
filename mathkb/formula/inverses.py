"""Undoing a logarithm or an inverse function, so that a law solved for another symbol is the same law."""

from mathkb.formula.normal import NormalRelation, exactly, spell_product
from mathkb.formula.tree import Factors, Node, Sum, Term, as_term, expanded, negated, nodes, raised

_INVERSES = {r"\log": r"\exp", r"\arcsin": r"\sin", r"\arccos": r"\cos", r"\arctan": r"\tan"}


def undone(stated: NormalRelation) -> NormalRelation:
    """S = k ln W as W = exp(S/k), and ln k = ln A - x as k/A = exp(-x). Any other statement stays as it is."""
    if stated.relation != "=" or not any(node.op in _INVERSES for _, factors in stated.terms for node, _ in factors):
        return stated
    split = [_split(term) for term in stated.terms]
    calls = [found for found in split if found]
    rest = [term for term, found in zip(stated.terms, split, strict=True) if not found]
    if not calls or not rest or not _can_be_joined(calls):
        return stated
    first, cofactor = calls[0]
    number = 1.0
    factors: Factors = []
    for node, (coefficient, _) in calls:
        power = raised(as_term(node.args[0]), coefficient / cofactor[0])
        number, factors = number * power[0], [*factors, *power[1]]
    by, divisors = raised(cofactor, -1)
    value = expanded([(by * coefficient, [*others, *divisors]) for coefficient, others in negated(rest)])
    return NormalRelation("=", expanded([(number, factors), (-1, [(Node(_INVERSES[first.op], (value,)), 1)])]))


def _split(term: Term) -> tuple[Node, Term] | None:
    """The one function in a term that can be undone, and what multiplies it."""
    coefficient, factors = term
    found = [(node, exponent) for node, exponent in factors if node.op in _INVERSES]
    if len(found) != 1 or found[0][1] != 1 or len(found[0][0].args) != 1 or not coefficient:
        return None
    node = found[0][0]
    return (node, (coefficient, [pair for pair in factors if pair[0] is not node])) if _names(node.args[0]) else None


def _can_be_joined(calls: list[tuple[Node, Term]]) -> bool:
    """Logarithms join where they differ only in sign."""
    if len(calls) == 1:
        return True
    kinds = {(node.op, abs(coefficient), _spelt(factors)) for node, (coefficient, factors) in calls}
    return len(kinds) == 1 and calls[0][0].op == r"\log"


def _spelt(factors: Factors) -> str:
    return spell_product(factors, _names([(1, factors)]), exactly)


def _names(terms: Sum) -> dict[str, str]:
    return {node.name: node.name for node in nodes(terms) if node.name}
