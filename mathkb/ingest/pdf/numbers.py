"""Equation numbers: finding them in the margins of a column, on either side."""

import itertools
import re
from collections.abc import Sequence

from msgspec import Struct

from mathkb.ingest.pdf.boxes import ITALIC, LETTER, PageBox, by_left
from mathkb.ingest.pdf.rows import BoxRow, row_of
from mathkb.ingest.pdf.style import Column, column_of

_USUAL = re.compile(
    r"\((?:[A-Z]{1,4}[.\-–]?)?\d{1,3}(?:[.\-–](?:\d{1,3}|[A-Z])){0,3}[.\-]?(?:[a-z]|[ivx]+)?[′'’*∗]{0,3}\)"
)
_UNUSUAL = re.compile(r"\([\w.\-–′'’*∗⋆†‡]{1,12}\)|\[\d{1,3}[a-z]?\]")
_LONGEST = 12  # boxes


class Number(Struct):
    text: str
    x0: float
    x1: float
    y: float
    order: int
    is_left: bool


def without_numbers(
    strips: Sequence[BoxRow], columns: Sequence[Column], em: float
) -> tuple[list[BoxRow], list[Number]]:
    rest, numbers = [], []
    for strip in strips:
        boxes = strip.boxes
        found = None
        if boxes[-1].text in (")", "]") or boxes[0].text == "(":
            found = _at_right(strip, columns, em) or _at_left(strip, columns, em)
        if found is None:
            rest.append(strip)
            continue
        number, others = found
        numbers.append(number)
        if others:
            rest.append(row_of(others))
    return rest, numbers


def _text(boxes: Sequence[PageBox]) -> str | None:
    """Of boxes that are set tight, and in no formula's letters."""
    if any(b.x0 - a.x1 > 0.3 * a.size or abs(a.y - b.y) > 0.5 * a.size for a, b in itertools.pairwise(boxes)):
        return None
    return None if any(box.is_centred for box in boxes) else "".join(box.text for box in boxes)


def _number(boxes: Sequence[PageBox], text: str, *, is_left: bool) -> Number:
    plain = text[1:-1].replace("–", "-").replace("′", "'").replace("’", "'").replace("∗", "*")
    return Number(plain, boxes[0].x0, boxes[-1].x1, boxes[0].y, boxes[0].order, is_left)


def _is_label(boxes: Sequence[PageBox], text: str) -> bool:
    is_formula = any(box.kind == LETTER and box.glyph.style == ITALIC and box.glyph.is_math for box in boxes)
    return (
        bool(_UNUSUAL.fullmatch(text))
        and not (is_formula and len(boxes) > 3)
        and not re.fullmatch(r"\(\d{4}\w?\)", text)
    )


def _has_math(boxes: Sequence[PageBox]) -> bool:
    return any(box.glyph.is_math or box.text in ("=", "+", "<", ">") for box in boxes)


def _at_right(strip: BoxRow, columns: Sequence[Column], em: float) -> tuple[Number, list[PageBox]] | None:
    boxes = strip.boxes
    start = next(
        (at for at in range(len(boxes) - 3, max(-1, len(boxes) - _LONGEST), -1) if boxes[at].text in ("(", "[")), None
    )
    if start is None or not (text := _text(boxes[start:])) or boxes[start].size < 0.65 * em:
        return None
    others, end = boxes[:start], boxes[-1].x1
    is_flush = any(abs(end - column.x1) < 0.5 * em for column in columns)
    gap = boxes[start].x0 - max((box.x1 for box in others), default=-1e9)
    if not _USUAL.fullmatch(text):
        is_number = (is_flush or end > columns[-1].x1) and gap > 1.5 * em and _is_label(boxes[start:], text)
        is_number = is_number and (text[0] == "(" or _has_math(others))
    elif not others or gap > 1.5 * em:
        column = column_of(boxes[start].x0, end, columns, em)
        is_flush |= not others and any(0 < end - column.x1 < 4 * em for column in columns)  # under an overfull row
        is_number = is_flush or end > column.x1 - (0 if gap < 3 * em else 0.12 * column.width)
    else:
        # Prose may end its line with "Eq. (3)". A formula that crowds its number has no such words, and no such space.
        column = column_of(strip.x0, end, columns, em)
        is_prose = others[-1].kind == LETTER and len(others[-1].text) > 1 and not others[-1].glyph.is_math
        is_prose |= "".join(box.text for box in others[-2:]).lower() in ("eq.", "eqs.", "eqn.")
        is_prose = is_prose or (strip.count_words() > 2 and (gap < 0.9 * em or not _has_math(others)))
        is_prose = is_prose or (strip.count_words() > 0 and gap < 0.45 * em and strip.x0 < column.x0 + 0.1 * em)
        is_argument = gap < 0.2 * em and (
            others[-1].text not in ",." or (text in ("(0)", "(1)") and others[-1].text != ",")
        )
        is_number = end > column.x1 - 0.5 * em and not is_prose and not is_argument
    return (_number(boxes[start:], text, is_left=False), others) if is_number else None


def _at_left(strip: BoxRow, columns: Sequence[Column], em: float) -> tuple[Number, list[PageBox]] | None:
    boxes = sorted(strip.boxes, key=by_left)
    end = next((at + 1 for at, box in enumerate(boxes[:_LONGEST]) if box.text == ")"), None)
    if (
        end is None
        or not (text := _text(boxes[:end]))
        or not any(abs(strip.x0 - column.x0) < 0.3 * em for column in columns)
    ):
        return None
    taken = set(map(id, boxes[:end]))
    others = [box for box in strip.boxes if id(box) not in taken]
    gap = boxes[end].x0 - boxes[end - 1].x1 if others else 1e9
    if _USUAL.fullmatch(text):
        is_number = gap > 2 * em or (gap > 0.45 * em and strip.count_words() < 2 and _has_math(others))
    else:
        is_number = 3 * em < gap < 1e9 and _is_label(boxes[:end], text)
    return (_number(boxes[:end], text, is_left=True), others) if is_number else None
