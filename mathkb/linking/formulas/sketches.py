"""What the matcher needs to know of one statement: its structure at three levels of detail, and its symbols' roles."""

from collections.abc import Iterator
from functools import cached_property
from math import isclose

from msgspec import Struct

from mathkb.formula.expressions import BOX, CURL, NABLA, is_index
from mathkb.formula.normal import blindly, by_sign, digest, exactly, spell, spell_product
from mathkb.formula.notation import letter
from mathkb.formula.outlines import Stated, is_differential
from mathkb.formula.tree import CALL, DERIVATIVE, GROUP, SYMBOL, Factors, Node, Sum, nodes

COEFFICIENT, VARIABLE = "coefficient", "variable"
_TRANSPARENT = (CALL, DERIVATIVE, "norm", "mean", r"\sum")


class TermSketch(Struct, frozen=True, array_like=True, gc=False):
    """A term as it was written, before anything is multiplied through."""

    powers: dict[str, float]  # symbol → exponent, or 0 where it stands inside something
    derivatives: frozenset[str]  # their directions and orders
    functions: frozenset[str]
    length: int


class Sketch:
    """Only the frame is computed at once, since most frames are no law's."""

    def __init__(self, stated: Stated) -> None:
        self._forms, self._stated, self._ones = stated, stated.normal, stated.ones
        self._simple, self._coarse = stated.steps
        self.relation, self.term_count = stated.normal.relation, len(self._simple.terms)
        products = (sorted([_frame(*factor) for factor in factors]) for _, factors in self._coarse.terms)
        self.frame = self.relation + "+".join(sorted(map(" ".join, products)))  # the outline's outermost level

    @property
    def _roles(self) -> dict[str, str]:
        return self._forms.roles

    @property
    def outline(self) -> str:
        return self._forms.outline

    @cached_property
    def signs(self) -> str:
        return digest(spell(self._coarse, self._roles, by_sign))

    @cached_property
    def numbers(self) -> str:
        return digest(spell(self._coarse, self._roles, exactly))

    @cached_property
    def is_differential(self) -> bool:
        return is_differential(self._stated)

    @cached_property
    def has_numbers(self) -> bool:
        sizes = [abs(coefficient) for coefficient, _ in self._coarse.terms if coefficient]
        return any(not isclose(size, sizes[0]) for size in sizes)

    @cached_property
    def size(self) -> int:
        """How much there is to it beyond a = bc: further terms, powers, functions and derivatives."""
        sums = [self._coarse.terms, *(argument for node in nodes(self._coarse.terms) for argument in node.args)]
        factors = [factor for terms in sums for _, product in terms for factor in product]
        further_terms = sum(max(len(terms) - 1, 0) for terms in sums) - 1
        return max(further_terms, 0) + sum((exponent != 1) + (node.op != SYMBOL) for node, exponent in factors)

    @cached_property
    def roles(self) -> dict[str, str]:
        """Symbol → role. An outline leaves out a differential equation's coefficients and variables."""
        found = dict(self._roles)
        if self.is_differential:
            for name, role in _left_out(self._stated.terms):
                if name != r"\pi" and name not in self._ones:
                    found.setdefault(name, role)
            if sum(role == VARIABLE and name != "t" for name, role in found.items()) > 1:
                found[NABLA.op] = VARIABLE  # it is written out in coordinates
        return found

    @cached_property
    def letters(self) -> frozenset[str]:
        if self.is_differential:
            return frozenset(map(letter, self.roles))
        return frozenset([letter(node.name) for node in nodes(self._coarse.terms) if node.op in (SYMBOL, CALL)])

    @cached_property
    def terms(self) -> tuple[TermSketch, ...]:
        return tuple(_term(factors) for _, factors in self._simple.terms)


def _frame(node: Node, exponent: float) -> str:
    return f"{node.op}{exponent:.4g}{[len(argument) for argument in node.args] if node.args else ''}"


def _term(factors: Factors) -> TermSketch:
    inside = [node for factor, _ in factors for argument in factor.args for node in nodes(argument)]
    everything = [*inside, *(node for node, _ in factors)]
    powers = {node.name: exponent for node, exponent in factors if node.name}
    return TermSketch(
        powers | {node.name: 0 for node in inside if node.name},
        frozenset(spell_product(node.args[1][0][1], {}, blindly) for node in everything if node.op == DERIVATIVE),
        frozenset(
            [f"{node.op}^{exponent:g}" for node, exponent in factors if node.args and node.op not in _TRANSPARENT]
            + [node.op for node in inside if node.args and node.op not in (*_TRANSPARENT, GROUP)]
        ),
        len(everything),
    )


def _left_out(terms: Sum) -> Iterator[tuple[str, str]]:
    for _, factors in terms:
        for node, _ in factors:
            if node.op in (SYMBOL, CALL):
                yield node.name, COEFFICIENT
            elif node.op == DERIVATIVE:
                for variable, _ in node.args[1][0][1]:
                    if variable in (NABLA, CURL, BOX):
                        yield NABLA.op, VARIABLE
                    elif variable.name and not is_index(variable):
                        yield variable.name, VARIABLE
            else:
                for argument in node.args:
                    yield from _left_out(argument)
