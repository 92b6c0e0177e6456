"""The text inside figures, and the drawings inside formulas."""

from collections.abc import Sequence

from mathkb.ingest.pdf.boxes import (
    BINARY,
    ORDINARY,
    PICTURE,
    RELATION,
    Glyph,
    PageBox,
)
from mathkb.ingest.pdf.drawings import Region
from mathkb.ingest.pdf.numbers import Number
from mathkb.ingest.pdf.rows import BoxRow, row_of
from mathkb.ingest.pdf.style import Column, Style, column_of, full_lines

_PICTURE = Glyph("", PICTURE, ORDINARY, is_math=True)
_LABELS = 40  # how many drawing commands before or after a figure's may be its labels


def is_backdrop(region: Region, strips: list[BoxRow], style: Style) -> bool:
    """Whether a region is a watermark, a frame or a tint, with running text on it."""
    if region.x1 - region.x0 < 10 * style.size:
        return False
    inside = (strip for strip in strips if region.holds((strip.x0 + strip.x1) / 2, strip.low))
    return not region.is_figure or sum(_is_body_text(line, style) for line in full_lines(inside, style.size)) > 1


def _is_body_text(strip: BoxRow, style: Style) -> bool:
    return strip.count_words() > 4 and any(box.glyph.family == style.family for box in strip.boxes)


def without_labels(strips: list[BoxRow], figures: list[Region], style: Style) -> list[BoxRow]:
    for figure in (figure for figure in figures if figure.is_figure):
        kept = []
        for strip in strips:
            if (
                strip.x1 < figure.x0
                or strip.x0 > figure.x1
                or not figure.bottom < strip.low < figure.top
                or _is_body_text(strip, style)
                or not figure.first - _LABELS < strip.boxes[0].order < figure.last + _LABELS
            ):
                kept.append(strip)
            elif outside := [box for box in strip.boxes if not figure.x0 < box.centre < figure.x1]:
                kept.append(row_of(outside))
        strips = kept
    return strips


def add_pictures(
    rows: list[BoxRow], figures: Sequence[Region], numbers: Sequence[Number], columns: Sequence[Column], em: float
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
                        PageBox(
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
                picture = PageBox(
                    "", ORDINARY, figure.x0, figure.x1, number.y, number.y + em, number.y, em, number.order, _PICTURE
                )
                rows.insert(sum(row.boxes[0].order < number.order for row in rows), row_of([picture]))
