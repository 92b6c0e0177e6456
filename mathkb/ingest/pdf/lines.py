"""What is kept of each row once its page is read."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from mathkb.ingest.pdf.prose import Piece
from mathkb.ingest.pdf.style import Column

Role = Literal[
    "text", "display", "caption", "table", "footnote", "heading", "reference", "front", "abstract", "ignored"
]


class Line(Struct, gc=False):
    page: int  # from 1
    column: Column
    x0: float
    x1: float
    y: float
    bottom: float
    top: float
    size: float
    family: str  # of most of its words
    style: str  # likewise
    words: int
    word_share: float  # of its glyphs' width, what is in words
    has_math: bool
    gaps: int  # how many spaces are as wide as those between columns
    role: Role = "text"
    pieces: list[Piece] = []
    cells: list[Piece] = []  # the same with its wide spaces marked, in a table or under the title
    text: str = ""  # the pieces, with formulas between dollar signs and without marks
    tex: str = ""  # of a display
    number: str | None = None
    continues: bool = False  # it belongs with the line before, as a further line of a caption or of one equation does
    ends_proof: bool = False
    is_under_rule: bool = False

    @property
    def indent(self) -> float:
        return self.x0 - self.column.x0

    @property
    def slack(self) -> float:
        """The room that it leaves on the right."""
        return self.column.x1 - self.x1

    @property
    def is_centred(self) -> bool:
        return min(self.indent, self.slack) > 0.4 * self.size and abs(self.indent - self.slack) < self.size

    def distance_below(self, above: "Line | None") -> float | None:
        """From the baseline of a line that stands over it on the page. None for any other."""
        if above is None or above.page != self.page or above.y <= self.y:
            return None
        return above.y - self.y if above.column.x0 < self.column.x1 and self.column.x0 < above.column.x1 else None

    def space_below(self, above: "Line | None", leading: float) -> float | None:
        """The space that was added between two lines, in points, allowing for tall formulas."""
        distance = self.distance_below(above)
        if distance is None or above is None:
            return None
        return min(distance - leading, above.bottom - self.top - 0.15 * self.size)


def plain_text(pieces: Sequence[Piece]) -> str:
    shown = (piece.text if piece.kind == "text" else f"${piece.text}$" for piece in pieces if piece.kind != "mark")
    return "".join(shown).strip()


def without_lead(pieces: Sequence[Piece], length: int) -> list[Piece]:
    """Without the first characters of their plain text."""
    rest = list(pieces)
    while rest and length > 0:
        first = rest.pop(0)
        if first.kind == "text" and len(first.text) > length:
            rest.insert(0, Piece("text", first.text[length:], first.style))
        length -= len(plain_text([first]) if first.kind != "text" else first.text)
    return rest
