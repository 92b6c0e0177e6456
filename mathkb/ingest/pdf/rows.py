"""A page's boxes → rows: a line of prose or of a display, with all that stands over and under it.

Typesetters draw a row's glyphs one after another, so the order of drawing is cut wherever it turns back and down, and
pieces that belong together, such as a numerator and its denominator, are joined again by where they lie.
"""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from mathkb.ingest.pdf.boxes import (
    ACCENT,
    AXIS,
    BRACE,
    LETTER,
    OPERATOR,
    RELATION,
    ROMAN,
    RULE,
    SCRIPT_RATIO,
    PageBox,
    by_order,
)
from mathkb.ingest.pdf.glyphs import FUNCTION_NAMES
from mathkb.ingest.pdf.stacking import DOWN, UP
from mathkb.ingest.pdf.structures import is_bar_between, is_roof_of, stacked_on

_LOOK_BACK = 3


class BoxRow(Struct, gc=False):
    """A row, or a strip of one: boxes, and the rectangle around them."""

    boxes: list[PageBox]
    x0: float
    x1: float
    bottom: float
    top: float
    size: float  # of its largest glyphs
    low: float  # the lowest and the highest axis of those
    high: float

    def take(self, other: "BoxRow") -> None:
        self.boxes += other.boxes
        self.x0, self.x1 = min(self.x0, other.x0), max(self.x1, other.x1)
        self.bottom, self.top = min(self.bottom, other.bottom), max(self.top, other.top)
        if self.size < SCRIPT_RATIO * other.size:
            self.size, self.low, self.high = other.size, other.low, other.high
        elif other.size > SCRIPT_RATIO * self.size:
            self.low, self.high = min(self.low, other.low), max(self.high, other.high)

    def count_words(self) -> int:
        words = [box.text for box in self.boxes if len(box.text) > 2 and box.kind == LETTER and not box.glyph.is_math]
        return len(words) - sum(map(FUNCTION_NAMES.__contains__, words))


def row_of(boxes: list[PageBox]) -> BoxRow:
    size = max([box.size for box in boxes])
    small = SCRIPT_RATIO * size
    ys = [box.y for box in boxes if box.size > small and box.kind != ACCENT] or [boxes[0].y]
    low, high = min(ys), max(ys)
    return BoxRow(
        boxes,
        min([box.x0 for box in boxes]),
        max([box.x1 for box in boxes]),
        min(low, *[box.bottom for box in boxes]),
        max(high + 0.5 * size, *[box.top for box in boxes]),
        size,
        low + AXIS * size,
        high + AXIS * size,
    )


def strips_of(boxes: Sequence[PageBox]) -> list[BoxRow]:
    """The runs of boxes in which the pen moves on to the right."""
    strips: list[list[PageBox]] = []
    y = size = x = right = bottom = 0.0
    accents: list[PageBox] = []  # that are drawn before their letter, and go where that does
    for box in boxes:
        if box.kind == ACCENT:
            last = strips[-1][-1] if strips else None
            is_on_last = last and last.x0 < box.centre < last.x1 and abs(box.middle - last.middle) < last.size
            (strips[-1] if is_on_last else accents).append(box)
            continue
        drop = y - box.y
        if not strips:
            is_new = True
        elif -0.3 < drop < 0.3:
            is_new = box.x1 < x - 4 * size
        elif drop > 0:
            is_new = drop > 0.5 * size and (box.x0 < x - 0.15 * size or box.top < bottom or box.x0 > right + 2 * size)
            is_new = is_new or drop > 3 * size
        else:
            is_new = drop < -3 * size or box.x1 < x - 4 * size or (drop < -0.9 * size and box.x0 > right + 0.7 * size)
        if is_new:
            strips.append([box])
            y, size, right, bottom = box.y, box.size, box.x1, min(box.bottom, box.y)
        else:
            strips[-1].append(box)
            if box.size > SCRIPT_RATIO * size:
                y, size = box.y, box.size
            if box.x1 > right:
                right = box.x1
            if box.bottom < bottom:
                bottom = box.bottom
        x = box.x1
        if accents:
            strips[-1][-1:-1] = accents
            accents = []
    return list(map(row_of, strips))


def rows_of_strips(strips: Iterable[BoxRow], rules: Sequence[PageBox]) -> tuple[list[BoxRow], list[PageBox]]:
    """The rows, with the rules that are part of their formulas; and the other rules."""
    rows = _joined(strips)
    loose = []
    for rule in sorted(rules, key=lambda rule: rule.width):
        reach = 1.3 * rule.size
        near = [
            row
            for row in rows
            if row.bottom - reach < rule.y < row.top + reach and row.x0 < rule.x1 and row.x1 > rule.x0
        ]
        owners = _owners(rule, near)
        if not owners:
            loose.append(rule)
            continue
        owners[0].take(BoxRow([rule], rule.x0, rule.x1, rule.bottom, rule.top, 0, 0, 0))
        for other in owners[1:]:
            owners[0].take(other)
            rows = [row for row in rows if row is not other]
    rows = _joined(rows) if len(loose) < len(rules) else rows
    for row in rows:
        row.boxes.sort(key=by_order)
    return rows, loose


def _joined(strips: Iterable[BoxRow]) -> list[BoxRow]:
    rows: list[BoxRow] = []
    for row in strips:
        back = 1
        while back <= min(_LOOK_BACK, len(rows)):
            earlier = rows[-back]
            if _is_one_row(earlier, row) and (
                back == 1 or (earlier.x0 < row.x1 + row.size and row.x0 < earlier.x1 + row.size / 2)
            ):
                del rows[-back]
                earlier.take(row)
                row, back = earlier, 1
            else:
                back += 1
        rows.append(row)
    return rows


def _is_one_row(a: BoxRow, b: BoxRow) -> bool:
    gap = max(a.bottom - b.top, b.bottom - a.top)
    if gap > 0.8 * max(a.size, b.size):
        return False
    if (a.low < b.top and a.high > b.bottom) or (b.low < a.top and b.high > a.bottom):
        is_beneath = abs(a.low - b.high) > 0.8 * a.size and abs(a.x0 - b.x0) < 3 * a.size
        return not (is_beneath and _is_prose(a) and _is_prose(b))
    if (
        a.size > SCRIPT_RATIO * b.size < a.size / SCRIPT_RATIO
        and b.size > SCRIPT_RATIO * a.size
        and gap > 0.45 * a.size
    ):
        return False
    return _holds_limit(a, b) or _holds_limit(b, a)


def _is_prose(row: BoxRow) -> bool:
    return row.count_words() > 2 and all(box.height < 2 * row.size for box in row.boxes if box.is_centred)


def _holds_limit(row: BoxRow, other: BoxRow) -> bool:
    """Whether the other row is, or has, something that is set right over or under a box of this one."""
    is_small = other.size < SCRIPT_RATIO * row.size
    for box in row.boxes:
        if box.kind == BRACE:
            is_under = "bracehtipup" in box.glyph.tex or box.glyph.tex == r"\underbrace"
            if (
                max(box.bottom - other.top, other.bottom - box.top) < 0.6 * box.size
                and other.x0 < box.x1 + 3 * box.size
            ) and (is_small or (other.low > box.top) == is_under):
                return True
        elif is_small and other.x0 < box.x1 and other.x1 > box.x0 and other.count_words() < 6:
            takes_limits = box.kind in (OPERATOR, RELATION) or (
                box.kind == LETTER and box.glyph.style == ROMAN and len(box.text) in (3, 6)
            )
            takes_limits = (
                takes_limits
                or box.size < SCRIPT_RATIO * row.size
                or (box.glyph.is_math and other.x1 - other.x0 < 4 * box.size)
            )
            if (
                takes_limits
                and max(box.bottom - other.top, other.bottom - box.top)
                < (0.62 if box.kind == OPERATOR else 0.42) * row.size
            ):
                return box.kind == OPERATOR or any(mark.glyph.is_math for mark in other.boxes) or len(other.boxes) < 4
    return False


def _owners(rule: PageBox, near: list[BoxRow]) -> list[BoxRow]:
    """The rows that a rule is part of: two if it is the bar between them."""
    size = rule.size
    touched = [(box, row) for row in near for box in row.boxes if box.x0 < rule.x1 + size and box.x1 > rule.x0 - size]
    for box, row in touched:
        if is_roof_of(rule, box):
            return [row]
    boxes = [box for box, _ in touched]
    above, below = stacked_on(rule, boxes, UP, size), stacked_on(rule, boxes, DOWN, size)
    homes = {id(box): row for box, row in touched}
    if not above and not below:
        return []
    first_above = [box for box in above if homes[id(box)] is homes[id(above[0])]]
    first_below = [box for box in below if homes[id(box)] is homes[id(below[0])]]
    if is_bar_between(rule, first_above, first_below):
        upper, lower = homes[id(above[0])], homes[id(below[0])]
        if upper is lower:
            return [upper]
        has_neighbour = any(abs(box.y + AXIS * box.size - rule.y) < 0.12 * size and box.kind != RULE for box in boxes)
        if _is_filled(rule, first_above + first_below) and (
            has_neighbour or rule.width < 6 * size or not _has_cells(first_above + first_below)
        ):
            return [row for row in near if row is upper or row is lower]
    if below and rule.y - below[0].top < 0.45 * size and _is_filled(rule, first_below) and not _has_cells(first_below):
        return [homes[id(below[0])]]
    if above and above[0].bottom - rule.y < 0.3 * size and _is_filled(rule, first_above):
        return [homes[id(above[0])]] if all(box.glyph.is_math or len(box.text) < 4 for box in first_above) else []
    inside = [row for row in near if row.bottom < rule.y < row.top and row.x0 <= rule.x0 + 1 and rule.x1 <= row.x1 + 1]
    return inside[:1] if above and below else []


def _is_filled(rule: PageBox, boxes: list[PageBox]) -> bool:
    return max(box.x1 for box in boxes) - min(box.x0 for box in boxes) > rule.width - 0.55 * rule.size


def _has_cells(boxes: list[PageBox]) -> bool:
    """Whether there are gaps as between a table's columns, or more words than a fraction has."""
    edge = min(box.x0 for box in boxes)
    for box in sorted(boxes, key=lambda box: box.x0):
        if box.x0 - edge > 0.9 * box.size:
            return True
        edge = max(edge, box.x1)
    return row_of(boxes).count_words() > 2 or not any(box.glyph.is_math or len(box.text) < 3 for box in boxes)
