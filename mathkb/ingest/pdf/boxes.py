"""What a page is made of: glyphs, words and rules, each in a box. Lengths are in points, and y grows upwards."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

# Kinds of box.
LETTER, DIGIT, ORDINARY, PUNCTUATION = "letter", "digit", "ordinary", "punctuation"
RELATION, BINARY, OPERATOR = "relation", "binary", "large operator"
OPEN, CLOSE, BAR, PIECE = "opening bracket", "closing bracket", "vertical bar", "piece of a tall bracket"
ACCENT, RADICAL, RULE, BRACE = "accent", "radical sign", "rule", "horizontal brace"
FRACTION, GROUP = "fraction or matrix", "other structure"

# Styles of letter.
ROMAN, ITALIC, BOLD, BOLD_ITALIC, SMALL_CAPS = "roman", "italic", "bold", "bold italic", "small capitals"
SANS, TYPEWRITER, SCRIPT, RALPH_SMITH = "sans serif", "typewriter", "calligraphic", "formal script"
BLACKBOARD, FRAKTUR, BOLD_SCRIPT = "blackboard", "fraktur", "bold calligraphic"

AXIS = 0.25  # the height of a fraction bar over the baseline, in ems
SCRIPT_RATIO = 0.87  # a glyph smaller than this share of another may be its script
UNKNOWN = r"\text{[?]}"
PICTURE = r"\text{[picture]}"


class Glyph(Struct, frozen=True, gc=False):
    """What one code of one font means."""

    text: str  # as prose
    tex: str
    kind: str
    style: str = ROMAN
    is_math: bool = False  # whether it can stand nowhere but in a formula
    family: str = ""  # its font's name, without the design size


class PageBox(Struct, gc=False):
    """A glyph, a run of letters or digits, a rule, or a structure of other boxes."""

    text: str
    kind: str
    x0: float
    x1: float
    bottom: float
    top: float
    y: float  # the baseline; for a box that is centred on the axis, the baseline that its centre implies
    size: float
    order: int  # its place among the page's drawing commands
    glyph: Glyph
    is_centred: bool = False
    parts: Sequence[Sequence["PageBox"]] = ()  # of a structure, whose `text` is TeX with a `%s` for each

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def middle(self) -> float:
        return (self.bottom + self.top) / 2

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.top - self.bottom


MADE = Glyph("", "", GROUP, is_math=True)
LINE = Glyph("", "", RULE)
by_left = attrgetter("x0")
by_order = attrgetter("order")


def enclosing(
    boxes: Sequence[PageBox],
    text: str,
    kind: str,
    like: PageBox,
    parts: Sequence[Sequence[PageBox]] = (),
    glyph: Glyph = MADE,
) -> PageBox:
    """One box around several, on the baseline and of the size of `like`."""
    x0, x1 = min(box.x0 for box in boxes), max(box.x1 for box in boxes)
    bottom, top = min(box.bottom for box in boxes), max(box.top for box in boxes)
    return PageBox(text, kind, x0, x1, bottom, top, like.y, like.size, like.order, glyph, like.is_centred, parts)


def symbol_box(boxes: Sequence[PageBox], tex: str, kind: str, like: PageBox) -> PageBox:
    """One symbol that was drawn with several glyphs."""
    return enclosing(boxes, like.text, kind, like, glyph=Glyph(like.text, tex, kind, is_math=True))


def centred(box: PageBox) -> PageBox:
    box.y, box.is_centred = box.middle - AXIS * box.size, True
    return box


def without(boxes: Sequence[PageBox], taken: Sequence[PageBox]) -> list[PageBox]:
    gone = set(map(id, taken))
    return [box for box in boxes if id(box) not in gone]
