"""Makes math-core's markup fit for Chromium, and for pages that allow no inline styles.

`web/static/maths.css` has the classes.
"""

import re
from functools import lru_cache

import nh3

from mathkb.formula.mathml.text import DIAGRAM

_CLASSES = {
    "border-left": "rule-left",
    "border-right": "rule-right",
    "border-top": "rule-above",
    "padding-left:0.": "space-left",
    "padding-right:0.": "space-right",
    "padding-left:1em": "condition",
    "padding-left:0;": "flush-left",
    "padding-right:0;": "flush-right",
    "padding-top:0;": "compact",
}
_CLEANER = nh3.Cleaner(
    tags=set(
        "mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover mpadded mphantom "  # noqa: SIM905
        "menclose merror mtable mtr mtd mmultiscripts mprescripts math".split()
    ),
    attributes={
        "*": set(
            "class displaystyle scriptlevel mathvariant stretchy symmetric form accent accentunder largeop "  # noqa: SIM905
            "movablelimits linethickness lspace rspace minsize maxsize columnalign notation".split()
        ),
        "mspace": {"width"},
        "mpadded": {"width", "height", "depth"},
    },
)
_STYLED_TAG = re.compile(r'<(\w+[^<>]*?) style="([^"<>]*)"')
_BACKSPACES = re.compile(r'(?:<mspace style="margin-left:[^<>]*>)+(?=(<m[io][^<>]*>[/∕]<)?)')
_PRIME = re.compile(r"<mo(?=[^<>]*>[′″‴⁗]<)")
# Chromium lowers a bracket of a given size that has a script, unless it is in a row of its own.
_SIZED_BASE = re.compile(r"(<msu\w+>)(<mo [^<>]*minsize[^<>]*>[^<]*</mo>)")
_ROUNDHAND = re.compile("<mi(?=>[^<]*\ufe01)")  # \mathscr, which is not \mathcal
_REPLACEMENTS = {
    '<merror class="math-core-unknown-cmd"><mtext>': '<merror><mtext class="tex">',
    '<mtext><span style="font-variant-caps: small-caps">': '<mtext class="small-caps"><span>',
    # Chromium draws these combining marks beside their letter, or not at all.
    ">\u0332</mo></mover>": ">‾</mo></mover>",
    ">\u0332</mo></munder>": ">_</mo></munder>",
    ">\u20db</mo>": ">...</mo>",
    ">\u20dc</mo>": ">....</mo>",
    '<mo stretchy="false">\u20d7</mo>': '<mo stretchy="false" class="vector">→</mo>',
    f"<mtext>{DIAGRAM}": f'<mtext class="diagram">{DIAGRAM}',
}


def clean(markup: str) -> str:
    """The inside of a `<math>` element, with only MathML's elements and no links, styles or scripts."""
    for old, new in _REPLACEMENTS.items():
        markup = markup.replace(old, new)
    markup = _ROUNDHAND.sub('<mi class="roundhand"', _PRIME.sub('<mo class="prime"', markup))
    markup = _SIZED_BASE.sub(r"\1<mrow>\2</mrow>", markup)
    if "style=" in markup:
        # Backspaces strike a slash through a letter. Any others would now, with the lines joined, hide symbols.
        markup = _BACKSPACES.sub(lambda found: f'<mspace class="{"overprint" if found[1] else "tight"}"/>', markup)
        markup = _STYLED_TAG.sub(lambda found: f"<{found[1]}{_attributes(found[2])}", markup)
    return _CLEANER.clean(markup).removeprefix("<math>").removesuffix("</math>")


@lru_cache(maxsize=1 << 8)
def _attributes(style: str) -> str:
    """The attributes that stand for an inline style."""
    style = style.replace(" ", "")
    classes = " ".join(name for declaration, name in _CLASSES.items() if declaration in style)
    side = re.search(r"text-align:(left|right)", style)
    return (f' class="{classes}"' if classes else "") + (f' columnalign="{side[1]}"' if side else "")
