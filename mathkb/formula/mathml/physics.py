"""The physics package, whose commands arXiv's HTML pages keep as they are, under their long names."""

import re

from mathkb.formula.mathml.commands import pairs
from mathkb.formula.mathml.scanner import Scanner

_DIFFERENTIALS = pairs(r"dd,differential=\mathrm{d} variation=\delta")
_DERIVATIVES = pairs(
    r"dv,derivative=\mathrm{d} pdv,pderivative,partialderivative=\partial fdv,functionalderivative=\delta"
)
# The fences, and how many arguments stand between them, with commas.
_FENCED = {
    **dict.fromkeys((r"\abs", r"\absolutevalue", r"\vqty"), ("|", "|", 1)),
    **dict.fromkeys((r"\comm", r"\commutator"), ("[", "]", 2)),
    **dict.fromkeys((r"\acomm", r"\anticommutator", r"\poissonbracket"), (r"\{", r"\}", 2)),
    **dict.fromkeys((r"\eval", r"\evaluated"), (".", "|", 1)),
    r"\norm": (r"\|", r"\|", 1),
    r"\pqty": ("(", ")", 1),
    r"\bqty": ("[", "]", 1),
    r"\Bqty": (r"\{", r"\}", 1),
    r"\quantity": (r"\{", r"\}", 1),
}
_BRAKETS = pairs(
    "braket,Braket,innerproduct=inner ketbra,dyad,outerproduct=outer expval,expectationvalue=mean "
    "mel,matrixel,matrixelement=element"
)
_BRACKET = re.compile(r"\s*(?:[(\[|]|\\[bB]ig)")
_BAR = re.compile(r"\||\\vert|\\mid")

PHYSICS = frozenset((*_DIFFERENTIALS, *_DERIVATIVES, *_FENCED, *_BRAKETS))


def expand_physics(command: str, scanner: Scanner) -> str:
    """Plain TeX for one of these commands and its arguments."""
    scanner.accept("*")
    if command in _DIFFERENTIALS:
        order = scanner.option()
        return _DIFFERENTIALS[command] + (f"^{{{order}}}" if order else "")
    if command in _DERIVATIVES:
        return _derivative(_DERIVATIVES[command], scanner)
    if command in _BRAKETS:
        return _braket(_BRAKETS[command], scanner)
    if scanner.sees(_BRACKET) and command in (r"\quantity", r"\evaluated", r"\eval"):
        return ""  # the brackets that follow are printed
    opener, closer, count = _FENCED[command]
    return rf"\left{opener}{','.join(scanner.argument() for _ in range(count))}\right{closer}"


def _further_argument(scanner: Scanner) -> str | None:
    return scanner.until("}") if scanner.accept("{") else None


def _derivative(sign: str, scanner: Scanner) -> str:
    order = scanner.option()
    power = f"^{{{order}}}" if order else ""
    first, second = scanner.argument(), _further_argument(scanner)
    if second is None:
        return rf"\frac{{{sign}{power}}}{{{sign}{{{first}}}{power}}}"
    if sign == r"\partial" and (third := _further_argument(scanner)) is not None:
        return rf"\frac{{{sign}^2{{{first}}}}}{{{sign}{{{second}}}{sign}{{{third}}}}}"
    return rf"\frac{{{sign}{power}{{{first}}}}}{{{sign}{{{second}}}{power}}}"


def _braket(kind: str, scanner: Scanner) -> str:
    """Dirac's brackets. The braket package has one argument, which holds the bars."""
    first = scanner.argument()
    second = None if _BAR.search(first) and kind == "inner" else _further_argument(scanner)
    if kind == "outer":
        return rf"|{first}\rangle\langle {first if second is None else second}|"
    if kind == "element":
        inside = f"{first}|{second or ''}|{scanner.argument()}"
    elif second is None:
        inside = first
    else:
        inside = f"{first}|{second}" if kind == "inner" else f"{second}|{first}|{second}"
    return rf"\left\langle {inside}\right\rangle"
