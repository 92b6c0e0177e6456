"""A statement without what its near variants differ in: arguments, limits, indices and a derivative's coefficients."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from math import copysign, pi

from mathkb.formula.expressions import BOX, CURL, NABLA, SPACETIME_INDICES
from mathkb.formula.inverses import undone
from mathkb.formula.normal import (
    NormalRelation,
    blindly,
    by_sign,
    cleared,
    digest,
    exactly,
    roles,
    spell,
    spell_product,
)
from mathkb.formula.notation import letter
from mathkb.formula.tree import (
    CALL,
    DERIVATIVE,
    GROUP,
    NAMED,
    SYMBOL,
    Factors,
    Node,
    Sum,
    Term,
    derivative,
    expanded,
    merged,
    negated,
    nodes,
    only_node,
    raised,
)

_I, _IMAGINARY = Node(SYMBOL, name="i"), Node("i")
_TIME, _SPACE, _SPACETIME, _OTHER = Node("time"), Node("space"), Node("spacetime"), Node("other")
_WITH_LIMITS = frozenset({r"\int", r"\sum", r"\prod", r"\lim", r"\max", r"\min", r"\bigcup", "_"})
_POLAR = frozenset({"r", "z", "t", r"\theta", r"\phi"})
_SPACE_LETTERS = frozenset("xyzijk")
_CONSTANTS = frozenset({"i", r"\hbar", r"\mu_0", r"\varepsilon_0", r"\epsilon_0"})


class Stated:
    """A statement and its coarser forms, each made when it is first asked for. `ones` are symbols to leave out."""

    def __init__(self, normal: NormalRelation, ones: Collection[str] = ()) -> None:
        self.normal, self.ones = normal, ones

    @cached_property
    def steps(self) -> tuple[NormalRelation, NormalRelation]:
        """The simple form, and the coarse one."""
        simple, kept = _simplified(self.normal, self.ones)
        return simple, _outlined(simple, kept)

    @property
    def coarse(self) -> NormalRelation:
        return self.steps[1]

    @cached_property
    def roles(self) -> dict[str, str]:
        """Those of the coarse form."""
        return roles(self.coarse.terms)

    @cached_property
    def outline(self) -> str:
        return digest(spell(self.coarse, self.roles, blindly))


def _simplified(stated: NormalRelation, ones: Collection[str]) -> tuple[NormalRelation, set[str]]:
    """The first step, and the unknowns and variables of its derivatives. `ones` are left out, as in natural units."""
    everything = nodes(stated.terms)
    derivatives = [node for node in everything if node.op == DERIVATIVE]
    unknowns = {inner.name for node in derivatives for inner in _differentiated(node.args[0])}
    variables = {variable.name for node in derivatives for variable, _ in node.args[1][0][1]} - {""}
    in_time = not variables.isdisjoint(("t", r"\tau"))
    is_partial = any(node.name != "d" for node in derivatives)
    # In polar coordinates the Laplacian is a thicket of radii and sines, all of which say only "space".
    is_polar = is_partial and len(variables) > 1 and "r" in variables and set(map(letter, variables)) <= _POLAR
    if is_polar:
        ones, unknowns, variables = {*ones, *variables}, unknowns - variables, set()
    plain = _plain_calls(everything, unknowns if is_partial else ())
    terms = _Simplifier(plain, ones, unknowns, is_field=is_partial and (in_time or is_polar)).sum(stated.terms)
    if is_polar:
        terms = _without_lower_orders(terms)
    if derivatives:
        terms = [split for term in terms for split in _without_box(*term)]
    is_asymptotic = stated.relation == r"\sim" and not any(node.op == CALL and node.args[1:] for node in everything)
    return NormalRelation("=" if is_asymptotic else stated.relation, terms), unknowns | (variables - SPACETIME_INDICES)


def _outlined(simple: NormalRelation, kept: set[str]) -> NormalRelation:
    """The second step: no denominators, and in a differential equation no coefficients."""
    if not is_differential(simple):
        return cleared(_without_moduli(undone(simple)))
    essential = NormalRelation(simple.relation, _essential(simple.terms, kept))
    return NormalRelation(simple.relation, _distinct(cleared(essential).terms))


def _without_moduli(stated: NormalRelation) -> NormalRelation:
    """|F| = |q|E is F = qE, and a²b² ≥ c² is ab ≥ c."""
    if len(stated.terms) != 2:
        return NormalRelation(stated.relation, _with_plain_squares(stated.terms))
    terms = [_unwrapped(*term) for term in stated.terms] if stated.relation == "=" else stated.terms
    exponents = [(node.op, exponent) for _, factors in terms for node, exponent in factors]
    if exponents and all(op in (SYMBOL, "norm") and exponent % 2 == 0 for op, exponent in exponents):
        terms = [(copysign(abs(number) ** 0.5, number), raised((1, factors), 0.5)[1]) for number, factors in terms]
    return NormalRelation(stated.relation, _with_plain_squares(terms))


def _with_plain_squares(terms: Sum) -> Sum:
    if not any(node.op == "norm" for _, factors in terms for node, _ in factors):
        return terms
    return [(number, list(map(_plain_square, factors))) for number, factors in terms]


def _plain_square(factor: tuple[Node, float]) -> tuple[Node, float]:
    node, exponent = factor
    inner = only_node(node.args[0]) if exponent == 2 and node.op == "norm" and len(node.args) == 1 else None
    return (inner, exponent) if inner else factor


def _unwrapped(number: float, factors: Factors) -> Term:
    bare: Factors = []
    for node, exponent in factors:
        is_modulus = node.op == "norm" and len(node.args) == len(node.args[0]) == 1
        bare += raised((1, node.args[0][0][1]), exponent)[1] if is_modulus else [(node, exponent)]
    return number, merged(bare)


def is_differential(stated: NormalRelation) -> bool:
    return any(node.op == DERIVATIVE for _, factors in stated.terms for node, _ in factors)


def _differentiated(operand: Sum) -> list[Node]:
    """The functions in an operand, but not their arguments."""
    found = []
    for _, factors in operand:
        for node, _ in factors:
            if node.op in NAMED:
                found.append(node)
            elif node.args:
                found += _differentiated(node.args[0])
    return found


def _plain_calls(everything: list[Node], unknowns: Collection[str]) -> set[str]:
    """The functions whose arguments say nothing: ψ(x, t), but neither f(u) in a field's equation nor f(a) - f(b)."""
    calls: dict[str, set[str]] = defaultdict(set)
    for node in everything:
        if node.op == CALL:
            arguments = [factor for argument in node.args for _, factors in argument for factor, _ in factors]
            calls[node.name].add(" ".join(factor.op + factor.name for factor in arguments))
            if any(f.args or f.name in unknowns or f.op == r"\geq" for f in arguments):
                calls[node.name].add("")
    return {name for name, arguments in calls.items() if len(arguments) == 1}


class _Simplifier:
    def __init__(self, plain: set[str], ones: Collection[str], unknowns: set[str], is_field: bool) -> None:
        """In the equation of a field in time, every other variable is one of space."""
        self.plain, self.ones, self.unknowns, self.is_field = plain, ones, unknowns, is_field

    def sum(self, expression: Sum) -> Sum:
        terms: Sum = []
        for coefficient, factors in expression:
            kept: Factors = []
            for factor in factors:
                node, exponent = factor
                if node.args:
                    number, more = self.factor(node, exponent)
                    coefficient *= number
                    kept += more
                elif node.name == r"\pi" and abs(exponent) < 9:
                    coefficient *= pi**exponent
                elif node.name not in self.ones:
                    kept.append(factor)
            terms.append((coefficient, kept))
        return terms

    def factor(self, node: Node, exponent: float) -> Term:
        """Constants come out of a sum or an integral, and the sine of a polar angle is left out."""
        simple = self.node(node)
        if simple.op in (r"\int", r"\sum") and exponent == 1 and len(simple.args[0]) == 1:
            number, body = simple.args[0][0]
            outside = [pair for pair in body if pair[0].name in _CONSTANTS and simple.op == r"\int"]
            inside = [pair for pair in body if pair not in outside]
            return number, [*outside, (Node(simple.op, ([(1, inside)],)), 1)]
        return 1, [] if simple.op == r"\sin" and simple.args == ([(1, [])],) else [(simple, exponent)]

    def node(self, node: Node) -> Node:
        if node.op == CALL and node.name in self.plain:
            return Node(SYMBOL, name=node.name)
        if node.op == DERIVATIVE:
            return derivative(self.sum(node.args[0]), self.directions(node), "")
        if node.op == "_":
            return only_node(base := self.sum(node.args[0])) or Node(GROUP, (base,))
        if node.op in _WITH_LIMITS:
            return Node(node.op, (expanded(self.sum(node.args[0])),))
        if node.op == "^" and node.args[1:] and len(base := node.args[0]) == 1 and not base[0][1]:
            power = expanded(self.sum(node.args[1]))  # 2ˣ and 10ˣ are exponentials
            return Node(r"\exp", (power if base[0][0] > 1 else negated(power),))
        if node.op in (r"\exp", r"\log"):
            return Node(node.op, tuple(_with_plain_squares(expanded(self.sum(argument))) for argument in node.args))
        return Node(node.op, tuple(map(self.sum, node.args)), node.name)

    def directions(self, node: Node) -> Factors:
        """Time, space or spacetime in place of the variables, so that ∇² and ∂²/∂x² are one."""
        orders: dict[str, float] = defaultdict(float)
        others: Factors = []
        odd = 0
        for variable, order in node.args[1][0][1]:
            name = letter(variable.name)
            if variable is CURL or variable.args or variable.name in self.unknowns:
                others.append((self.node(variable) if variable.args else variable, order))
            elif variable is BOX or _is_spacetime(variable.name, node.name):
                orders[_SPACETIME.op] += order * (1 + (variable is BOX))
            elif name in ("t", r"\tau"):
                orders[_TIME.op] += order
            elif variable is NABLA or self.is_field or (name in _SPACE_LETTERS and node.name != "d"):
                orders[_SPACE.op] += order
                odd += order % 2 == 1
            else:
                orders[_OTHER.op] += order
        return [(Node("mixed" if kind == _SPACE.op and odd > 1 else kind), n) for kind, n in orders.items()] + others


def _is_spacetime(variable: str, written: str) -> bool:
    """∂^a, ∂_μ and ∂/∂x^μ."""
    return written == "^" or (written == "_" and variable in SPACETIME_INDICES) or variable.endswith((r"\mu}", r"\nu}"))


def _essential(terms: Sum, kept: set[str]) -> Sum:
    """A differential equation without its coefficients, save for the imaginary unit, which goes with ∂/∂t."""
    powers = [0 if "i" in kept else sum(n for node, n in factors if node == _I) for _, factors in terms]
    in_time = (
        power
        for power, (_, factors) in zip(powers, terms, strict=True)
        if any(node.op == DERIVATIVE and node.args[1] == [(1, [(_TIME, 1)])] for node, _ in factors)
    )
    shift = 1 - next(in_time, 1) if any(powers) else 0
    essential: Sum = []
    for power, (number, factors) in zip(powers, terms, strict=True):
        half_turns, is_imaginary = divmod(power + shift, 2)
        rest = [(node, exponent) for node, exponent in factors if node.op == DERIVATIVE or _involves(node, kept)]
        essential.append((-number if half_turns % 2 else number, [(_IMAGINARY, 1), *rest] if is_imaginary else rest))
    return essential


def _involves(node: Node, names: set[str]) -> bool:
    return node.name in names or any(inner.name in names for argument in node.args for inner in nodes(argument))


def _without_lower_orders(terms: Sum) -> Sum:
    """The u_r/r beside u_rr: a first derivative in space with the sign and the coefficients of a second."""

    def kind(term: Term, order: int) -> tuple[bool, Factors] | None:
        others = [pair for pair in term[1] if pair[0].op != DERIVATIVE or pair[0].args[1] != [(1, [(_SPACE, order)])]]
        return (term[0] > 0, others) if len(others) < len(term[1]) else None

    second = [found for term in terms if (found := kind(term, 2))]
    return [term for term in terms if kind(term, 1) not in second]


def _without_box(coefficient: float, factors: Factors) -> Sum:
    for at, (node, _) in enumerate(factors):
        if node.op == DERIVATIVE and node.args[1] == [(1, [(_SPACETIME, 2)])]:
            rest = factors[:at] + factors[at + 1 :]
            return [
                (sign * coefficient, [*rest, (Node(DERIVATIVE, (node.args[0], [(1, [(direction, 2)])])), 1)])
                for sign, direction in ((1, _TIME), (-1, _SPACE))
            ]
    return [(coefficient, factors)]


def _distinct(terms: Sum) -> Sum:
    """One of each kind of term. Where a kind occurs with both signs, its coefficient is zero."""
    names = {node.name: node.name for node in nodes(terms)}
    kinds: dict[str, tuple[float, Factors]] = {}
    for coefficient, factors in terms:
        first, _ = kinds.setdefault(kind := spell_product(factors, names, exactly), (coefficient, factors))
        if by_sign(first) != by_sign(coefficient):
            kinds[kind] = 0, factors
    return list(kinds.values())
