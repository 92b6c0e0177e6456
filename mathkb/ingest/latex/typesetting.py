"""Commands whose arguments have a syntax of their own: lengths and spaces, siunitx's numbers and mathtools' options."""

import re

from mathkb.ingest.latex.expander import Expander, Primitive, Table
from mathkb.ingest.latex.tokens import tokenize

PRIMITIVES: Table[Primitive] = Table()

_CODE = re.compile(r'\d* *=? *(?:"[\dA-F]+|\d+)? ?')
_DIMENSION = re.compile(
    r"[ =]*(?:to *)?[-+ ]*[\d.,]* *(?:true *)?(?:pt|em|ex|cm|mm|in|mu|bp|pc|sp)?"
    r"(?: ?(?:plus|minus) *-?[\d.]+ *[a-z]+)*"
)


@PRIMITIVES.on(
    r"""\kern \mkern \raise \lower \vskip \penalty \arraycolsep \tabcolsep \jot \baselineskip \parindent \parskip
    \medmuskip \thinmuskip \thickmuskip \abovedisplayskip \belowdisplayskip \nulldelimiterspace \spacefactor
    \tolerance \doublerulesep \arrayrulewidth"""
)
def _skip_dimension(tex: Expander) -> None:
    tex.match(_DIMENSION)


@PRIMITIVES.on(r"\catcode \lccode \uccode \mathcode \sfcode")
def _skip_code(tex: Expander) -> None:
    if tex.accept("`"):
        tex.token()
    tex.match(_CODE)
    tex.accept(r"\active")


@PRIMITIVES.on(r"\rule")
def _rule(tex: Expander) -> None:
    """A small square is the sign that ends a proof."""
    tex.optional()
    width, height = "".join(tex.argument()), "".join(tex.argument())
    if width == height and not tex.in_math and width.strip("0. ptemxc"):
        tex.push(["∎"])


@PRIMITIVES.on(r"\hskip \mskip")
def _skip(tex: Expander) -> None:
    tex.push([] if "-" in tex.match(_DIMENSION) else [r"\quad"])


@PRIMITIVES.on(r"\hspace \mspace")
def _space(tex: Expander) -> None:
    tex.accept("*")
    tex.push([] if "-" in "".join(tex.argument()) else [r"\quad"])


@PRIMITIVES.on(r"\xspace")
def _space_unless_punctuation(tex: Expander) -> None:
    if not tex.in_math and tex.stack[-1][0] not in ",.'/?;:!~-){}":
        tex.push([" "])


@PRIMITIVES.on(r"\@scientific")
def _scientific(tex: Expander) -> None:
    """siunitx's `1.5e-3` and `2+-1`."""
    number = re.sub(r"(?<=[\d.)]) *[eE] *([-+]?\d+)", r"\\times10^{\1}", tex.string())
    tex.push(tokenize(re.sub(r"^[eE]([-+]?\d+)", r"10^{\1}", number).replace("+-", r"\pm ")))


@PRIMITIVES.on(r"\@mathtoolsset")
def _mathtools_options(tex: Expander) -> None:
    if option := re.search(r"showonlyrefs *(= *false)?", tex.string()):
        tex.push(tokenize(r"\def\@onlyreferenced{}" if option[1] is None else r"\let\@onlyreferenced\relax"))
