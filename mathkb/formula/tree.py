"""An expression as a sum of products of powers, and the algebra that brings it to a normal form."""

from operator import itemgetter
from typing import TypeAlias

from msgspec import Struct, msgpack

from mathkb.formula.tokens import EULER

SYMBOL, CALL, GROUP, DERIVATIVE, DIFFERENTIAL = "symbol", "call", "group", "derivative", "differential"
NAMED = frozenset({SYMBOL, CALL})  # the kinds whose name is a symbol
MAX_TERMS = 24  # a product that would expand to more is left as it is


class Node(Struct, frozen=True, gc=False):
    """A factor. `op` is one of the kinds above, or the name of a function, constant or bracket.

    A derivative's arguments are its operand, which is empty while it is a bare operator, and the product of its
    variables. Its `name` is how it was written.
    """

    op: str
    args: "tuple[Sum, ...]" = ()
    name: str = ""  # a symbol's, or that of the function called


Factors: TypeAlias = list[tuple[Node, float]]  # each with its exponent
Term: TypeAlias = tuple[float, Factors]
Sum: TypeAlias = list[Term]  # trees share their parts, so none is ever changed

_EXPONENT = itemgetter(1)
_encoded = msgpack.Encoder(enc_hook=str).encode  # as a key, since lists cannot be hashed


def alone(node: Node, exponent: float = 1) -> Sum:
    return [(1, [(node, exponent)])]


def only_node(expression: Sum) -> Node | None:
    """The node that is the whole expression, if there is one."""
    if len(expression) == 1 and expression[0][0] == 1 and len(factors := expression[0][1]) == 1:
        return factors[0][0] if factors[0][1] == 1 else None
    return None


def as_term(expression: Sum) -> Term:
    return expression[0] if len(expression) == 1 else (1, [(Node(GROUP, (expression,)), 1)])


def negated(expression: Sum) -> Sum:
    return [(-coefficient, factors) for coefficient, factors in expression]


def raised(term: Term, power: float) -> Term:
    coefficient, factors = term
    if power > 0 and len(factors) == 1 and is_operator(operator := factors[0][0]):
        return coefficient, [(Node(DERIVATIVE, ([], [raised(operator.args[1][0], power)]), operator.name), 1)]
    if not (1e-30 < abs(coefficient) < 1e30 and abs(power) < 9) or (coefficient < 0 and power % 1):
        return 1, [(Node(GROUP, ([term],)), power)]
    return coefficient**power, [(node, exponent * power) for node, exponent in factors]


def to_the(base: Term, exponent: Sum) -> Term:
    node = only_node([base])
    if node and node.op == EULER:
        return 1, [(Node(r"\exp", (exponent,)), 1)]
    if len(exponent) == 1 and not exponent[0][1]:
        return raised(base, exponent[0][0])
    power = only_node(exponent)
    if power and power.op == r"\top":
        return 1, [(Node("transpose", ([base],)), 1)]
    return 1, [(Node("^", (node.args[0] if node and node.op == GROUP else [base], exponent)), 1)]


def quotients_as_derivatives(factors: Factors) -> Factors:
    """d²y · dx⁻² is a derivative, however the fraction was written."""
    variables = [(node, exponent) for node, exponent in factors if node.op == DIFFERENTIAL and exponent < 0]
    if not variables:
        return factors
    top = next((node for node, exponent in factors if node.op == DIFFERENTIAL and exponent > 0), None)
    if top is None:
        return factors
    by = [(only_node(node.args[0]) or Node(GROUP, node.args), -exponent) for node, exponent in variables]
    found = derivative(top.args[0], by, top.name)
    return [(found, 1) if n is top else (n, e) for n, e in factors if n.op != DIFFERENTIAL or e > 0]


def is_operator(node: Node) -> bool:
    return node.op == DERIVATIVE and not node.args[0]


def derivative(operand: Sum, variables: Factors, written: str) -> Node:
    """A derivative of a derivative is one node, and the divergence of a gradient is the Laplacian."""
    inner = only_node(operand)
    if inner and inner.op == DERIVATIVE:
        operand, variables = inner.args[0], [*variables, *inner.args[1][0][1]]
    return Node(DERIVATIVE, (operand, [(1, merged(variables))]), written)


def applied(factors: Factors) -> Factors:
    """Let each bare operator act on the factor after it."""
    result: Factors = []
    for node, exponent in reversed(factors):
        if result and node.op == DERIVATIVE and not node.args[0]:
            inner, power = result.pop()
            operand = inner.args[0] if inner.op == GROUP and power == 1 else alone(inner, power)
            node = derivative(operand, node.args[1][0][1], node.name)
        result.append((node, exponent))
    return result[::-1]


def merged(factors: Factors) -> Factors:
    """x·x is x², and x/x is gone."""
    if len(factors) < 2:
        return factors
    powers: dict[object, tuple[Node, float]] = {}
    for factor in factors:
        node, exponent = factor
        key = id(node) if node.args else (node.op, node.name)
        powers[key] = (node, exponent + powers[key][1]) if key in powers else factor
    return list(filter(_EXPONENT, powers.values()))


def expanded(expression: Sum) -> Sum:
    """Multiply out brackets, and differentiate sums term by term."""
    result: Sum = []
    for coefficient, factors in expression:
        for node, _ in factors:
            if node.op == GROUP or node.op == DERIVATIVE:
                result += _multiplied_out(coefficient, factors)
                break
        else:
            if coefficient:
                result.append((coefficient, merged(factors)))
    return result


def _multiplied_out(coefficient: float, factors: Factors) -> Sum:
    terms: Sum = [(coefficient, [])]
    for factor in factors:
        node, exponent = factor
        parts = _parts(node) if exponent == 1 and node.args else None
        if parts and len(parts) * len(terms) <= MAX_TERMS:
            terms = [(a * b, left + right) for a, left in terms for b, right in parts]
        else:
            for _, left in terms:
                left.append(factor)
    return [(number, merged(applied(product))) for number, product in terms if number]


def _parts(node: Node) -> Sum | None:
    if node.op == GROUP:
        return expanded(node.args[0])
    if node.op == DERIVATIVE and node.args[0] and not only_node(node.args[0]):
        variables = node.args[1][0][1]
        return [(a, [(derivative([(1, term)], variables, node.name), 1)]) for a, term in expanded(node.args[0])]
    return None


def without_denominators(expression: Sum) -> Sum:
    """Multiply `expression = 0` through, so that F = ma and a = F/m are one. Two terms lose their roots as well."""
    denominators: dict[object, tuple[Node, float]] = {}
    for _, factors in expression:
        for node, exponent in factors:
            if exponent < 0:
                key: object = _encoded(node) if node.args else node.op + node.name
                denominators[key] = node, max(-exponent, denominators.get(key, (node, 0))[1])
    if denominators:
        expression = [(coefficient, _times(factors, denominators)) for coefficient, factors in expression]
    if len(expression) == 2 and (degree := _degree_of_roots(expression)) > 1:
        (a, left), (b, right) = expression
        expression = [raised((abs(a), left), degree), *negated([raised((abs(b), right), degree)])]
    elif not denominators:
        return expression
    return expanded(expression)


def _degree_of_roots(expression: Sum) -> int:
    """The least power that makes every exponent whole, if it is a small one."""
    fractions = [exponent for _, factors in expression for _, exponent in factors if exponent % 1]
    if not fractions:
        return 1
    return next((n for n in (1, 2, 3, 4, 6) if all(round(n * exponent, 9) % 1 == 0 for exponent in fractions)), 1)


def _times(factors: Factors, others: dict[object, tuple[Node, float]]) -> Factors:
    powers = others.copy()
    for factor in factors:
        node, exponent = factor
        key = _encoded(node) if node.args else node.op + node.name
        powers[key] = (node, exponent + powers[key][1]) if key in powers else factor
    return list(filter(_EXPONENT, powers.values()))


def nodes(expression: Sum) -> list[Node]:
    found = []
    pending = [expression]
    while pending:
        for _, factors in pending.pop():
            for node, _ in factors:
                found.append(node)
                pending += node.args
    return found
