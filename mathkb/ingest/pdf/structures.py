"""What stands over and under other things in a formula: fractions, roots, lines, braces, accents and limits.

Each function takes the boxes of one level of a formula, and replaces some of them by a box that holds them as parts.
"""

from collections.abc import Iterable, Sequence

from mathkb.ingest.pdf.boxes import (
    ACCENT,
    AXIS,
    BRACE,
    FRACTION,
    GROUP,
    LETTER,
    OPERATOR,
    ORDINARY,
    RADICAL,
    RELATION,
    ROMAN,
    RULE,
    SCRIPT_RATIO,
    Box,
    by_left,
    enclosing,
    without,
)

UP, DOWN = 1, -1
_WIDE_ACCENTS = {r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\vec": r"\overrightarrow", r"\bar": r"\overline"}
_MARKS_AS_ACCENTS = {r"\circ": r"\mathring", r"\ldots": r"\dddot", r"\sim": r"\tilde"}
_STRETCHED_ARROWS = {r"\longrightarrow": r"\xrightarrow", r"\longleftarrow": r"\xleftarrow"}


def stacked_on(line: Box, boxes: Iterable[Box], side: int, reach: float) -> list[Box]:
    """The boxes that lie on one side of a line, within its width, as far as they hang together."""
    x0, x1, y = line.x0, line.x1, line.middle
    spans = [
        (box.bottom - y, box.top - y, box) if side == UP else (y - box.top, y - box.bottom, box)
        for box in boxes
        if x0 < (box.x0 + box.x1) / 2 < x1 and (box.bottom + box.top - 2 * y) * side > 0 and box is not line
    ]
    spans.sort(key=lambda span: span[0])
    found: list[Box] = []
    for near, far, box in spans:
        is_wide_rule = box.kind == RULE and box.width > line.width + 0.5
        if near > reach + (0.4 * box.size if box.kind in (RULE, BRACE, OPERATOR) and found else 0) or is_wide_rule:
            break
        slack = 0.7 if box.kind in (RULE, BRACE) else 0.4 if box.kind == OPERATOR else 0.22
        reach = max(reach if found else 0, far + slack * box.size)
        found.append(box)
    return found


def _drawn_with(line: Box, found: list[Box], boxes: Sequence[Box]) -> list[Box]:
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


def is_bar_between(line: Box, above: Sequence[Box], below: Sequence[Box]) -> bool:
    """Whether a rule is a fraction's. An overline may have a row over it too, but that was not drawn just before it."""
    glyphs = [box for box in above if box.kind != RULE]
    if not glyphs or not below or not _is_centred_on(line, above) or not _is_centred_on(line, below):
        return False
    return min(box.order for box in below) != line.order + 1 or max(box.order for box in above) >= line.order - 6


def _is_centred_on(line: Box, boxes: Sequence[Box]) -> bool:
    x0, x1, size = min(box.x0 for box in boxes), max(box.x1 for box in boxes), max(box.size for box in boxes)
    return abs(x0 + x1 - line.x0 - line.x1) < 0.9 * size and x0 > line.x0 - 0.25 * size


def with_lines(boxes: list[Box]) -> list[Box]:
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


def is_roof_of(line: Box, sign: Box) -> bool:
    return sign.kind == RADICAL and abs(sign.x1 - line.x0) < 0.3 * sign.size > abs(sign.top - line.top)


def _root(line: Box, boxes: list[Box]) -> tuple[Box, list[Box]] | None:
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
    inside, like = without(inside, [sign]), leader(inside or [sign])
    text, parts = (r"\sqrt[%s]{%s}", [index, inside]) if index else (r"\sqrt{%s}", [inside])
    return enclosing([line, sign, *inside, *index], text, GROUP, like, parts), [sign, *inside, *index]


def leader(boxes: Sequence[Box]) -> Box:
    """A box that has the baseline and size of all of these."""
    lines = [box for box in boxes if box.kind == RULE]
    if lines:
        boxes = with_lines(list(boxes)) or boxes
    plain = [box for box in boxes if box.kind != ACCENT] or boxes
    largest = max(box.size for box in plain)
    return min((box for box in plain if box.size > SCRIPT_RATIO * largest or box.kind == FRACTION), key=by_left)


def _ruled(line: Box, boxes: list[Box]) -> tuple[Box, list[Box]] | None:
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


def _braced(brace: Box, boxes: list[Box]) -> tuple[Box, list[Box]] | None:
    side = UP if brace.glyph.tex == r"\underbrace" else DOWN
    inside = stacked_on(brace, boxes, side, 1.2 * brace.size)
    if not inside:
        return None
    beyond = [box for box in boxes if (brace.middle - box.middle) * side > 0 and box.kind != BRACE]
    label = _limit(brace, beyond, -side)
    text = brace.glyph.tex + "{%s}" + ("" if not label else "_{%s}" if side == UP else "^{%s}")
    whole = enclosing([brace, *inside], text, GROUP, leader(inside), [inside, label][: 1 + bool(label)])
    return whole, inside + label


def with_accents(boxes: list[Box]) -> list[Box]:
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


def bases_of(accent: Box, boxes: Iterable[Box]) -> list[Box]:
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
    return [box for box in near if box is best or x0 - 0.1 * size < box.centre < x1]


def with_limits(boxes: list[Box]) -> list[Box]:
    """Whatever is set small right over or under an operator, a name such as "lim", or a relation."""
    boxes.sort(key=by_left)
    least = SCRIPT_RATIO * max((box.size for box in boxes if not box.is_centred), default=0)
    bases = [
        box
        for index, box in enumerate(boxes)
        if (box.size > least or (box.kind == OPERATOR and box.height > 1.05 * least))
        and any(_is_stacked(other, box) for other in boxes[max(0, index - 3) : index + 4] if other.x0 < box.x1)
    ]
    taken: set[int] = set()
    for base in bases:
        if id(base) in taken:
            continue
        small = [box for box in boxes if box.size < SCRIPT_RATIO * base.size or base.kind == OPERATOR or _is_dots(box)]
        words = _name_around(base, boxes, small)
        base = enclosing(words, "%s", base.kind, base, [words], base.glyph) if len(words) > 1 else base
        under = _limit(base, [box for box in small if box.top < base.bottom + 0.05 * base.size], DOWN)
        over = _limit(base, [box for box in small if box.bottom > base.top - 0.05 * base.size], UP)
        under, over = (limit if _is_limit_of(base, limit, boxes) else [] for limit in (under, over))
        if under or over:
            taken.update(map(id, words + under + over))
            boxes = [*without(boxes, words + under + over), _limited(base, under, over)]
    return boxes


def _is_limit_of(base: Box, limit: list[Box], boxes: list[Box]) -> bool:
    """Or else these are the scripts of an integral, which lie partly over and under it and what follows it."""
    if not limit:
        return False
    x0, x1 = min(box.x0 for box in limit), max(box.x1 for box in limit)
    if "int" in base.glyph.tex:
        return all(box.top < base.bottom - 0.05 * base.size or box.bottom > base.top for box in limit)
    is_after_integral = any("int" in box.glyph.tex and x0 - 1.5 * base.size < box.x0 < x0 for box in boxes)
    return base.kind == OPERATOR or (
        abs((x0 + x1) / 2 - base.centre) < 0.3 * base.size and not (is_after_integral and len(base.text) < 2)
    )


def _is_dots(box: Box) -> bool:
    return box.glyph.tex == r"\ldots"


def _is_stacked(mark: Box, base: Box) -> bool:
    if mark.size >= SCRIPT_RATIO * base.size and base.kind != OPERATOR and not _is_dots(mark):
        return False
    gap = max(base.bottom - mark.top, mark.bottom - base.top)
    overlap = min(mark.x1, base.x1) - max(mark.x0, base.x0)
    return -0.05 * base.size < gap < 0.7 * base.size and overlap > min(0.2 * base.size, 0.6 * mark.width)


def _name_around(base: Box, boxes: list[Box], small: list[Box]) -> list[Box]:
    """The two words of "lim sup" or "arg max", where the limit is centred under both."""
    if base.kind != LETTER or base.glyph.style != ROMAN:
        return [base]
    words = (box for box in boxes if box.kind == LETTER and box.glyph.style == ROMAN and abs(box.y - base.y) < 0.3)
    other = next(
        (box for box in words if box is not base and max(box.x0 - base.x1, base.x0 - box.x1) < 0.3 * base.size), None
    )
    if other is None:
        return [base]
    pair = sorted([base, other], key=by_left)
    under = _limit(enclosing(pair, "", LETTER, base), [box for box in small if box.top < base.bottom], DOWN)
    centre = (min(box.x0 for box in under) + max(box.x1 for box in under)) / 2 if under else base.centre
    is_shared = abs(centre - (pair[0].x0 + pair[1].x1) / 2) < 0.15 * base.size and under
    return pair if is_shared and any(box.x0 < other.x1 and box.x1 > other.x0 for box in under) else [base]


def _limit(base: Box, candidates: list[Box], side: int) -> list[Box]:
    """Those of the boxes on one side of a base that hang together and are centred on it."""
    size, edge = base.size, base.top if side == UP else base.bottom
    found: list[Box] = []
    while True:  # one line of a stack at a time
        gaps = [(box.bottom - edge if side == UP else edge - box.top, box) for box in candidates]
        seeds = [
            box for gap, box in gaps if gap < (0.45 if found else 0.7) * size and box.x0 < base.x1 and box.x1 > base.x0
        ]
        if not seeds:
            return found
        seed = min(
            seeds, key=lambda box: (-round(box.size), abs(box.y - edge) // (0.4 * size), abs(box.centre - base.centre))
        )
        level = sorted((box for box in candidates if abs(box.y - seed.y) < 0.62 * seed.size), key=by_left)
        line = _centred_run(level, seed, base)
        found += line
        candidates = without(candidates, line)
        edge = max(box.top for box in line) if side == UP else min(box.bottom for box in line)


def _centred_run(boxes: list[Box], seed: Box, base: Box) -> list[Box]:
    at = start = end = next(index for index, box in enumerate(boxes) if box is seed)
    while start and boxes[start].x0 - max(box.x1 for box in boxes[max(0, start - 3) : start]) < 0.55 * base.size:
        start -= 1
    while end + 1 < len(boxes) and boxes[end + 1].x0 - max(box.x1 for box in boxes[start : end + 1]) < 0.55 * base.size:
        end += 1
    reach = min(base.centre - boxes[start].x0, max(box.x1 for box in boxes[start : end + 1]) - base.centre)
    reach += 0.15 * base.size + (0.5 * base.size if "int" in base.glyph.tex else 0)
    return [
        box
        for index, box in enumerate(boxes[start : end + 1], start)
        if index == at or abs(box.centre - base.centre) < reach
    ]


def _limited(base: Box, under: list[Box], over: list[Box]) -> Box:
    parts: list[Sequence[Box]] = [[base]]
    tex = base.glyph.tex
    if base.kind == OPERATOR or (base.kind == LETTER and base.glyph.style == ROMAN and len(base.text) > 1):
        text = "%s" + (r"\limits" if "int" in tex else "") + "_{%s}" * bool(under) + "^{%s}" * bool(over)
        parts += filter(None, (under, over))
    elif tex in _STRETCHED_ARROWS:
        text = _STRETCHED_ARROWS[tex] + "[%s]" * bool(under) + "{%s}"
        parts = [under, over] if under else [over]
    elif not under and len(over) == 1 and over[0].glyph.tex in _MARKS_AS_ACCENTS and base.kind != RELATION:
        text = _MARKS_AS_ACCENTS[over[0].glyph.tex] + "{%s}"
    else:
        text = r"\underset{%s}{" * bool(under) + r"\overset{%s}{" * bool(over) + "%s" + "}" * (bool(under) + bool(over))
        parts = [*filter(None, (under, over)), [base]]
    whole = enclosing(
        [base, *under, *over], text, base.kind if base.kind in (RELATION, OPERATOR) else GROUP, base, parts
    )
    if base.kind == LETTER:  # a wide limit reaches under the neighbours of a name
        whole.x0, whole.x1 = base.x0, base.x1
    return whole
