"""The reading order of a page. Typesetters draw in it, but some programs draw two columns line by line."""

from collections import Counter
from itertools import pairwise

from mathkb.ingest.pdf.rows import BoxRow, row_of

_LEAST_LINES = 6


def in_reading_order(strips: list[BoxRow]) -> list[BoxRow]:
    """Where most lines of prose jump a gutter, cut them there, and put the left parts before the right."""
    lines = [strip for strip in strips if len(strip.boxes) > 10 and strip.x1 - strip.x0 > 30 * strip.size]
    starts = Counter(
        round(right.x0)
        for line in lines
        for left, right in pairwise(line.boxes)
        if right.x0 - left.x1 > 0.9 * line.size and abs(2 * right.x0 - line.x0 - line.x1) < 10 * line.size
        if line.count_words() > 7
    )
    start, count = starts.most_common(1)[0] if starts else (0, 0)
    if count < max(_LEAST_LINES, sum(strip.count_words() > 3 for strip in strips) // 2 if count else 0):
        return strips
    ordered: list[BoxRow] = []
    rights: list[BoxRow] = []
    for strip in strips:
        if any(box.x0 < start - 0.5 * strip.size < box.x1 for box in strip.boxes):  # it spans both columns
            ordered += [*rights, strip]
            rights = []
            continue
        left = [box for box in strip.boxes if box.x0 < start - 1]
        right = [box for box in strip.boxes if box.x0 >= start - 1]
        ordered += [row_of(left)] if left else []
        rights += [row_of(right)] if right else []
    return ordered + rights
