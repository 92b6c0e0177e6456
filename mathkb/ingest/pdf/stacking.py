"""Limits: what is set small right over or under an operator, a name, a relation or a horizontal brace."""

from collections.abc import Sequence

from mathkb.ingest.pdf.boxes import (
    CLOSE,
    FRACTION,
    GROUP,
    LETTER,
    OPEN,
    OPERATOR,
    PUNCTUATION,
    RELATION,
    ROMAN,
    SCRIPT_RATIO,
    PageBox,
    by_left,
    enclosing,
    without,
)

UP, DOWN = 1, -1
_MARKS_AS_ACCENTS = {r"\circ": r"\mathring", r"\ldots": r"\dddot", r"\sim": r"\tilde"}
_STRETCHED_ARROWS = {r"\longrightarrow": r"\xrightarrow", r"\longleftarrow": r"\xleftarrow"}


def with_limits(boxes: list[PageBox]) -> list[PageBox]:
    """Whatever is set small right over or under an operator, a name such as "lim", or a relation."""
    boxes.sort(key=by_left)
    least = SCRIPT_RATIO * max((box.size for box in boxes if not box.is_centred), default=0)
    bases = [
        box
        for index, box in enumerate(boxes)
        if (box.size > least or (box.kind == OPERATOR and box.height > 1.05 * least))
        and box.kind not in (FRACTION, PUNCTUATION, OPEN, CLOSE)
        and any(_is_stacked(other, box) for other in boxes[max(0, index - 3) : index + 4] if other.x0 < box.x1)
    ]
    taken: set[int] = set()
    for base in bases:
        if id(base) in taken:
            continue
        small = [box for box in boxes if box.size < SCRIPT_RATIO * base.size or base.kind == OPERATOR or _is_dots(box)]
        words = _name_around(base, boxes, small)
        base = enclosing(words, "%s", base.kind, base, [words], base.glyph) if len(words) > 1 else base
        small = without(small, words)
        under = limit_of(
            base, [box for box in small if box.top < min(base.bottom + 0.05 * base.size, base.middle)], DOWN
        )
        over = limit_of(base, [box for box in small if box.bottom > max(base.top - 0.05 * base.size, base.middle)], UP)
        under, over = (limit if _is_limit_of(base, limit, boxes) else [] for limit in (under, over))
        if under or over:
            taken.update(map(id, words + under + over))
            boxes = [*without(boxes, words + under + over), _limited(base, under, over)]
    return boxes


def _is_limit_of(base: PageBox, limit: list[PageBox], boxes: list[PageBox]) -> bool:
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


def _is_dots(box: PageBox) -> bool:
    return box.glyph.tex == r"\ldots"


def _is_stacked(mark: PageBox, base: PageBox) -> bool:
    if mark.size >= SCRIPT_RATIO * base.size and base.kind != OPERATOR and not _is_dots(mark):
        return False
    gap = max(base.bottom - mark.top, mark.bottom - base.top)
    overlap = min(mark.x1, base.x1) - max(mark.x0, base.x0)
    return -0.05 * base.size < gap < 0.7 * base.size and overlap > min(0.2 * base.size, 0.6 * mark.width)


def _name_around(base: PageBox, boxes: list[PageBox], small: list[PageBox]) -> list[PageBox]:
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
    under = limit_of(enclosing(pair, "", LETTER, base), [box for box in small if box.top < base.bottom], DOWN)
    centre = (min(box.x0 for box in under) + max(box.x1 for box in under)) / 2 if under else base.centre
    is_shared = abs(centre - (pair[0].x0 + pair[1].x1) / 2) < 0.15 * base.size and under
    return pair if is_shared and any(box.x0 < other.x1 and box.x1 > other.x0 for box in under) else [base]


def limit_of(base: PageBox, candidates: list[PageBox], side: int) -> list[PageBox]:
    """Those of the boxes on one side of a base that hang together and are centred on it."""
    size, edge = base.size, base.top if side == UP else base.bottom
    found: list[PageBox] = []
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
        level = sorted(
            (
                box
                for box in candidates
                if abs(box.y - seed.y) < (0.75 if box.size < SCRIPT_RATIO * seed.size else 0.62) * seed.size
            ),
            key=by_left,
        )
        line = _centred_run(level, seed, base)
        found += line
        candidates = without(candidates, line)
        edge = max(box.top for box in line) if side == UP else min(box.bottom for box in line)


def _centred_run(boxes: list[PageBox], seed: PageBox, base: PageBox) -> list[PageBox]:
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


def _limited(base: PageBox, under: list[PageBox], over: list[PageBox]) -> PageBox:
    parts: list[Sequence[PageBox]] = [[base]]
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
