"""One page's strips and drawings → its lines, in reading order, each with its role."""

from collections import Counter
from collections.abc import Sequence

from mathkb.ingest.pdf import floats
from mathkb.ingest.pdf.boxes import (
    ACCENT,
    BINARY,
    LETTER,
    ORDINARY,
    PICTURE,
    RELATION,
    ROMAN,
    RULE,
    Box,
    Glyph,
    by_left,
)
from mathkb.ingest.pdf.compounds import with_whole_symbols
from mathkb.ingest.pdf.diacritics import with_accented_letters
from mathkb.ingest.pdf.displays import give_numbers, mark_displays, share_numbers
from mathkb.ingest.pdf.drawings import Graphics, Region
from mathkb.ingest.pdf.formulas import FormulaWriter
from mathkb.ingest.pdf.lines import Line, plain_text
from mathkb.ingest.pdf.numbers import Number, without_numbers
from mathkb.ingest.pdf.prose import ProseReader
from mathkb.ingest.pdf.roles import MATH, WORD, roles_of
from mathkb.ingest.pdf.rows import Row, row_of, rows_of_strips
from mathkb.ingest.pdf.scripts import Atom, atoms_of
from mathkb.ingest.pdf.style import Column, Style, column_of, columns_of_page, full_lines

_PICTURE = Glyph("", PICTURE, ORDINARY, is_math=True)
_PROOF_ENDS = frozenset({r"\square", r"\blacksquare"})
_MAX_ROW_BOXES = 1500
_MAX_ROWS = 600
_LABELS = 40  # how many drawing commands before or after a figure's may be its labels


class PageReader:
    def __init__(self, style: Style) -> None:
        self._style = style
        self._writer = FormulaWriter(style.size, has_math_italic=style.has_math_italic)
        self._prose = ProseReader(self._writer)

    def lines(self, index: int, strips: list[Row], graphics: Graphics) -> list[Line]:
        if not strips:
            return []
        style, em = self._style, self._style.size
        columns = columns_of_page(index, strips, style)
        figures = [region for region in graphics.regions if not self._is_backdrop(region, strips)]
        strips, numbers = without_numbers(self._outside(figures, strips), columns, em)
        rows, rules = rows_of_strips(strips[: 4 * _MAX_ROWS], graphics.rules)
        rows = [row for row in rows if len(row.boxes) <= _MAX_ROW_BOXES][:_MAX_ROWS]
        squares = graphics.squares + _take_squares(rows, columns, em)
        _add_pictures(rows, figures, numbers, columns, em)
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

    def _is_backdrop(self, region: Region, strips: list[Row]) -> bool:
        """Whether a region is a watermark, a frame or a tint, with running text on it."""
        if region.x1 - region.x0 < 10 * self._style.size:
            return False
        inside = (strip for strip in strips if region.holds((strip.x0 + strip.x1) / 2, strip.low))
        return not region.is_figure or sum(map(self._is_body_text, full_lines(inside, self._style.size))) > 1

    def _is_body_text(self, strip: Row) -> bool:
        return strip.count_words() > 4 and any(box.glyph.family == self._style.family for box in strip.boxes)

    def _outside(self, figures: list[Region], strips: list[Row]) -> list[Row]:
        for figure in (figure for figure in figures if figure.is_figure):
            kept = []
            for strip in strips:
                if (
                    strip.x1 < figure.x0
                    or strip.x0 > figure.x1
                    or not figure.bottom < strip.low < figure.top
                    or self._is_body_text(strip)
                    or not figure.first - _LABELS < strip.boxes[0].order < figure.last + _LABELS
                ):
                    kept.append(strip)
                elif outside := [box for box in strip.boxes if not figure.x0 < box.centre < figure.x1]:
                    kept.append(row_of(outside))
            strips = kept
        return strips

    def _line(self, index: int, row: Row, columns: Sequence[Column]) -> tuple[Line, list[Atom], tuple[int, int]] | None:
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


def _take_squares(rows: list[Row], columns: Sequence[Column], em: float) -> list[Region]:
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


def _add_pictures(
    rows: list[Row], figures: Sequence[Region], numbers: Sequence[Number], columns: Sequence[Column], em: float
) -> None:
    """Mark the drawings that are terms of a formula, or are a whole numbered one."""
    for figure in figures:
        if min(figure.x1 - figure.x0, figure.top - figure.bottom) < 0.6 * em:
            continue
        column = column_of(figure.x0, figure.x1, columns, em)
        if figure.x1 - figure.x0 > 0.9 * column.width:
            continue
        level = [row for row in rows if figure.bottom < row.high and row.low < figure.top]
        level = [row for row in level if row.x0 < column.x1 and row.x1 > column.x0]
        if not figure.is_figure and any(figure.holds(box.centre, box.middle) for row in level for box in row.boxes):
            continue
        beside = (
            (row, box)
            for row in level
            if row.count_words() < 4
            for box in row.boxes
            if box.kind in (RELATION, BINARY) or box.is_centred
            if max(box.x0 - figure.x1, figure.x0 - box.x1) < 2.5 * em
            and box.size > 0.85 * em
            and (box.glyph.is_math or box.text in "=+")
        )
        row, like = next(beside, (None, None))
        if row and like:
            row.take(
                row_of(
                    [
                        Box(
                            "",
                            ORDINARY,
                            figure.x0,
                            figure.x1,
                            like.bottom,
                            like.top,
                            like.y,
                            like.size,
                            like.order,
                            _PICTURE,
                        )
                    ]
                )
            )
            continue
        for number in numbers:
            if figure.bottom - em < number.y < figure.top and not any(
                row.bottom - em < number.y < row.top + em and row.count_words() < 4 for row in rows
            ):
                picture = Box(
                    "", ORDINARY, figure.x0, figure.x1, number.y, number.y + em, number.y, em, number.order, _PICTURE
                )
                rows.insert(sum(row.boxes[0].order < number.order for row in rows), row_of([picture]))
