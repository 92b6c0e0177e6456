"""Makes math-core's markup fit for a page that allows no inline styles. `web/static/maths.css` has the classes."""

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
_ROUNDHAND = re.compile("<mi(?=>[^<]*\ufe01)")  # \mathscr, which is not \mathcal
_REPLACEMENTS = {
    '<merror class="math-core-unknown-cmd"><mtext>': '<merror><mtext class="tex">',
    '<mtext><span style="font-variant-caps: small-caps">': '<mtext class="small-caps"><span>',
    # Chromium stretches these only when told to, and a tilde only in its combining form.
    '<mo stretchy="true">~</mo>': '<mo stretchy="true">\u0303</mo>',
    "<munderover><mo>": '<munderover><mo stretchy="true">',
    "<mo>→</mo></mover>": '<mo stretchy="true">→</mo></mover>',
    "<mo minsize=": '<mo symmetric="true" minsize=',
    f"<mtext>{DIAGRAM}": f'<mtext class="diagram">{DIAGRAM}',
}


def clean(markup: str) -> str:
    """The inside of a `<math>` element, with only MathML's elements and no links, styles or scripts."""
    for old, new in _REPLACEMENTS.items():
        markup = markup.replace(old, new)
    markup = _ROUNDHAND.sub('<mi class="roundhand"', _PRIME.sub('<mo class="prime"', markup))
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
