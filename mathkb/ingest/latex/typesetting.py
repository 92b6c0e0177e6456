"""Commands whose arguments have a syntax of their own: lengths, fonts, and some packages' numbers and options."""

import re
from functools import partial

from mathkb.ingest.latex.definitions import command_name, define
from mathkb.ingest.latex.expander import Expander, HandlerTable, Primitive
from mathkb.ingest.latex.macros import Macro, Parameter
from mathkb.ingest.latex.tokens import tokenize

PRIMITIVES: HandlerTable[Primitive] = HandlerTable()

# The standard alphabet that is nearest to a font, by the font's family, series and shape.
_ALPHABETS = {
    r"\mathbb": r"msb|bbold|bbm|dsrom|AMSb",
    r"\mathfrak": r"euf",
    r"\mathcal": r"[pq]zc|cmsy|rsfs|eus|cal",
    r"\boldsymbol": r" bx? it|cmmib",
    r"\mathsf": r"cmss|phv",
    r"\mathbf": r" bx? ",
    r"\mathit": r" it$",
}
_FONT_FILE = re.compile(r" *=? *[\w-]+ *(?:at *[\d.]+ *(?:true)? *pt|scaled *\d*)? ?")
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


def _math_alphabet(tex: Expander, arguments: int) -> None:
    name, font = command_name(tex), " ".join(tex.string() for _ in range(arguments))
    if name not in (*_ALPHABETS, r"\mathrm", r"\mathscr"):
        define(tex, name, _nearest_alphabet(font) or r"\mathrm")


PRIMITIVES[r"\DeclareMathAlphabet"] = partial(_math_alphabet, arguments=4)
PRIMITIVES[r"\DeclareSymbolFontAlphabet"] = partial(_math_alphabet, arguments=1)


@PRIMITIVES.on(r"\font")
def _load_font(tex: Expander) -> None:
    """A font of special letters is nearly always chosen for one letter, as in `\\hbox{\\bb R}`."""
    name, alphabet = tex.token(), _nearest_alphabet(tex.match(_FONT_FILE))
    if tex.accept(r"\magstep"):
        tex.token()
    special = Macro([r"\ensuremath", "{", alphabet, "{", "#1", "}", "}"], (Parameter(),))
    define(tex, name, special if alphabet in (r"\mathbb", r"\mathfrak", r"\mathcal") else Macro([]))


def _nearest_alphabet(font: str) -> str:
    return next((alphabet for alphabet, names in _ALPHABETS.items() if re.search(names, font)), "")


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
