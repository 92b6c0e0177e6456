"""What reading a source records, in order. It is written out only at the end, when every label is known."""

from typing import Literal

from msgspec import Struct

from mathkb.ingest.building.displays import Row
from mathkb.model import ParagraphKind

LABEL_FENCE = "\0"  # stands on both sides of a label that a formula or a number refers to
ITALIC, BOLD = "@italic", "@bold"

# A reference prints as `2`, `(2)`, either of those, `eq. (2)`, `Eq. (2)`, `Equation (2)`, `eq.`, or a title.
RefStyle = Literal["number", "bracketed", "label", "named", "Named", "auto", "kind", "title"]
# natbib's \cite, \citep, \citet, \citealp, \citealt, \citeauthor, \citeyear, \citeyearpar, \citenum and \citetalias.
CiteForm = Literal["plain", "p", "t", "alp", "alt", "author", "year", "yearpar", "num", "talias", "palias"]


class Math(Struct, frozen=True, gc=False):
    latex: str


class Ref(Struct, frozen=True, gc=False):
    labels: tuple[str, ...]
    style: RefStyle = "number"
    is_range: bool = False


class Hyperlink(Struct, frozen=True):
    """Words of the author's own that link to a label."""

    label: str
    events: "list[Event]"


class Cite(Struct, frozen=True):
    keys: tuple[str, ...]
    form: CiteForm = "plain"
    before: "list[Event] | None" = None
    after: "list[Event] | None" = None
    list_index: int = 0  # of the next list, in which it is looked up first


class EventSpan(Struct, frozen=True, gc=False):
    """The start of a run of text: ITALIC, BOLD, or a field of a bibliography's entry."""

    name: str


class SpanEnd(Struct, frozen=True, gc=False):
    """The end of the innermost span."""


class Break(Struct, frozen=True):
    """A new paragraph."""

    kind: ParagraphKind
    heading: "list[Event] | None" = None


class Heading(Struct, frozen=True):
    title: "list[Event]"
    level: int
    number: str | None


class BlockStart(Struct, frozen=True):
    """The start of a statement or, with no anchor, of a proof."""

    title: "list[Event]"
    anchor: str | None = None
    number: str | None = None
    note: "list[Event] | None" = None  # a statement's bracketed name
    proves: str | None = None  # the label of the statement, where a package says which it is


class BlockEnd(Struct, frozen=True, gc=False):
    """The end of the innermost statement or proof."""


class BlockLabel(Struct, frozen=True, gc=False):
    """A label of the open statement or proof, or of an item in it."""

    name: str
    is_part: bool = False


class Footnote(Struct, frozen=True):
    events: "list[Event]"


class Subequations(Struct):
    anchor: str
    number: str
    labels: list[str] = []


class Display(Struct, frozen=True):
    rows: list[Row]
    group: str | None
    parent: Subequations | None


class Skipped(Struct, frozen=True):
    message: str
    is_located: bool = True


class LabelTarget(Struct, frozen=True):
    """What a `\\label` names."""

    kind: str  # the counter's name, or that of the theorem's environment
    number: str
    on_display: bool = False
    block: BlockStart | None = None  # the statement that it names
    title: "list[Event] | None" = None  # of the section that it names


class BibItem(Struct):
    """An entry of the bibliography, as it was read."""

    key: str
    number: int
    label: "list[Event] | None"
    events: "list[Event]" = []
    list_index: int = 0  # where a paper has several lists


Prose = str | Math | Ref | Hyperlink | Cite | EventSpan | SpanEnd
Event = Prose | Break | Heading | BlockStart | BlockEnd | BlockLabel | Footnote | Display | Skipped


def words(events: list[Event]) -> str:
    """The events' text, without formulas and references."""
    return "".join([event for event in events if isinstance(event, str)])
