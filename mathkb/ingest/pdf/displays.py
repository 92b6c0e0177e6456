"""Which lines of a page are displayed formulas, and which of them share a number."""

import re
from collections.abc import Sequence

from mathkb.formula.mathml_characters import text_to_tex
from mathkb.ingest.pdf.boxes import AXIS
from mathkb.ingest.pdf.lines import Line
from mathkb.ingest.pdf.numbers import Number
from mathkb.ingest.pdf.style import Style

ITEM = re.compile(r"[•◦▪∙–∗·] |\(?(?:[ivx]{1,4}|[a-z]|[A-Z]?\d{1,2})\)\.? |\(\$[a-z]\$\)\.? |\d{1,2}[.:] ")
_RUN_IN_NUMBER = re.compile(r"(?<!Eq\. )(?<!left)\(([A-Z]?\.?(?:\d+\.)*)(\d{1,3})\)\$?$")
_MULTLINE_GAP = 10  # points
_MOST_ROWS = 20  # on either side of a number


def give_numbers(
    lines: Sequence[Line], orders: Sequence[tuple[int, int]], numbers: Sequence[Number], style: Style
) -> list[tuple[int, Number]]:
    """Make a display of the line beside each number. `orders` has the first and last drawing command of each line."""
    em = style.size
    given = []
    for number in numbers:

        def distance(at: int, number: Number = number) -> float:
            line, (first, last) = lines[at], orders[at]
            is_next = min(abs(number.order - last), abs(first - number.order)) < 3 or first < number.order < last
            is_beside = line.column.x0 - em < number.x0 < line.column.x1 + 3 * em
            off = max(line.bottom - number.y - 0.3 * em, number.y + 0.3 * em - line.top, 0)
            # A number that finds no room goes over the formula on the left, and under it on the right.
            is_wrong_side = off > 0.3 * em and (line.y > number.y) == number.is_left
            penalty = 0 if is_beside or is_next else 1e3
            penalty += 1.5 * em * (line.word_share > 0.6 or not line.has_math) + 0.5 * em * is_wrong_side
            penalty += 1e3 * (off > 0.2 * em and line.word_share > 0.6 and line.indent < 0.3 * em)
            return off + 0.05 * abs(line.y - number.y) + penalty

        free = [at for at, line in enumerate(lines) if line.number is None and abs(line.y - number.y) < 12 * em]
        if free and distance(best := min(free, key=distance)) < 3 * em:
            lines[best].role, lines[best].number = "display", number.text
            given.append((best, number))
    return given


def mark_displays(lines: Sequence[Line], style: Style) -> None:
    for at, line in enumerate(lines):
        if line.role == "text" and _is_display(
            line, lines[at - 1] if at else None, lines[at + 1] if at + 1 < len(lines) else None, style
        ):
            line.role = "display"
    for at in range(len(lines) - 2, -1, -1):  # the first rows of a display that only a later row shows to be one
        line, below = lines[at], lines[at + 1]
        if line.role == "text" and below.role == "display" and _is_further_row(line, below, line, style):
            space = line.space_below(lines[at - 1] if at else None, style.leading)
            if space is None or space > 0.15 * style.size:
                line.role = "display"
    start = 0
    for at in range(1, len(lines)):
        if lines[at].role == "display" != lines[at - 1].role:
            start = at
        elif start and lines[at - 1].role == "display" and lines[at].role == "text":
            # A display has space around it. Lines with none are part of a listing or a paragraph.
            spaces = [lines[index].space_below(lines[index - 1], style.leading) for index in range(start, at + 1)]
            if all(space is not None and space < 0.08 * style.size for space in spaces) and not any(
                line.number or line.is_centred for line in lines[start:at]
            ):
                for line in lines[start:at]:
                    line.role = "text"


def _is_further_row(upper: Line, lower: Line, line: Line, style: Style) -> bool:
    is_near = lower.distance_below(upper) is not None and upper.bottom - lower.top < 1.2 * style.leading
    return is_near and line.has_math and line.word_share < 0.15 and line.words < 2 and not ITEM.match(line.text)


def _is_display(line: Line, above: Line | None, below: Line | None, style: Style) -> bool:
    em = style.size
    if not line.has_math or line.word_share > 0.75 or line.size < 0.6 * em:
        return False
    before = line.space_below(above, style.leading)
    after = below.space_below(line, style.leading) if below else None
    follows_display = above and above.role == "display" and before is not None and before < em
    is_formula = line.word_share < 0.15 or (line.indent > 3.5 * em and line.slack > em)
    if follows_display and is_formula and line.indent > 0.3 * em:
        return not ITEM.match(line.text)
    if ITEM.match(line.text) and line.indent < 4 * em:
        return False
    is_run_on = above and above.role == "text" and before is not None and before < 0.15 * em
    if is_run_on and above and line.x0 < above.x0 + 3 * em and (above.slack < em or not style.is_justified):
        return False
    if line.is_centred and line.indent > 0.8 * em:
        return line.word_share < 0.7 or line.indent > 3 * em
    if line.indent > 4 * em:
        return line.word_share < 0.55
    is_set_off = (before is None or before > 0.2 * em) and (after is None or after > 0.15 * em)
    opens_with_word = bool(re.match(r"[^\W\d]{2}", line.text))
    if line.indent > 0.3 * em:
        return not opens_with_word and (line.word_share < 0.12 or (is_set_off and line.word_share < 0.35))
    is_alone = before is not None or (after is not None and above is not None)
    return (
        not opens_with_word
        and line.word_share < 0.2
        and is_set_off
        and is_alone
        and (before is not None or line.x1 - line.x0 > 8 * em)
    )


def share_numbers(
    lines: Sequence[Line], orders: Sequence[tuple[int, int]], given: Sequence[tuple[int, Number]], em: float
) -> None:
    """Mark the rows that have one number between them."""
    for at, number in given:
        for line in _drawn_around(number, lines, orders, at, em):
            line.role = "display"
        start = end = at
        while start and _is_free(lines[start - 1]) and _is_close(lines[start - 1], lines[start], em):
            start -= 1
        while end + 1 < len(lines) and _is_free(lines[end + 1]) and _is_close(lines[end], lines[end + 1], em):
            end += 1
        if not _is_of_all(number, lines[start : end + 1], at - start, orders[at][0], em):
            # Level with one row, it is that row's alone, unless it was drawn before or after all the rows.
            is_outside = (at > start and orders[at - 1][0] > number.order) or (
                at < end and orders[at + 1][1] < number.order
            )
            is_level = abs(lines[at].y - number.y) < 0.12 * em
            start, end = (at, at) if is_level and not is_outside else _centred_on(number, lines, start, at, end, em)
        lines[at].number, lines[start].number = None, number.text
        for line in lines[start + 1 : end + 1]:
            line.continues = True


def _drawn_around(
    number: Number, lines: Sequence[Line], orders: Sequence[tuple[int, int]], at: int, em: float
) -> Sequence[Line]:
    """The rows of a block that was drawn whole before its number, or after it, whatever each row looks like."""
    near = range(max(0, at - _MOST_ROWS), min(len(lines), at + _MOST_ROWS + 1))
    if number.is_left:
        ends = [
            (first, last)
            for first in near[: at - near.start]
            for last in near[at - near.start :]
            if 0 < orders[first][0] - number.order < 3
        ]
    else:
        ends = [
            (first, last)
            for last in near[at - near.start + 1 :]
            for first in near[: at - near.start + 1]
            if 0 < number.order - orders[last][1] < 3
        ]
    for first, last in ends:
        rows = lines[first : last + 1]
        is_centred = abs((rows[0].top + rows[-1].bottom) / 2 - number.y - AXIS * em) < 0.4 * em
        if is_centred and all(row.number is None or row is lines[at] for row in rows):
            return rows
    return ()


def _is_of_all(number: Number, rows: Sequence[Line], at: int, first_order: int, em: float) -> bool:
    """Whether a number at the first or last of these rows belongs to all of them."""
    row = rows[at]
    if at != (0 if number.is_left else len(rows) - 1):
        return False
    room = row.x0 - number.x1 if number.is_left else number.x0 - row.x1
    is_beside = row.bottom < number.y + 0.3 * em < row.top
    is_pushed_off = not is_beside and (number.y > row.y) == number.is_left
    if is_pushed_off and room > em:  # by another row than this
        return True
    if number.is_left:  # there, only the number of a whole display is drawn before the first row
        return number.order < first_order and number.y > row.y - 0.12 * em
    # `multline` sets its first row ten points from the left, and its last ten points from the number.
    return is_beside and abs(room - _MULTLINE_GAP) < 2.5 and abs(rows[0].indent - _MULTLINE_GAP) < 2


def _centred_on(number: Number, lines: Sequence[Line], start: int, at: int, end: int, em: float) -> tuple[int, int]:
    """The first and last of the rows around one whose middle a number stands beside."""
    axis = number.y + AXIS * em
    spans = [
        (off - 0.2 * em * (last - first), first, last)
        for first in range(max(start, at - _MOST_ROWS), at + 1)
        for last in range(at, min(end, at + _MOST_ROWS) + 1)
        if first < last and (off := abs((lines[first].top + lines[last].bottom) / 2 - axis)) < 0.65 * em
    ]
    return min(spans, default=(0, at, at))[1:]


def _is_close(upper: Line, lower: Line, em: float) -> bool:
    return lower.distance_below(upper) is not None and upper.bottom - lower.top < 2 * em


def _is_free(line: Line) -> bool:
    return line.role == "display" and line.number is None and not line.continues


def recover_numbers(lines: Sequence[Line]) -> None:
    """A number that a formula has run into reads as its end, but is known by the gap that it fills in the sequence."""
    numbers = {line.number for line in lines}
    for line in lines:
        if line.number or line.slack > line.size or not line.has_math or line.role not in ("text", "display"):
            continue
        found = _RUN_IN_NUMBER.search(line.text[-30:].replace("\\mathrm{", "").replace("}", ""))
        if not found or (number := found[1] + found[2]) in numbers or f"{found[1]}{int(found[2]) - 1}" not in numbers:
            continue
        if line.role == "display" or line.indent > 0.3 * line.size or line.word_share < 0.3:
            tex = line.tex or "".join(
                piece.text if piece.kind == "math" else text_to_tex(piece.text) for piece in line.pieces
            )
            end = tex.rindex("(")
            line.role, line.number, line.tex = (
                "display",
                number,
                tex[:end] + "}" * (tex[end:].count("}") - tex[end:].count("{")),
            )
