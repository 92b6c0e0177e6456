"""Lines with their roles → the builder: paragraphs joined across columns, floats and pages, with hyphens mended."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.building.displays import Row, join_lines
from mathkb.ingest.pdf.bibliography import label_of, without_label
from mathkb.ingest.pdf.boxes import ITALIC
from mathkb.ingest.pdf.displays import ITEM
from mathkb.ingest.pdf.floats import CAPTION
from mathkb.ingest.pdf.front import ABSTRACT
from mathkb.ingest.pdf.headings import number_and_title, run_in_heading
from mathkb.ingest.pdf.lines import Line, plain_text, without_lead
from mathkb.ingest.pdf.paragraphs import LineJoiner, opens_paragraph
from mathkb.ingest.pdf.prose import Piece
from mathkb.ingest.pdf.style import Style
from mathkb.model import ParagraphKind

_ASIDES: dict[str, ParagraphKind] = {"caption": "caption", "footnote": "footnote", "table": "table"}
_LONGEST_CITED_RANGE = 40


class ArticleWriter:
    def __init__(self, lines: Sequence[Line], style: Style, builder: ArticleBuilder) -> None:
        self._lines = lines
        self._style = style
        self._builder = builder
        self._joiner = LineJoiner(lines)
        self._pieces: list[Piece] = []  # of the open paragraph, not yet written
        self._asides: list[list[Line]] = []  # floats and footnotes that wait for the end of the paragraph
        self._entries = 0
        self._notes = {(line.page, label_of(line)) for line in lines if line.role == "footnote"}
        self._labels = {label_of(line) for line in lines if line.role == "reference" and not line.continues}
        cited = (
            line
            for line in lines
            if line.role == "text"
            for piece in line.pieces
            if piece.kind == "mark" and self._keys(piece, line.page, True)
        )
        self._cites_by_marks = sum(1 for _ in cited) > len(self._labels) // 4
        numbers = [
            number_and_title(line.text)[0] or "" for line in lines if line.role == "heading" and not line.continues
        ]
        self._has_roman_numbers = "II" in numbers
        self._top_size = Counter(
            round(line.size)
            for line in lines
            if line.role == "heading" and number_and_title(line.text)[0] in ("1", "2", "I", "II")
        )

    def write(self) -> None:
        above: Line | None = None
        groups = _groups(self._lines)
        at = 0
        while at < len(groups):
            group, line = groups[at], groups[at][0]
            at += 1
            if line.role in _ASIDES:
                self._asides.append(group)
                continue
            if line.role == "heading":
                self._end_paragraph()
                self._section(self._text(group), line)
            elif line.role == "reference":
                self._entry(group)
            elif line.role == "display":
                rows = [group]
                while at < len(groups) and (following := groups[at][0]).role in ("display", *_ASIDES):
                    if following.role == "display" and _ends_display(rows[-1], following):
                        break
                    (rows if following.role == "display" else self._asides).append(groups[at])
                    at += 1
                self._display(rows)
                group = rows[-1]
            else:
                self._prose(line, above, groups[at][0] if at < len(groups) else None)
            above = group[-1]
            if any(line.ends_proof for line in group):
                self._flush()
                self._builder.end_of_proof_sign()
        self._end_paragraph()

    def _section(self, text: str, line: Line) -> None:
        number, title = number_and_title(text)
        if number is None:
            level = 1 + any(round(line.size) < size for size in self._top_size)
        elif self._has_roman_numbers and not text.lower().startswith("appendix"):
            level = 1 if re.fullmatch("[IVX]+", number) else 3 if number.isdigit() else 2
        else:
            level = len(re.findall(r"\d+|[A-Z]+", number))
        self._builder.page = line.page
        self._builder.section(title, level, number)

    def _prose(self, line: Line, above: Line | None, below: Line | None) -> None:
        pieces = self._resolved(line)
        if opens_paragraph(line, above, below, self._style):
            self._end_paragraph()
            if line.role == "text" and (found := run_in_heading(line)):
                self._section(found[0], line)
                pieces = [piece for piece in found[1] if piece.kind != "mark"]
            item = ITEM.match(line.text) if line.role == "text" else None
            lead = (
                ABSTRACT.match(line.text)
                if line.role == "abstract"
                else item
                if item and not item[0][0].isalnum() and item[0][0] != "("
                else None
            )
            pieces = without_lead(pieces, lead.end()) if lead else pieces
            self._builder.page = line.page
            self._builder.paragraph("abstract" if line.role == "abstract" else "item" if item else "text")
        self._joiner.extend(self._pieces, pieces)

    def _keys(self, mark: Piece, page: int, cites_by_marks: bool) -> list[str]:
        """The entries that a raised mark cites."""
        if not cites_by_marks or (page, mark.text) in self._notes:
            return []
        keys: list[str] = []
        for first, last in re.findall(r"(\d{1,4})(?:[–−-](\d{1,4}))?", mark.text):
            keys += map(str, range(int(first), min(int(last or first), int(first) + _LONGEST_CITED_RANGE) + 1))
        return keys if self._labels.issuperset(keys) else []

    def _resolved(self, line: Line) -> list[Piece]:
        """Without the marks of footnotes, and with each mark that cites as its keys."""
        pieces = []
        for piece in (line.role == "table" and line.cells) or line.pieces:
            if piece.kind != "mark":
                pieces.append(piece)
            elif keys := self._keys(piece, line.page, self._cites_by_marks and line.role != "footnote"):
                pieces.append(Piece("mark", ",".join(keys)))
        return pieces

    def _joined(self, lines: Iterable[Line]) -> list[Piece]:
        pieces: list[Piece] = []
        for line in lines:
            self._joiner.extend(pieces, self._resolved(line))
        return pieces

    def _text(self, lines: Iterable[Line]) -> str:
        return plain_text(self._joined(lines))

    def _flush(self) -> None:
        """Write the prose that has been gathered."""
        builder, pieces = self._builder, self._pieces
        self._pieces = []
        for piece in pieces:
            if piece.kind == "math":
                builder.math(piece.text)
            elif piece.kind == "mark":
                builder.text(" ")
                builder.citation(f"[{piece.text}]", piece.text.split(","))
            elif piece.is_emphasised:
                builder.begin_emphasis()
                builder.text(piece.text)
                builder.end_emphasis()
            else:
                builder.text(piece.text)

    def _end_paragraph(self) -> None:
        self._flush()
        asides, self._asides = self._asides, []
        for group in asides:
            self._builder.page = group[0].page
            self._builder.paragraph(_ASIDES[group[0].role])
            label = CAPTION.match(group[0].text) if group[0].role == "caption" else None
            self._pieces = without_lead(self._joined(group), label.end() if label else 0)
            self._flush()
        if asides:
            self._builder.paragraph()

    def _display(self, groups: Sequence[Sequence[Line]]) -> None:
        self._flush()
        self._builder.page = groups[0][0].page
        self._builder.display(Row(join_lines(line.tex for line in group), number=group[0].number) for group in groups)

    def _entry(self, lines: Sequence[Line]) -> None:
        self._entries += 1
        label = label_of(lines[0]) if None not in self._labels or len(self._labels) > self._entries // 2 + 3 else None
        pieces = self._joined(lines)
        text = "".join(
            f"${piece.text}$"
            if piece.kind == "math"
            else re.sub(r"\w(?:.*[^\s,;(])?", r"*\g<0>*", piece.text, count=1)
            if piece.style == ITALIC
            else piece.text
            for piece in pieces
            if piece.kind != "mark"
        )
        self._builder.bibliography_entry(label or f"ref{self._entries}", label or "", without_label(text, label))


def _ends_display(rows: Sequence[Line], following: Line) -> bool:
    """A display that runs over two pages is written as two, so that each equation has its own page."""
    return rows[-1].ends_proof or (rows[0].number is not None and following.page != rows[0].page)


def _groups(lines: Iterable[Line]) -> list[list[Line]]:
    """Each line with those that continue it."""
    groups: list[list[Line]] = []
    last: dict[str, list[Line]] = {}
    for line in lines:
        if line.continues and line.role in last and line.role != "text":
            last[line.role].append(line)
        else:
            groups.append([line])
            last[line.role] = groups[-1]
    return groups
