"""Where paragraphs begin, and how their lines join."""

import re
from collections.abc import Iterable, Sequence

from mathkb.formula.mathml_characters import concatenate
from mathkb.ingest.pdf.displays import ITEM
from mathkb.ingest.pdf.lines import Line
from mathkb.ingest.pdf.prose import Piece
from mathkb.ingest.pdf.style import Style

_ENDS_SENTENCE = re.compile(r"[.!?:][)”’$]*$")
_BREAKS_FORMULA = re.compile(
    r"(?:[-+=<>,(/]|\\(?:[lg]eq\w*|in|to|times|approx|sim\w*|equiv|otimes|cdot|pm|su[bp]set\w*|c[au]p"
    r"|neq|ll|gg|propto|mapsto|oplus|circ|wedge|mid|cong|\w*arrow|lesssim|gtrsim))$"
)
_KEEP_HYPHEN = frozenset(
    [
        "self",
        "well",
        "non",
        "quasi",
        "half",
        "two",
        "three",
        "four",
        "one",
        "ill",
        "cross",
        "long",
        "short",
        "high",
        "low",
        "so",
    ]
)


def opens_paragraph(line: Line, above: Line | None, below: Line | None, style: Style) -> bool:
    if above is None or above.ends_proof or above.role not in (line.role, "display"):
        return True
    em = line.size
    space = line.space_below(above, style.leading)
    if above.role == "display":
        is_indented = line.indent > 0.6 * em and not (
            below and below.role == "text" and abs(below.indent - line.indent) < 1
        )
        has_lead = line.pieces[0].is_emphasised and line.pieces[0].style != line.style
        return not line.text[:1].islower() and (
            is_indented
            or has_lead
            or bool(ITEM.match(line.text))
            or (above.tex.endswith(".") and (space or 0) > 1.3 * em)
        )
    has_ended = bool(_ENDS_SENTENCE.search(above.text))
    is_short = (
        above.slack > (1 if style.is_justified else 8) * em
        and above.x1 < line.x1 - line.column.x0 + above.column.x0 - em
    )
    if ITEM.match(line.text) and (is_short or has_ended or (space or 0) > 0.15 * em):
        return True
    if space is not None and space > (0.22 if has_ended or is_short else 0.9) * em and not line.text[:1].islower():
        return True
    is_indented = line.indent > above.indent + 0.6 * em and not ITEM.match(above.text)
    return has_ended and (is_short or is_indented) and not line.text[:1].islower()


class LineJoiner:
    """Joins lines. Whether a hyphen at the end of one is part of the word is told by the rest of the paper."""

    def __init__(self, lines: Iterable[Line]) -> None:
        text = "\n".join(line.text for line in lines).lower()
        self._words = set(re.findall(r"[^\W\d]+(?![^\W\d]|-\n)", re.sub(r"-\n\w+", "-\n", text)))
        self._compounds = set(re.findall(r"\b(?=([^\W\d]+-[^\W\d]+))", text))

    def _keeps_hyphen(self, before: str, after: str) -> bool:
        left, right = re.search(r"[^\W\d]*$", before[-40:-1]), re.match(r"[^\W\d]*", after)
        assert left and right
        first, second = left[0].lower(), right[0].lower()
        if (
            len(first) < 2
            or not second
            or (after[0].isupper() and not left[0].isupper())
            or f"{first}-{second}" in self._compounds
        ):
            return True
        if first + second in self._words:
            return False
        return first in _KEEP_HYPHEN or (
            len(first) > 3 < len(second) and first in self._words and second in self._words
        )

    def extend(self, pieces: list[Piece], more: Sequence[Piece]) -> None:
        """Add a line to a paragraph."""
        if pieces and more:
            last, first = pieces[-1], more[0]
            if last.kind == "math" == first.kind and _BREAKS_FORMULA.search(last.text[-20:]):
                pieces[-1] = Piece("math", concatenate(last.text, first.text))
                more = more[1:]
            elif last.kind == "text" and last.text.endswith(("-", "‐", "\u00ad")) and not last.text.endswith(" -"):
                if first.kind == "text" and not self._keeps_hyphen(last.text, first.text):
                    pieces[-1] = Piece("text", last.text[:-1], last.style)
            elif last.kind != "text":
                pieces.append(Piece("text", " "))
            elif not re.search(r"\S[–—]$|(?:https?:|doi\.org|\b10\.\d{4})\S*[/._]$", last.text[-80:]):
                pieces[-1] = Piece("text", last.text + " ", last.style)
        for piece in more:
            if pieces and piece.kind == "text" == pieces[-1].kind and piece.style == pieces[-1].style:
                pieces[-1] = Piece("text", pieces[-1].text + piece.text, piece.style)
            else:
                pieces.append(piece)
