"""Symbols whose place in a formula says what they are: the π of 2π, the i of e^{ikx}, the x of x ∈ ℝ."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from msgspec import Struct

from mathkb.formula import Formula
from mathkb.linking.identifiers.names import COUNT, Name
from mathkb.linking.identifiers.variants import letter_of
from mathkb.linking.vocabulary.subjects import GROUPS


class RolePattern(Struct, frozen=True):
    """`pattern` is over a formula's tokens with spaces between, in which the symbol is written `§`."""

    name: Name
    score: float
    reason: str
    pattern: re.Pattern[str]
    symbols: frozenset[str]  # none means any, and `a_` means a with any index
    in_physics: bool | None  # None means in every subject
    needs: str  # a word that the text beside the formula must use


def _shape(
    name: Name | str,
    score: float,
    reason: str,
    pattern: str,
    symbols: str = "",
    in_physics: bool | None = None,
    needs: str = "",
) -> RolePattern:
    name = Name.of(name) if isinstance(name, str) else name
    return RolePattern(name, score, reason, re.compile(pattern), frozenset(symbols.split()), in_physics, needs)


_COUNTER = Name.of("index", COUNT)
_REAL_VARIABLE = Name.of("variable", "real number")
_COMPLEX_VARIABLE = Name.of("variable", "complex number")
_INDICES = r"i j k l m n p q r s t \ell a b \alpha \beta \mu \nu i_ j_ k_ l_ m_ n_"
_SUM = r"\\(?:sum|prod|bigcup|bigcap|bigoplus|bigotimes) _ \{"
_PHASE = r"(?:\\mathrm\{e\} \^ \{|\\exp (?:[(\[]|\\\{))(?: (?:[-+\d]|\\pm|\\mp|\\pi|\\frac \{))* § "
_NEVER_AN_INDEX = r"^(?!.* § (?:[-+=,<>)\]}]|\\(?:in|[lgn]eq) |$))"
_BOUND = r"(?:\\forall|\\exists|\{ \\partial|\\mathrm\{d\}) § (?!\( |\} \{)"
_COUNTED = r" § ! |\\binom \{ (?:\S+ \} \{ )?§ \}"
_MEMBER = r" §(?: , \S+){0,3} \\in \\mathbb\{%s\}(?:_\+|\^\+|_0|\^\*)? (?![\^\\])"
_COUNTS = "n m k N"
_REALS = r"a b c r s t x y \alpha \beta \gamma \delta \epsilon \varepsilon \eta \lambda"
_WEIGHTS = r"a_ b_ c_ \alpha_ \beta_"
_PARAMETERS = rf"a b c \alpha \beta \gamma \lambda {_WEIGHTS}"
_FACTOR = r" § (?:[A-Za-z|]|\\(?:[a-z]*(?:ta|ma|hi|si|da)|math|hat))"
_ON_THE_LINE = r"^(?!.*[_^] \{ (?:[^{} ]+ ){0,8}§)(?!.* , § [,;)]).* § (?![(\[])"
_ORDER = r"(?:[<>]|\\[lg]eq)"
_STARTS, _ENDS = rf"(?:^|[,:]|{_ORDER})", rf"(?:$|,|{_ORDER})"
_COMPARED = rf"{_STARTS} (?:§ [<>] 0|0 < §) {_ENDS}"
_DIFFERENTIATED = r"\} \{ \\mathrm\{d\} § (?:\^ \{ \S+ \} )?\}|\\int _ \{ (?:[-0a] |- \\infty ).{0,200}\\mathrm\{d\} § "
_ELEMENTARY = r"\\(?:ln|log|sin|cos|tan) (?:\( )?§ (?![(\[])"
_RANGES = r"(?:\\partial|\\mathrm\{d\}|\\sum _ \{) [§xy] "  # without this, x and y may be two points
_AXIS = rf" [§x] , [§y] , [§z] [,)]|^(?=.*{_RANGES}).* [§x] , [§y] [,)]"
_LAST = r"\\dots , § (?:- 1 )?(?:$|[,)]|\\\})"

# The first that fits counts. The last few say only what kind of thing a symbol is, which in physics says nothing.
_SHAPES = (
    _shape("pi", 0.95, "it stands where a number would", r" (?:\d+|i|\\sqrt \{|\\frac \{) § (?![(\[])", r"\pi"),
    _shape("pi", 0.95, "it stands where a number would", r" § (?:\^ \{ \d|/ \d|i )|\d \} \{ § [^(]", r"\pi"),
    _shape("imaginary unit", 0.95, "it stands in a phase", _PHASE + r"(?![-+}])", "i"),
    _shape("imaginary unit", 0.95, "it stands beside π or ħ", r" \\pi § | § \\(?:hbar|pi) ", "i"),
    _shape("imaginary unit", 0.9, "it stands beside ω or π", r" § (?:\\omega|2 \\pi) ", "j i"),
    _shape(_COUNTER, 0.6, "a sum or product counts it up", _SUM + r" (?:\S+ , )?§ (?:=|\\geq) \d ", _INDICES),
    _shape("index", 0.6, "a sum or product runs over it", _SUM + r" (?:\S+ , ){0,3}§ (?:[=},<]|\\geq|\\neq)", _INDICES),
    _shape(_COUNTER, 0.6, "it runs over a range", r" § = [01] ,(?: \d ,)* \\dots", _INDICES),
    _shape("imaginary unit", 0.8, "it stands as a factor", _NEVER_AN_INDEX, "i", True),
    _shape("dimension", 0.6, "it is the power of a number space", r"\\mathbb\{[RCZ]\} \^ \{ § \}", "n d N D m"),
    _shape("real number", 0.55, "it is said to lie in ℝ", _MEMBER % "R"),
    _shape("complex number", 0.55, "it is said to lie in ℂ", _MEMBER % "C"),
    _shape("integer", 0.55, "it is said to lie in ℤ", _MEMBER % "Z"),
    _shape("natural number", 0.55, "it is said to lie in ℕ", _MEMBER % "N"),
    _shape("complex number", 0.52, "its real or imaginary part is taken", r"\\(?:Re|Im) (?:\( )?§ [^(]", "z w s"),
    *(_shape(f"{axis} coordinate", 0.51, "it stands in a tuple of x, y and z", _AXIS, axis) for axis in "xyz"),
    _shape("coordinate", 0.51, "it stands in a pair of x and y", r" (?:§ , y|x , §) [,)]", "x y", True),
    _shape("natural number", 0.52, "it is in a factorial or binomial", _COUNTED, "n k m"),
    _shape("index", 0.51, "it indexes another symbol", "_§", "i j"),
    _shape("index", 0.51, "it indexes another symbol", "_§", "k l n", False),
    _shape("coefficient", 0.51, "it multiplies a power", r" § [xz] \^ \{", "", False),
    _shape("natural number", 0.51, "a sum or product ends at it", _SUM + r"[^{}]*\} \^ \{ § (?:- 1 )?\}", _COUNTS),
    _shape("natural number", 0.51, "a range ends at it", _LAST, _COUNTS),
    _shape("natural number", 0.5, "it is an exponent", r"[xyz)] \^ \{ § (?:[-+] \d )?\}", "n m k", False),
    _shape(_COMPLEX_VARIABLE, 0.51, "the text beside it says “complex”", " § ", "z", False, "complex"),
    _shape(_REAL_VARIABLE, 0.51, "it is integrated or differentiated on a line", _DIFFERENTIATED, "x y s t u", False),
    _shape(_REAL_VARIABLE, 0.51, "it is an elementary function's argument", _ELEMENTARY, "x y", False),
    _shape("real number", 0.5, "it is said to be above or below zero", _COMPARED, _REALS, False),
    _shape("variable", 0.51, "it is integrated, differentiated or quantified", _BOUND, "x y z s t u", False),
    _shape("function", 0.5, "it takes an argument", r" § \( [xyzt] [,)]", r"f g h u F G \phi \psi \varphi", False),
    _shape("variable", 0.5, "it is a function's argument", r" [A-Za-z](?:_\S+)? \( § [,)]", "x y z", False),
    _shape("coefficient", 0.5, "it is a factor, and the text speaks of one", _FACTOR, _WEIGHTS, None, "coefficient"),
    _shape("parameter", 0.5, "the text speaks of parameters", _ON_THE_LINE, _PARAMETERS, None, "parameter"),
    _shape("natural number", 0.5, "n is the usual symbol for one", r" § (?![(\[]|\\cdot|\\in)", "n", False),
)  # fmt: skip
_LISTED = frozenset(symbol for shape in _SHAPES for symbol in shape.symbols)


@lru_cache(maxsize=256)
def spaced(tokens: Sequence[str]) -> str:
    return f" {' '.join(tokens)} "


@cache
def _possible(symbol: str, indexed: str, in_physics: bool, has_sets: bool) -> list[RolePattern]:
    shapes = (shape for shape in _SHAPES if has_sets or "mathbb" not in shape.pattern.pattern)
    shapes = (shape for shape in shapes if shape.in_physics in (None, in_physics))
    return [shape for shape in shapes if not shape.symbols or not shape.symbols.isdisjoint((symbol, indexed))]


def read_shape(
    symbol: str, formula: Formula, subjects: tuple[str, ...], is_near: Callable[[str], bool]
) -> RolePattern | None:
    """`is_near` says whether the text beside the formula uses a word."""
    indexed = f"{letter_of(symbol)}_" if "_" in symbol else ""
    in_physics = bool(subjects) and subjects[0] in GROUPS["all-physics"]
    tokens = spaced(formula.tokens)
    key = symbol if symbol in _LISTED else "", indexed if indexed in _LISTED else ""
    if not (shapes := _possible(*key, in_physics, "mathbb" in tokens)):
        return None
    tokens = tokens.replace(f" {symbol} ", " § ")
    if len(symbol) == 1:
        tokens = tokens.replace(f"_{symbol} ", "_§ ")
    for shape in shapes:
        if (not shape.needs or is_near(shape.needs)) and shape.pattern.search(tokens):
            return shape
    return None
