"""Symbols whose place in a formula says what they are: the π of 2π, the i of e^{ikx}, the x of x ∈ ℝ."""

import re
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from mathkb.linking.identifiers.names import COUNT, Name, name_of
from mathkb.linking.vocabulary.subjects import GROUPS


class RolePattern(Struct, frozen=True):
    """`pattern` is over a formula's tokens with spaces between, in which the symbol is written `§`."""

    name: Name
    score: float
    reason: str
    pattern: re.Pattern[str]
    symbols: frozenset[str]  # `a_` means a with any index
    in_physics: bool | None  # None means in every subject


def _role(
    name: Name | str,
    score: float,
    reason: str,
    pattern: str,
    symbols: str,
    in_physics: bool | None = None,
) -> RolePattern:
    name = name_of(name) if isinstance(name, str) else name
    return RolePattern(name, score, reason, re.compile(pattern), frozenset(symbols.split()), in_physics)


_COUNTER = name_of("index", COUNT)
_REAL_VARIABLE = name_of("variable", "real number")
_INDICES = r"i j k l m n p q r s t \ell a b \alpha \beta \mu \nu i_ j_ k_ l_ m_ n_"
_SUM = r"\\(?:sum|prod|bigcup|bigcap|bigoplus|bigotimes) _ \{"
_PHASE = r"(?:\\mathrm\{e\} \^ \{|\\exp (?:[(\[]|\\\{))(?: (?:[-+\d]|\\pm|\\mp|\\pi|\\frac \{))* § "
_PREFACTOR = r"(?:= -?|\\frac \{ (?:\d+ )?) ?§ (?:\\frac|\} \{ \d)"
_NEVER_AN_INDEX = r"^(?!.* § (?:[-+=,<>)\]}]|\\(?:in|[lgn]eq) |$))"
_BOUND = r"(?:\\forall|\\exists|\{ \\partial|\\mathrm\{d\}) § (?!\( |\} \{)"
_COUNTED = r" § ! |\\binom \{ (?:\S+ \} \{ )?§ \}"
_MEMBER = r" §(?: , \S+){0,3} \\in \\mathbb\{%s\}(?:_\+|\^\+|_0|\^\*)? (?![\^\\])"
_COUNTS = "n m k N"
_REALS = r"a b c r s t x y \alpha \beta \gamma \delta \epsilon \varepsilon \eta \lambda"
_ORDER = r"(?:[<>]|\\[lg]eq)"
_STARTS, _ENDS = rf"(?:^|[,:]|{_ORDER})", rf"(?:$|,|{_ORDER})"
_COMPARED = rf"{_STARTS} (?:§ [<>] 0|0 < §) {_ENDS}"
_DIFFERENTIATED = r"\} \{ \\mathrm\{d\} § (?:\^ \{ \S+ \} )?\}|\\int _ \{ (?:[-0a] |- \\infty ).{0,200}\\mathrm\{d\} § "
_ELEMENTARY = r"\\(?:ln|log|sin|cos|tan) (?:\( )?§ (?![(\[])"
_RANGES = r"(?:\\partial|\\mathrm\{d\}|\\sum _ \{) [§xy] "  # without this, x and y may be two points
_AXIS = rf" [§x] , [§y] , [§z] [,)]|^(?=.*{_RANGES}).* [§x] , [§y] [,)]"
_LAST = r"\\dots , § (?:- 1 )?(?:$|[,)]|\\\})"

# The first that fits counts. The last few say only what kind of thing a symbol is, which in physics says nothing.
_ROLES = (
    _role("pi", 0.95, "it stands where a number would", r" (?:\d+|i|\\sqrt \{|\\frac \{) § (?![(\[])", r"\pi"),
    _role("pi", 0.95, "it stands where a number would", r" § (?:\^ \{ \d|/ \d|i )|\d \} \{ § [^(]", r"\pi"),
    _role("imaginary unit", 0.95, "it stands in a phase", _PHASE + r"(?![-+}])", "i"),
    _role("imaginary unit", 0.95, "it stands beside π or ħ", r" \\pi § | § \\(?:hbar|pi) ", "i"),
    _role("imaginary unit", 0.9, "it stands beside ω or π", r" § (?:\\omega|2 \\pi) ", "j i"),
    _role("imaginary unit", 0.9, "it stands before a fraction", _PREFACTOR, "i", True),
    _role(_COUNTER, 0.6, "a sum or product counts it up", _SUM + r" (?:\S+ , )?§ (?:=|\\geq) \d ", _INDICES),
    _role("index", 0.6, "a sum or product runs over it", _SUM + r" (?:\S+ , ){0,3}§ (?:[=},<]|\\geq|\\neq)", _INDICES),
    _role(_COUNTER, 0.6, "it runs over a range", r" § = [01] ,(?: \d ,)* \\dots", _INDICES),
    _role("imaginary unit", 0.8, "it stands as a factor", _NEVER_AN_INDEX, "i", True),
    _role("dimension", 0.6, "it is the power of a number space", r"\\mathbb\{[RCZ]\} \^ \{ § \}", "n d N D m"),
    _role("real number", 0.55, "it is said to lie in ℝ", _MEMBER % "R", _REALS),
    _role("complex number", 0.55, "it is said to lie in ℂ", _MEMBER % "C", f"z w {_REALS}"),
    _role("integer", 0.55, "it is said to lie in ℤ", _MEMBER % "Z", f"{_COUNTS} {_INDICES}"),
    _role("natural number", 0.55, "it is said to lie in ℕ", _MEMBER % "N", f"{_COUNTS} {_INDICES}"),
    _role("complex number", 0.52, "its real or imaginary part is taken", r"\\(?:Re|Im) (?:\( )?§ [^(]", "z w s"),
    *(_role(f"{axis} coordinate", 0.51, "it stands in a tuple of x, y and z", _AXIS, axis) for axis in "xyz"),
    _role("coordinate", 0.51, "it stands in a pair of x and y", r" (?:§ , y|x , §) [,)]", "x y", True),
    _role("natural number", 0.52, "it is in a factorial or binomial", _COUNTED, "n k m"),
    _role("index", 0.51, "it indexes another symbol", "_§", "i j"),
    _role("index", 0.51, "it indexes another symbol", "_§", "k l n", False),
    _role("natural number", 0.51, "a sum or product ends at it", _SUM + r"[^{}]*\} \^ \{ § (?:- 1 )?\}", _COUNTS),
    _role("natural number", 0.51, "a range ends at it", _LAST, _COUNTS),
    _role("natural number", 0.5, "it is an exponent", r"[xyz)] \^ \{ § (?:[-+] \d )?\}", "n m k", False),
    _role(_REAL_VARIABLE, 0.51, "it is integrated or differentiated on a line", _DIFFERENTIATED, "x y s t u", False),
    _role(_REAL_VARIABLE, 0.51, "it is an elementary function's argument", _ELEMENTARY, "x y", False),
    _role("real number", 0.5, "it is said to be above or below zero", _COMPARED, _REALS, False),
    _role("variable", 0.51, "it is integrated, differentiated or quantified", _BOUND, "x y z s t u", False),
    _role("function", 0.5, "it takes an argument", r" § \( [xyzt] [,)]", r"f g h u F G \phi \psi \varphi", False),
    _role("variable", 0.5, "it is a function's argument", r" [A-Za-z](?:_\S+)? \( § [,)]", "x y z", False),
    _role("natural number", 0.5, "n is the usual symbol for one", r" § (?![(\[]|\\cdot|\\in)", "n", False),
)  # fmt: skip
_LISTED = frozenset(symbol for role in _ROLES for symbol in role.symbols)


def spaced(tokens: Sequence[str]) -> str:
    return f" {' '.join(tokens)} "


@cache
def _possible(symbol: str, in_physics: bool, has_sets: bool, least: float) -> list[RolePattern]:
    roles = (role for role in _ROLES if has_sets or "mathbb" not in role.pattern.pattern)
    roles = (role for role in roles if role.in_physics in (None, in_physics))
    return [role for role in roles if symbol in role.symbols and role.score >= least]


def read_role(symbol: str, tokens: str, subjects: tuple[str, ...], least: float) -> RolePattern | None:
    """The first role that a symbol has in a formula's spaced tokens, among those that score `least` or more."""
    indexed = symbol[:2] if symbol[1:2] == "_" else ""
    if symbol not in _LISTED and indexed not in _LISTED:
        return None
    in_physics = bool(subjects) and subjects[0] in GROUPS["all-physics"]
    if not (roles := _possible(indexed or symbol, in_physics, "mathbb" in tokens, least)):
        return None
    tokens = tokens.replace(f" {symbol} ", " § ")
    if len(symbol) == 1:
        tokens = tokens.replace(f"_{symbol} ", "_§ ")
    for role in roles:
        if role.pattern.search(tokens):
            return role
    return None
