"""What is lifted out of Markdown before it is parsed. A placeholder stands for each piece in the text."""

import re
from typing import Literal

from msgspec import Struct

PLACEHOLDER = re.compile("\ue010(\\d+)\ue011")


class Maths(Struct):
    tex: str
    form: Literal["inline", "display", "environment", "definition"]
    number: str | None = None  # printed beside it
    labels: list[str] = []  # these give it an automatic number
    anchors: list[str] = []  # these only name it
    is_unnumbered: bool = False

    @property
    def is_display(self) -> bool:
        return self.form in ("display", "environment")


class Verbatim(Struct):
    """Text that no later step may take for markup, such as a code span."""

    text: str


class MarkdownLink(Struct):
    target: str
    text: str = ""  # `%s` stands for the target's number; with no text, a statement prints as "Theorem 2"
    to_equation: bool = False


class CitedKey(Struct):
    key: str
    before: str = ""
    locator: str = ""


class Keys(Struct):
    """`[@a, p. 3; @b]` or `\\cite{a,b}`. Only the whole file shows whether a key names a work or a label."""

    keys: list[CitedKey]
    form: Literal["bracketed", "in_text", "number_only"] = "bracketed"


class Anchor(Struct):
    """A name for the display or statement that stands beside it."""

    name: str
    side: Literal["before", "after", "either", "around"]  # where that stands


class StatementStart(Struct):
    kind: str  # the printed word
    number: str | None = None
    name: str | None = None  # may hold placeholders
    labels: list[str] = []
    counter: str | None = None  # the counter that numbers it, if no number is printed
    by_chapter: bool = False


class ProofStart(Struct):
    heading: str = ""  # may hold placeholders


class Marker(Struct):
    kind: Literal["end_statement", "begin_group", "end_group", "chapter", "appendices", "page", "warning"]
    text: str = ""  # a group's label, a page's number, or the warning


Piece = Maths | Verbatim | MarkdownLink | Keys | Anchor | StatementStart | ProofStart | Marker


class Pieces(list[Piece]):
    """The pieces of one file, in reading order."""

    def hold(self, piece: Piece) -> str:
        """Add a piece, and return its placeholder."""
        self.append(piece)
        return f"\ue010{len(self) - 1}\ue011"

    def warn(self, message: str) -> str:
        return self.hold(Marker("warning", message))

    def split(self, text: str) -> list[str | Piece]:
        return [self[int(part)] if at % 2 else part for at, part in enumerate(PLACEHOLDER.split(text))]
