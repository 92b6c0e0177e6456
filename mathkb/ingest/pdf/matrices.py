"""Rows and columns inside a formula: matrices, cases, binomials and stacks."""

from bisect import bisect
from collections.abc import Sequence

from mathkb.ingest.pdf.boxes import (
    ACCENT,
    AXIS,
    BAR,
    BINARY,
    CLOSE,
    FRACTION,
    LETTER,
    OPEN,
    RELATION,
    SCRIPT_RATIO,
    PageBox,
    by_left,
    centred,
    enclosing,
    without,
)
from mathkb.ingest.pdf.glyphs import FUNCTION_NAMES

_ENVIRONMENTS = {
    ("(", ")"): "pmatrix",
    ("[", "]"): "bmatrix",
    (r"\{", r"\}"): "Bmatrix",
    ("|", "|"): "vmatrix",
    (r"\|", r"\|"): "Vmatrix",
    (r"\{", "."): "cases",
}
_ROW_DISTANCE = 0.72  # ems between baselines; a script's is nearer


def bracket_pairs(boxes: Sequence[PageBox]) -> list[tuple[PageBox | None, PageBox | None]]:
    """The enlarged brackets among boxes that are sorted from left to right, paired by height, the innermost first."""
    pairs: list[tuple[PageBox | None, PageBox | None]] = []
    opened: list[PageBox] = []
    for box in boxes:
        if not box.is_centred or box.kind not in (OPEN, CLOSE, BAR) or box.parts:
            continue
        alike = [
            index
            for index, other in enumerate(opened)
            if abs(other.top - box.top) + abs(other.bottom - box.bottom) < 0.45 * box.size
        ]
        if box.kind == CLOSE:
            alike = [index for index in alike if opened[index].kind == OPEN] or alike
        elif box.kind == BAR:
            alike = [index for index in alike[-1:] if opened[index].glyph.tex == box.glyph.tex]
        if alike and box.kind != OPEN:
            pairs.append((opened.pop(alike[-1]), box))
        elif box.kind == CLOSE:
            pairs.append((None, box))
        else:
            opened.append(box)
    pairs.sort(key=lambda pair: pair[1].x1 - pair[0].x0 if pair[0] and pair[1] else 1e9)
    return pairs + [(box, None) for box in reversed(opened)]


def with_matrices(boxes: list[PageBox]) -> list[PageBox]:
    boxes.sort(key=by_left)
    for left, right in bracket_pairs(boxes):
        fences = [fence for fence in (left, right) if fence]
        fence = fences[0]
        if (len(fences) == 1 and fence.kind == BAR) or not any(box is fence for box in boxes):
            continue
        x0, x1 = left.centre if left else -1e9, right.centre if right else 1e9
        inside = [
            box
            for box in boxes
            if x0 < box.centre < x1 and fence.bottom - 0.2 * box.size < box.middle < fence.top + 0.2 * box.size
        ]
        rows = rows_of(without(inside, fences))
        if len(fences) == 1 and len(rows) > 1:
            inside = _beside(fence, without(inside, fences))
            rows = rows_of(inside)
        if len(rows) > 1:
            pair = (left.glyph.tex if left else ".", right.glyph.tex if right else ".")
            text, cells = _grid(rows, pair, fence.size)
            whole = enclosing(inside + fences, text, FRACTION, fence, cells)
            boxes = [*without(boxes, inside + fences), whole]
    return boxes


def _beside(fence: PageBox, inside: list[PageBox]) -> list[PageBox]:
    """What a lone brace holds: all as far as its rows off the axis reach, and the rest of a row on the axis."""
    side = 1 if fence.kind == OPEN else -1
    size = max(box.size for box in inside)
    off_axis = [box for box in inside if abs(box.y - fence.y) > 0.3 * size and box.size > SCRIPT_RATIO * size]
    edge = max((max(side * box.x0, side * box.x1) for box in off_axis), default=1e9)
    held: list[PageBox] = []
    has_middle = False
    for box in sorted(inside, key=lambda box: min(side * box.x0, side * box.x1)):
        is_middle = abs(box.y - fence.y) < 0.3 * size and box.size > SCRIPT_RATIO * size
        gap = min(side * box.x0, side * box.x1) - edge
        if gap > (1.5 * size if has_middle else -0.1 if is_middle else 0.3 * size):
            break
        held.append(box)
        has_middle |= is_middle
        edge = max(edge, side * box.x0, side * box.x1)
    return held


def rows_of(boxes: Sequence[PageBox], least_gap: float = 0.52) -> list[list[PageBox]]:
    """From the top. Each row begins with one of the boxes that have its baseline."""
    if len(boxes) < 2:
        return [list(boxes)]
    largest = max(box.size for box in boxes)
    main = [box for box in boxes if box.size > SCRIPT_RATIO * largest and box.kind != ACCENT]
    main.sort(key=lambda box: -box.y)
    if not main or main[0].y - main[-1].y < _ROW_DISTANCE * largest:
        return [list(boxes)]
    rows: list[list[PageBox]] = []
    for box in main:
        if not rows or (
            rows[-1][0].y - box.y > _ROW_DISTANCE * largest and rows[-1][-1].y - box.y > least_gap * largest
        ):
            rows.append([])
        rows[-1].append(box)
    homes = {id(box): row for row in rows for box in row}
    for box in without(boxes, main):
        homes[id(min(main, key=lambda other: _distance(box, other)))].append(box)
    return rows


def _distance(small: PageBox, main: PageBox) -> float:
    """How far a script or limit is from what it may belong to."""
    across = max(main.x0 - small.x1, small.x0 - main.x1, 0)
    y = small.y + AXIS * small.size
    down = max(main.bottom - y, y - main.top, 0)
    return (
        0.15 * across + down + 0.3 * abs(y - main.y - AXIS * main.size) + 0.01 * min(abs(small.order - main.order), 100)
    )


def _grid(rows: list[list[PageBox]], pair: tuple[str, str], size: float) -> tuple[str, list[list[PageBox]]]:
    """The TeX of rows between a pair of brackets, and the cells that go in it."""
    is_small = rows[0][0].size < SCRIPT_RATIO * size
    starts: list[float] = []
    edge = -1e9
    for box in sorted((box for row in rows for box in row), key=by_left):
        gap = (box.x0 - edge) / size
        if gap > (0.25 if is_small else 0.68) or (gap > 0.25 and all(_may_part(row, box.x0) for row in rows)):
            starts.append(box.x0)
        edge = max(edge, box.x1)
    cells: list[list[PageBox]] = []
    lines = []
    for row in rows:
        columns = [bisect(starts, box.x0) - 1 for box in row]
        cells += (
            [box for box, at in zip(row, columns, strict=True) if at == column] for column in range(max(columns) + 1)
        )
        lines.append(" & ".join(["%s"] * (max(columns) + 1)))
    if (
        pair == ("(", ")")
        and len(cells) == 2 == len(rows)
        and (is_small or rows[0][0].y - rows[1][0].y > 1.3 * rows[0][0].size)
    ):
        return r"\binom{%s}{%s}", cells
    name = _ENVIRONMENTS.get(pair, "matrix")
    text = rf"\begin{{{name}}}" + r" \\ ".join(lines) + rf"\end{{{name}}}"
    return (text if pair in _ENVIRONMENTS or pair == (".", ".") else rf"\left{pair[0]} {text}\right{pair[1]} "), cells


def _may_part(row: list[PageBox], x: float) -> bool:
    """Whether a narrow gap here is not just the space around an operator or between words."""
    before = max((box for box in row if box.x0 < x), key=by_left, default=None)
    after = sorted((box for box in row if box.x0 >= x), key=by_left)
    if not before or not after or after[0].x0 - before.x1 > 0.68 * before.size:
        return True
    is_sign = after[0].kind == BINARY and (len(after) == 1 or after[1].x0 - after[0].x1 < 0.15 * before.size)
    is_operator = before.kind in (RELATION, BINARY) and before.glyph.tex not in (r"\cdot", "*")
    is_operator |= after[0].kind in (RELATION, BINARY) and not is_sign and after[0].glyph.tex not in (r"\cdot", "*")
    return not is_operator and all(
        box.glyph.is_math or box.kind != LETTER or len(box.text) < 2 or box.text in FUNCTION_NAMES
        for box in (before, after[0])
    )


def with_stacks(boxes: list[PageBox], *, is_script: bool) -> list[PageBox]:
    """Rows that have no brackets around them: a stack of limits, or an array in the middle of a formula."""
    rows = rows_of(boxes, _ROW_DISTANCE) if is_script else rows_of(boxes)
    if len(rows) < 2:
        return boxes
    if is_script:
        text = r"\substack{" + r" \\ ".join(["%s"] * len(rows)) + "}"
        return [centred(enclosing(boxes, text, FRACTION, rows[0][0], rows))]
    line = min(rows, key=lambda row: min(box.x0 for box in row))
    others = [box for row in rows if row is not line for box in row]
    x0, x1 = min(box.x0 for box in others), max(box.x1 for box in others)
    inside = others + [box for box in line if box.x1 > x0 and box.x0 < x1 + box.size]
    text, cells = _grid(rows_of(inside), (".", "."), line[0].size)
    whole = enclosing(inside, text, FRACTION, line[0], cells)
    return [*without(boxes, inside), whole] if len(cells) > 1 else boxes
