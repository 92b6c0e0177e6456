"""What stands over and under other things in a formula: fractions, roots, lines, braces and accents.

Each function takes the boxes of one level of a formula, and replaces some of them by a box that holds them as parts.
"""

from collections.abc import Iterable, Sequence

from mathkb.ingest.pdf.boxes import (
    ACCENT,
    AXIS,
    BRACE,
    FRACTION,
    GROUP,
    OPERATOR,
    ORDINARY,
    RADICAL,
    RULE,
    SCRIPT_RATIO,
    PageBox,
    by_left,
    enclosing,
    without,
)
from mathkb.ingest.pdf.stacking import DOWN, UP, limit_of

_WIDE_ACCENTS = {r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\vec": r"\overrightarrow", r"\bar": r"\overline"}


def stacked_on(line: PageBox, boxes: Iterable[PageBox], side: int, reach: float) -> list[PageBox]:
    """The boxes that lie on one side of a line, within its width, as far as they hang together."""
    x0, x1, y = line.x0, line.x1, line.middle
    spans = [
        (box.bottom - y, box.top - y, box) if side == UP else (y - box.top, y - box.bottom, box)
        for box in boxes
        if x0 < (box.x0 + box.x1) / 2 < x1 and (box.bottom + box.top - 2 * y) * side > 0 and box is not line
    ]
    spans.sort(key=lambda span: span[0])
    found: list[PageBox] = []
    for near, far, box in spans:
        is_wide_rule = box.kind == RULE and box.width > line.width + 0.5
        if near > reach + (0.4 * box.size if box.kind in (RULE, BRACE, OPERATOR) and found else 0) or is_wide_rule:
            break
        slack = 0.7 if box.kind in (RULE, BRACE) else 0.4 if box.kind == OPERATOR else 0.22
        reach = max(reach if found else 0, far + slack * box.size)
        found.append(box)
    return found


def _drawn_with(line: PageBox, found: list[PageBox], boxes: Sequence[PageBox]) -> list[PageBox]:
    """Those that TeX drew in one go with a line. Any others belong to another row of a matrix."""
    if not found or len(boxes) == len(found) + 1:
        return found
    x0, x1, nearest = line.x0, line.x1, min(found, key=lambda box: abs(box.order - line.order))
    outside = [box.order for box in boxes if not x0 < (box.x0 + box.x1) / 2 < x1]
    low = max((order for order in outside if order < line.order), default=-1)
    high = min((order for order in outside if order > line.order), default=1 << 60)
    kept = [box for box in found if low <= box.order <= high]
    if abs(nearest.order - line.order) > 1 or not kept:
        return found
    bottom, top = min(box.bottom for box in kept), max(box.top for box in kept)
    return [box for box in found if low <= box.order <= high or bottom < box.middle < top]


def is_bar_between(line: PageBox, above: Sequence[PageBox], below: Sequence[PageBox]) -> bool:
    """Whether a rule is a fraction's. The row on the far side of an over- or underline is not drawn with it."""
    glyphs = [box for box in above if box.kind != RULE]
    if not glyphs or not below or not _is_centred_on(line, above) or not _is_centred_on(line, below):
        return False
    before, after = line.order - max(box.order for box in above), min(box.order for box in below) - line.order
    return not (after == 1 and before > 6) and not (before == 1 and after > 2)


def _is_centred_on(line: PageBox, boxes: Sequence[PageBox]) -> bool:
    x0, x1, size = min(box.x0 for box in boxes), max(box.x1 for box in boxes), max(box.size for box in boxes)
    return abs(x0 + x1 - line.x0 - line.x1) < 0.9 * size and x0 > line.x0 - 0.25 * size


def with_lines(boxes: list[PageBox]) -> list[PageBox]:
    """Fractions, roots, overlines, underlines and horizontal braces, the outermost first."""
    lines = sorted(
        (box for box in boxes if box.kind in (RULE, BRACE)), key=lambda box: -box.width - (box.kind == BRACE)
    )
    taken: set[int] = set()
    for line in lines:
        if id(line) in taken:
            continue
        made = _braced(line, boxes) if line.kind == BRACE else _root(line, boxes) or _ruled(line, boxes)
        structure, used = made or (None, [])
        taken.update(map(id, used))
        boxes = without(boxes, [line, *used]) + ([structure] if structure else [])
    return boxes


def is_roof_of(line: PageBox, sign: PageBox) -> bool:
    return sign.kind == RADICAL and abs(sign.x1 - line.x0) < 0.3 * sign.size > abs(sign.top - line.top)


def _root(line: PageBox, boxes: list[PageBox]) -> tuple[PageBox, list[PageBox]] | None:
    sign = next((box for box in boxes if box.kind == RADICAL and is_roof_of(line, box)), None)
    if sign is None:
        return None
    inside = [box for box in boxes if line.x0 < box.centre < line.x1 and sign.bottom < box.middle < line.bottom]
    index = [
        box
        for box in boxes
        if box.size < 0.78 * sign.size
        and sign.x0 + 0.15 * sign.size < box.x1 < sign.x1 - 0.15 * sign.size
        and sign.bottom + 0.3 * sign.height < box.bottom < sign.top
    ]
    inside, index = without(inside, [sign]), without(index, [line, *inside])
    like = leader(inside or [sign])
    text, parts = (r"\sqrt[%s]{%s}", [index, inside]) if index else (r"\sqrt{%s}", [inside])
    return enclosing([line, sign, *inside, *index], text, GROUP, like, parts), [sign, *inside, *index]


def leader(boxes: Sequence[PageBox]) -> PageBox:
    """A box that has the baseline and size of all of these."""
    plain = [box for box in boxes if box.kind not in (ACCENT, RULE)] or list(boxes)
    for line in sorted((box for box in boxes if box.kind == RULE), key=lambda box: -box.width):
        spanned = [box for box in plain if line.x0 < box.centre < line.x1]
        if len({box.middle > line.middle for box in spanned}) == 2:  # a fraction
            fraction = enclosing(spanned, "", FRACTION, max(spanned, key=lambda box: box.size))
            fraction.y, fraction.is_centred = line.middle - AXIS * fraction.size, True
            plain = [*without(plain, spanned), fraction]
    largest = max(box.size for box in plain)
    return min((box for box in plain if box.size > SCRIPT_RATIO * largest or box.kind == FRACTION), key=by_left)


def _ruled(line: PageBox, boxes: list[PageBox]) -> tuple[PageBox, list[PageBox]] | None:
    above = _drawn_with(line, stacked_on(line, boxes, UP, 1.1 * line.size), boxes)
    below = _drawn_with(line, stacked_on(line, boxes, DOWN, 1.1 * line.size), boxes)
    if is_bar_between(line, above, below):
        whole = enclosing([line, *above, *below], r"\frac{%s}{%s}", FRACTION, line, [above, below])
        size = max(box.size for box in above + below if box.kind != RULE)
        is_small = (
            line.middle - max(box.y for box in below if box.size > SCRIPT_RATIO * size or box is below[0]) < 0.9 * size
        )
        is_small = is_small and min(box.y for box in above) - line.middle < 0.3 * size
        whole.size = min(size / 0.72, max(line.size, size)) if is_small else size
        whole.y, whole.is_centred = line.middle - AXIS * whole.size, True
        return whole, above + below
    is_over = bool(below) and (
        not above or line.middle - below[0].top <= above[0].bottom - line.middle + 0.1 * line.size
    )
    inside = below if is_over else above
    if not inside:
        return None
    text = r"\overline{%s}" if is_over else r"\underline{%s}"
    return enclosing([line, *inside], text, GROUP, leader(inside), [inside]), inside


def _braced(brace: PageBox, boxes: list[PageBox]) -> tuple[PageBox, list[PageBox]] | None:
    side = UP if brace.glyph.tex == r"\underbrace" else DOWN
    inside = stacked_on(brace, boxes, side, 1.2 * brace.size)
    if not inside:
        return None
    beyond = [box for box in boxes if (brace.middle - box.middle) * side > 0 and box.kind != BRACE]
    # An accent on the last letter may reach past the brace.
    inside += (box for box in without(boxes, inside) if box.kind == ACCENT and bases_of(box, inside))
    label = limit_of(brace, without(beyond, inside), -side)
    text = brace.glyph.tex + "{%s}" + ("" if not label else "_{%s}" if side == UP else "^{%s}")
    whole = enclosing([brace, *inside], text, GROUP, leader(inside), [inside, label][: 1 + bool(label)])
    whole.x0, whole.x1 = min(box.x0 for box in (whole, *label)), max(box.x1 for box in (whole, *label))
    return whole, inside + label


def with_accents(boxes: list[PageBox]) -> list[PageBox]:
    for accent in sorted((box for box in boxes if box.kind == ACCENT), key=lambda box: box.bottom):
        bases = bases_of(accent, boxes)
        if not bases:
            continue
        command = accent.glyph.tex
        if len(bases) > 1 or accent.width > 0.52 * accent.size:
            command = _WIDE_ACCENTS.get(command, command)
        whole = enclosing(bases, command + "{%s}", ORDINARY, leader(bases), [bases])
        whole.top = accent.top
        boxes = [*without(boxes, [accent, *bases]), whole]
    return boxes


def bases_of(accent: PageBox, boxes: Sequence[PageBox]) -> list[PageBox]:
    """What an accent stands on. It is set a little to the right, for the slant."""
    size, x0, x1, y = accent.size, accent.x0, accent.x1, accent.middle
    near = [
        box
        for box in boxes
        if box.x0 < x1 and box.x1 > x0 and box.kind != ACCENT and box.middle < y < box.top + 0.7 * size
    ]
    if not near:
        return []
    best = min(near, key=lambda box: abs(box.centre + 0.08 * size - accent.centre) + (box.size < 0.8 * size) * size / 4)
    if accent.width < 0.75 * size:
        return [best]
    # A wide accent is centred on what it stands on, which may be wider still.
    spanned = [box for box in near if box is best or x0 - 0.1 * size < box.centre < x1]
    left, bottom = min(box.x0 for box in spanned), min(box.bottom for box in spanned)
    under = (box for box in without(boxes, spanned) if box.kind != ACCENT and bottom - 0.3 * size < box.middle < y)
    return spanned + [box for box in under if left < box.centre < 2 * accent.centre - left - 0.1 * size]
