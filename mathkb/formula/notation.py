"""What only the whole formula shows: whether u_t, y' and Δf are derivatives, and whether f(x + h) is a call."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from mathkb.formula.commands import DIGITS, GREEK, commands
from mathkb.formula.symbols import Symbol, is_symbol

EXPECTATIONS = frozenset({r"\mathbb{E}", r"\operatorname{E}", r"\mathsf{E}"})

_MAY_BE_OPERATORS = EXPECTATIONS | {"E", r"\Delta"}
_FIELDS = frozenset("uvwfhqpTU") | commands("phi varphi psi Psi rho eta theta")
_COORDINATES = frozenset("txyz")
_LETTER = re.compile(r"(?:\\[a-zA-Z]+\{)*(\\[a-zA-Z]+|[a-zA-Z]+)")
_DOTS = re.compile(r"\\(d{1,3})ot\{")
_INCREMENT = re.compile(r"\\Delta ?(?=[\\a-zA-Z])")
_INDEXED_DIFFERENTIAL = re.compile(r"(?:\\partial|\\mathrm\{d\}) \S+ \^ \{ [ij] \}")
_ENDS_OF_ARGUMENT = [(end,) for end in "),;|"]


@lru_cache(maxsize=1 << 12)
def letter(symbol: str) -> str:
    """A symbol without its font, accents and scripts. An increment keeps its Δ."""
    if increment := _INCREMENT.match(symbol):
        return r"\Delta " + letter(symbol[increment.end() :])
    found = _LETTER.match(symbol)
    name = found[1].replace(r"\var", "\\") if found else symbol
    return {r"\ell": "l"}.get(name, name)


def undotted(symbol: Symbol) -> tuple[str, int]:
    """A symbol without its dots, and how many it had."""
    dots = _DOTS.search(symbol.base)
    if not dots:
        return symbol, 0
    return symbol[: dots.start()] + symbol[dots.end() :].replace("}", "", 1), len(dots[1])


class Notation:
    def __init__(self, tokens: Sequence[str]) -> None:
        symbols: set[Symbol] = set(filter(is_symbol, tokens))  # type: ignore[arg-type]
        self.functions = _functions(tokens) if "(" in tokens else set()
        self.primed = {s for s in symbols if s.primes and self._has_derivative_primes(s, symbols)}
        subscripted = [s for s in symbols if s.subscript and s.base in _FIELDS]
        self.differentiated = _differentiated(subscripted, tokens) if subscripted else set()
        # (∂_t - Δ)u and (Δ + k²)u = 0
        self.has_laplacian = r"\Delta" in symbols and (r"\partial" in tokens or tokens[:2] == ("(", r"\Delta"))
        # Beside ∂xⁱ or dxⁱ, a raised i, j or k is an index and no power.
        self.has_upper_indices = not symbols.isdisjoint("ij") and bool(_INDEXED_DIFFERENTIAL.search(" ".join(tokens)))
        is_random = "E" in symbols and (r"\Pr" in tokens or not symbols.isdisjoint("XY"))
        self.after_expectation = ("[", "(", "|", "X", "Y") if is_random else ("[",)
        increments = (s for s in symbols if s.startswith(r"\Delta"))
        self.laplacians = {s: operand for s in increments if (operand := _laplacian_operand(s, symbols, tokens))}
        self.derivatives = {*self.primed, *self.differentiated, *self.laplacians, *(s for s in symbols if "dot" in s)}
        self.plain = (symbols - self.derivatives - _MAY_BE_OPERATORS) | DIGITS  # tokens that are just what they say

    def _has_derivative_primes(self, symbol: Symbol, symbols: set[Symbol]) -> bool:
        return (
            symbol in self.functions
            or any(other.primes > 1 and other.base == symbol.base for other in symbols)
            or (symbol.base in ("y", "f", "g", "u") and symbol.base in symbols)
        )


def _functions(tokens: Sequence[str]) -> set[str]:
    """The symbols that stand somewhere before a bracket with one token in it, or with a list."""
    openers = [at for at, token in enumerate(tokens) if token == "(" and tokens[at + 2 : at + 3] in _ENDS_OF_ARGUMENT]
    return {str(tokens[at - 1]) for at in openers if at and isinstance(tokens[at - 1], Symbol)}


def _differentiated(symbols: list[Symbol], tokens: Sequence[str]) -> set[str]:
    """The symbols whose subscripts are derivatives: u_t beside u_{xx} or ∇u, but not a time series x_t."""
    if any("t" in s.subscript and not _COORDINATES.issuperset(s.subscript) for s in symbols):
        return set()
    candidates = [s for s in symbols if _COORDINATES.issuperset(s.subscript)]
    subscripts = {"".join(s.subscript) for s in candidates}
    in_time = not subscripts.isdisjoint(("t", "tt"))
    in_space = bool(subscripts - {"t", "tt"}) or _has_spatial_operator(candidates, tokens)
    if (in_time and in_space) or subscripts >= {"xx", "yy"} or "xxxx" in subscripts:
        return set(candidates)
    return set()


def _has_spatial_operator(fields: list[Symbol], tokens: Sequence[str]) -> bool:
    operators = {r"\nabla", r"\Delta", *(rf"\Delta {field.base}".replace(" \\", "\\") for field in fields)}
    return not operators.isdisjoint(tokens) or ") _ { x }" in " ".join(tokens)


def _laplacian_operand(symbol: Symbol, symbols: set[Symbol], tokens: Sequence[str]) -> str | None:
    """The f of a Laplacian Δf: one where f is multiplied or differentiated, or its source is zero or a density."""
    increment = _INCREMENT.match(symbol)
    if not increment:
        return None
    operand = symbol[increment.end() :]
    if letter(operand) in ("f", r"\phi", r"\Phi") and (
        tuple(tokens[1:]) in (("=", "0"), ("=", "f")) or r"\rho" in symbols
    ):
        return operand
    is_field = letter(operand) in _FIELDS | {"A", r"\Phi", "c", "n"} or (operand[0] == "\\" and operand not in GREEK)
    occurs = operand in symbols or any(other.base == operand and "t" in other.subscript for other in symbols)
    is_ratio = any(after == operand and before in ("/", "{") for before, after in pairwise(tokens))
    has_terms = not {"+", "-", r"\partial"}.isdisjoint(tokens)
    return operand if is_field and occurs and has_terms and not is_ratio else None
