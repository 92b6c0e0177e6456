"""One page's strips and drawings → its lines, in reading order, each with its role."""

from collections import Counter
from collections.abc import Sequence

from mathkb.ingest.pdf import floats
from mathkb.ingest.pdf.boxes import (
    ACCENT,
    LETTER,
    ROMAN,
    RULE,
    by_left,
)
from mathkb.ingest.pdf.compounds import with_whole_symbols
from mathkb.ingest.pdf.diacritics import with_accented_letters
from mathkb.ingest.pdf.displays import give_numbers, mark_displays, share_numbers
from mathkb.ingest.pdf.drawings import Graphics, Region
from mathkb.ingest.pdf.figures import add_pictures, is_backdrop, without_labels
from mathkb.ingest.pdf.formulas import FormulaWriter
from mathkb.ingest.pdf.lines import Line, plain_text
from mathkb.ingest.pdf.numbers import without_numbers
from mathkb.ingest.pdf.prose import ProseReader
from mathkb.ingest.pdf.roles import MATH, WORD, roles_of
from mathkb.ingest.pdf.rows import BoxRow, row_of, rows_of_strips
from mathkb.ingest.pdf.scripts import Atom, atoms_of
from mathkb.ingest.pdf.style import Column, Style, column_of, columns_of_page

_PROOF_ENDS = frozenset({r"\square", r"\blacksquare"})
_MAX_ROW_BOXES = 1500
_MAX_STRIPS = 1500


class PageReader:
    def __init__(self, style: Style) -> None:
        self.crowded_pages: list[int] = []  # of which a part was left out
        self._style = style
        self._writer = FormulaWriter(style.size, has_math_italic=style.has_math_italic)
        self._prose = ProseReader(self._writer)

    def lines(self, index: int, strips: list[BoxRow], graphics: Graphics) -> list[Line]:
        if not strips:
            return []
        style, em = self._style, self._style.size
        columns = columns_of_page(index, strips, style)
        figures = [region for region in graphics.regions if not is_backdrop(region, strips, style)]
        strips, numbers = without_numbers(without_labels(strips, figures, style), columns, em)
        kept = (
            strips if len(strips) <= _MAX_STRIPS else [strip for strip in strips if strip.count_words()][:_MAX_STRIPS]
        )
        rows, rules = rows_of_strips(kept, graphics.rules)
        if len(kept) < len(strips) or any(len(row.boxes) > _MAX_ROW_BOXES for row in rows):
            self.crowded_pages.append(index + 1)
            rows = [row for row in rows if len(row.boxes) <= _MAX_ROW_BOXES]
        squares = graphics.squares + _take_squares(rows, columns, em)
        add_pictures(rows, figures, numbers, columns, em)
        read = [found for row in rows if (found := self._line(index, row, columns))]
        lines = [line for line, _, _ in read]
        orders = [orders for _, _, orders in read]
        given = give_numbers(lines, orders, numbers, style)
        floats.mark_tables(lines, rules + graphics.borders, style)
        floats.mark_captions(lines, style)
        floats.mark_float_contents(lines, style)
        floats.mark_strays(lines, style)
        mark_displays(lines, style)
        share_numbers(lines, orders, given, em)
        for line, atoms, _ in read:
            if line.role == "display":
                line.tex = self._writer.line(atoms)
            elif line.gaps and (line.role == "table" or index < 2):
                line.cells = self._prose.pieces(atoms, roles_of(atoms, self._style), has_cells=True)
            line.is_under_rule = line.size < em and any(
                0 < rule.y - line.y < 2.2 * em
                and abs(rule.x0 - line.column.x0) < 2
                and rule.width < 0.7 * line.column.width
                for rule in rules
            )
        _end_proofs(lines, squares, em)
        return lines

    def _line(
        self, index: int, row: BoxRow, columns: Sequence[Column]
    ) -> tuple[Line, list[Atom], tuple[int, int]] | None:
        boxes = with_whole_symbols(row.boxes)
        if any(box.kind == ACCENT for box in boxes):
            boxes = with_accented_letters(boxes)
        atoms = atoms_of(boxes)
        bases = [atom.base for atom in atoms if atom.base]
        if not bases:
            return None
        roles = roles_of(atoms, self._style)
        words = [
            atom.base
            for atom, role in zip(atoms, roles, strict=True)
            if role == WORD and atom.base and atom.base.kind == LETTER
        ]
        longest = max(words, key=lambda box: len(box.text), default=None) or max(
            bases, key=lambda box: (not box.is_centred, box.size)
        )
        styles = (
            Counter(box.glyph.style for box in words)
            if any(box.glyph.style != longest.glyph.style for box in words)
            else None
        )
        pieces = self._prose.pieces(atoms, roles)
        line = Line(
            index + 1,
            column_of(row.x0, row.x1, columns, self._style.size),
            row.x0,
            row.x1,
            longest.y,
            row.bottom,
            row.top,
            longest.size if words else row.size,
            longest.glyph.family,
            styles.most_common(1)[0][0] if styles else longest.glyph.style if words else ROMAN,
            sum(len(box.text) > 1 for box in words),
            sum([box.x1 - box.x0 for box in words]) / max(sum([box.x1 - box.x0 for box in bases]), 1e-6),
            MATH in roles,
            sum([atom.gap > 0.95 for atom in atoms]),
            pieces=pieces,
            text=plain_text(pieces),
        )
        orders = [box.order for box in row.boxes if box.kind != RULE] or [0]
        return line, atoms, (orders[0], orders[-1])


def _take_squares(rows: list[BoxRow], columns: Sequence[Column], em: float) -> list[Region]:
    """Remove the glyphs that end proofs, and say where they were."""
    squares = []
    for at, row in enumerate(rows):
        last = max(row.boxes, key=by_left)
        if last.glyph.tex in _PROOF_ENDS:
            others = [box for box in row.boxes if box is not last]
            before = max(others, key=by_left, default=None)
            if before is None or before.text == "." or last.x0 - before.x1 > 0.9 * em:
                squares.append(Region(last.x0, last.y, last.x1, last.y, weight=1))
                rows[at] = row_of(others) if others else row
                rows[at].boxes = others
    rows[:] = [row for row in rows if row.boxes]
    return squares


def _end_proofs(lines: Sequence[Line], squares: Sequence[Region], em: float) -> None:
    for square in squares:
        before = [
            line
            for line in lines
            if -0.8 * em < line.y - square.bottom < 5 * em
            and line.role in ("text", "display")
            and line.column.x0 < square.x0 < line.column.x1 + em
        ]
        line = min(before, key=lambda line: line.y, default=None)
        if line and (square.weight or abs(square.x1 - line.column.x1) < 0.5 * em or 0 < square.x0 - line.x1 < 1.5 * em):
            line.ends_proof = True
