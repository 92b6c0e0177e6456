"""What an equation says once a customary abbreviation is put in: Δp for p₁ - p₂, v for dx/dt, 1/kT for β."""

from collections.abc import Callable, Iterator
from itertools import combinations

from mathkb.formula.normal import NormalRelation
from mathkb.formula.notation import letter
from mathkb.formula.tree import CALL, DERIVATIVE, SYMBOL, Factors, Node, Sum, merged, nodes, only_node

_MAX_TERMS, _MAX_FACTORS = 5, 12
_RATES = {"x": "v", "r": "v", "s": "v", "v": "a", "p": "F", "Q": "P", "W": "P", "E": "P", "V": "Q", "q": "I"}
_UNIT_VECTORS = frozenset({"r", "n", "e", "u"})
_REMAINDERS = frozenset({r"\operatorname{O}", r"\operatorname{o}", r"\dots"})

Rule = Callable[[Sum], Sum | None]


def restatements(stated: NormalRelation) -> Iterator[NormalRelation]:
    """The statement after each rule that applies, one upon another."""
    terms = stated.terms
    is_short = len(terms) <= _MAX_TERMS and sum(len(factors) for _, factors in terms) <= _MAX_FACTORS
    for rule in _RULES if is_short else ():
        if (restated := rule(terms)) and len(terms := restated) > 1:
            yield NormalRelation(stated.relation, terms)


def _symbol(name: str) -> Node:
    return Node(SYMBOL, name=name)


def _replacing(replacement: Callable[[Node], Factors | None]) -> Rule:
    """The rule that puts other factors in place of each outermost one that has a replacement."""

    def rule(terms: Sum) -> Sum | None:
        if all(replacement(node) is None for _, factors in terms for node, _ in factors):
            return None
        return [(number, merged([new for old in factors for new in replaced(*old)])) for number, factors in terms]

    def replaced(node: Node, exponent: float) -> Factors:
        others = replacement(node)
        return [(node, exponent)] if others is None else [(other, n * exponent) for other, n in others]

    return rule


def _undecorated(node: Node) -> Factors | None:
    """A mean ⟨n⟩ is n, and a unit vector is nothing."""
    if node.op == "mean" and len(node.args) == 1 and len(node.args[0]) == 1 and len(inner := node.args[0][0][1]) == 1:
        return inner
    return [] if r"\hat" in node.name and letter(node.name) in _UNIT_VECTORS else None


def _without_remainder(terms: Sum) -> Sum | None:
    kept = [term for term in terms if all(node.op not in _REMAINDERS for node, _ in term[1])]
    return kept if len(kept) < len(terms) else None


def _with_named_head(terms: Sum) -> Sum | None:
    """Whatever names the left side, as in P(X = k), softmax(z) and "speedup", is one symbol."""
    head = only_node(terms[:1])
    while head and head.op == "_" and head.args:
        head = only_node(head.args[0])
    if head is None or not (head.op.startswith((r"\text", r"\operatorname")) or (head.op == CALL and head.args[1:])):
        return None
    return [(1, [(_symbol(head.name or head.op), 1)]), *terms[1:]]


def _with_increment(terms: Sum) -> Sum | None:
    for (at, (a, first)), (other_at, (b, second)) in combinations(enumerate(terms), 2):
        if a != -b or len(first) != len(second):
            continue
        ours, theirs = ([pair for pair in x if pair not in y] for x, y in ((first, second), (second, first)))
        if len(ours) == len(theirs) == 1 and ours[0][1] == theirs[0][1] == 1:
            (one, _), (other, _) = ours[0], theirs[0]
            if one.op in (SYMBOL, CALL) and other.op == SYMBOL and letter(one.name) == letter(other.name):
                increment = _symbol(rf"\Delta {letter(one.name)}")
                joined = a, [(increment if node is one else node, exponent) for node, exponent in first]
                return [joined if n == at else term for n, term in enumerate(terms) if n != other_at]
    return None


def _rate(node: Node) -> Factors | None:
    if node.op != DERIVATIVE or not (operand := only_node(node.args[0])) or len(by := node.args[1][0][1]) != 1:
        return None
    name: str | None = letter(operand.name)
    for _ in range(2 if by[0][1] == 2 else 1):
        name = _RATES.get(name or "")
    return [(_symbol(name), 1)] if name and by[0][0].name == "t" and by[0][1] <= 2 else None


def _with_force(terms: Sum) -> Sum | None:
    """A term ma is a force."""
    for at, (number, factors) in enumerate(terms):
        if len(factors) == 2 and {(letter(node.name).lower(), n) for node, n in factors} == {("m", 1), ("a", 1)}:
            return [*terms[:at], (number, [(_symbol("F"), 1)]), *terms[at + 1 :]]
    return None


def _with_temperature(terms: Sum) -> Sum | None:
    """A β beside an exponential is 1/kT."""
    found = {node.name or node.op for node in nodes(terms)}
    return _without_beta(terms) if r"\beta" in found and r"\exp" in found else None


def _without_beta(terms: Sum) -> Sum:
    def replaced(node: Node, exponent: float) -> Factors:
        if node.name == r"\beta" and not node.args:
            return [(_symbol("k_B"), -exponent), (_symbol("T"), -exponent)]
        return [(Node(node.op, tuple(map(_without_beta, node.args)), node.name), exponent)]

    return [(number, [new for old in factors for new in replaced(*old)]) for number, factors in terms]


_RULES: tuple[Rule, ...] = (
    _without_remainder,
    _with_named_head,
    _replacing(_undecorated),
    _with_temperature,
    _replacing(_rate),
    _with_force,
    _with_increment,
)
