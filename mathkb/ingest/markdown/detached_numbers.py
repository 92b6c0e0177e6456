"""Equation numbers and anchors that stand beside a display: after it, above it, or in the next cell of a table."""

import re
from collections import Counter
from itertools import pairwise

from msgspec import Struct

from mathkb.ingest.markdown import typed_numbers
from mathkb.ingest.markdown.pieces import PLACEHOLDER, Anchor, Maths, Pieces, Verbatim
from mathkb.ingest.markdown.typed_numbers import PRINTED, has_number, only_number

_HELD = "\ue010\\d+\ue011"
_NUMBER = (
    rf"(?:(?:Eq(?:uation|n)?\.?[ \xa0]?)?\\?[(（] ?(?:Eq(?:uation|n)?\.? ?)?(?P<number>{PRINTED}|\*+) ?\\?[)）]"
    rf"|Eq(?:uation|n)?\.?[ \xa0](?P<worded>{PRINTED})|\\?\[(?P<square>{PRINTED})\\?\](?=\s*(?:\||</td>)))"
)
_ITEM = re.compile(rf"(?=[\ue010(（\\\[E])(?:\ue010(?P<piece>\d+)\ue011|{_NUMBER})")
_MARKUP = r"[ \t\xa0\u2003*^.,;…\\]|&(?:nbsp|emsp|ensp);|</?(?:su[bp]|span|b|strong|em|i|center|br|div)\b[^<>]*>"
_BREAK = r"\n[ \t>]*|\|(?:[ :]*-+[ :]*\|)*|</?(?:t[dhr]|p|table|tbody|thead)\b[^<>]*>"
_GAP = re.compile(rf"(?:{_MARKUP}|{_BREAK})*+")
_OPENS = re.compile(rf"(?:\A|\n[ \t>]*\n[ \t>]*|\||<td\b[^<>]*>)(?:{_MARKUP}|\n)*\Z")
_CLOSES = re.compile(rf"(?:{_MARKUP})*(?:\n|\Z|\||</(?:t[dh]|p)>)")
_NEW_ROW = re.compile(r"</tr>|\|[ \t]*\n")
_INLINE_RUN = re.compile(
    rf"(?:\n\n|\|)[ \t>]*(?P<left>\\?\({PRINTED}\\?\)(?:\s|\|)+)?"
    rf"(?P<run>{_HELD}(?:[ ,;]*(?:[a-z]+ ){{0,3}}{_HELD}){{0,4}})"
)
_NUMBER_AFTER = re.compile(
    rf"(?:{_MARKUP}|\||\s*</td><td>\s*|\n(?!\n))*+(?:{_HELD})?{_NUMBER}(?:{_MARKUP})*(?:\n\n|\n?\Z|\|)"
)
_ENDS_LINE = re.compile(r"[ .,;]*(?:\n\n|\n?\Z|\|)")
_EXPLAINS = re.compile(r"\s*(?:where|with|here|in which)\b", re.IGNORECASE)
_NEW_SENTENCE = re.compile(r" +[A-Z]")
_GOES_ON_AS_SUBJECT = re.compile(r"\s*(?:is|gives|shows|implies|yields|follows|becomes|holds|and \()")
_TAKEN = "\ue012"  # stands where a number was, until the emphasis and leader dots around it are gone too
_BEFORE_TAKEN = re.compile(r"(?:\*+|\^|<sup>)\Z")
_BETWEEN_PIECES = re.compile(r"(?<=\ue011)\s*\n\n\s*(?=\ue010(\d+))")
_BEGINS_WITH_INFIX = re.compile(r"\s*(?:\+|\\(?:o?times|cdot)\b)")
_RELATION = re.compile(r"[=<>≤≥≈]|\\(?:[lg]eq?|approx|sim|equiv|propto|to|in|subset|rightarrow)")
_SQUARE_NUMBER = re.compile(r"(\ue011[\s.,]{0,40})\\?\[(\d{1,3})\\?\](?=[ \t]*(?:\n\n|\n?\Z))")
_LOOK_BEHIND = 80


class _Item(Struct):
    start: int
    end: int
    display: Maths | None = None
    number: str | None = None
    anchor: Anchor | None = None
    held: int | None = None  # the piece that a number was written as


def with_numbers_attached(text: str, pieces: Pieces) -> str:
    """Give each display its printed number and its anchors, and return the text without them."""
    for maths in _displays(pieces):
        typed_numbers.tag_set_off_numbers(maths)
    # Before and after: a number in the formula outranks one beside it, but may need those to show the sequence.
    typed_numbers.tag_numbers_in_sequence(_displays(pieces), "")
    text = _INLINE_RUN.sub(lambda run: _as_display(run, pieces), _with_round_brackets(f"\n\n{text}"))
    items = _items(text, pieces)
    runs = [[items[0]]] if items else []
    for before, item in pairwise(items):
        if _GAP.fullmatch(text, before.end, item.start):
            runs[-1].append(item)
        else:
            runs.append([item])
    habit = Counter(_side(run) for run in runs if any(item.display for item in run))
    output, done = [], 0
    for run in runs:
        _attach_anchors(run)
        numbers = _free_numbers(text, run)
        attached = _attach_numbers(text, run, numbers, habit["above"] > habit["below"])
        for item in (item for item in run if item.number):
            is_used = item.start in attached
            if item.held is not None:
                pieces[item.held] = Verbatim("" if is_used or item in numbers else f"({item.number})")
            if is_used or (item.held is not None and item in numbers):
                lost = (
                    _TAKEN
                    if is_used
                    else pieces.warn(f"the number ({item.number}) stands by no formula that lacks one")
                )
                output += [text[done : item.start], lost]
                done = item.end
    text = _without_taken("".join(output) + text[done:])
    for at, piece in enumerate(pieces):
        if isinstance(piece, Maths) and piece.form == "inline" and (printed := typed_numbers.as_reference(piece.tex)):
            pieces[at] = Verbatim(printed)
    typed_numbers.tag_numbers_in_sequence(_displays(pieces), "".join(_prose(text, pieces)))
    return _BETWEEN_PIECES.sub(lambda gap: " " if _goes_on(pieces, int(gap[1])) else gap[0], text)


def _without_taken(text: str) -> str:
    parts = text.split(_TAKEN)
    for at in range(len(parts) - 1):
        opener = _BEFORE_TAKEN.search(parts[at][-8:])
        if opener and parts[at + 1].startswith(closer := opener[0].replace("<", "</")):
            parts[at], parts[at + 1] = parts[at].removesuffix(opener[0]), parts[at + 1].removeprefix(closer)
        parts[at] = parts[at].rstrip(" \t\xa0.…,;")
    return "".join(parts)


def _with_round_brackets(text: str) -> str:
    """`[2]` after a formula at the end of a line is a citation, unless such numbers count 1, 2, 3 through the paper."""
    numbers = [int(found[2]) for found in _SQUARE_NUMBER.finditer(text)]
    counts = len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1))
    return _SQUARE_NUMBER.sub(r"\1(\2)", text) if counts else text


def _displays(pieces: Pieces) -> list[Maths]:
    return [piece for piece in pieces if isinstance(piece, Maths) and piece.is_display and not only_number(piece.tex)]


def _goes_on(pieces: Pieces, at: int) -> bool:
    """Whether a display is a further line of the one above. Marker makes a paragraph of each line."""
    above, piece = pieces[at - 1], pieces[at]
    if not isinstance(above, Maths) or not isinstance(piece, Maths):
        return False
    return above.is_display and piece.is_display and bool(_BEGINS_WITH_INFIX.match(piece.tex))


def _prose(text: str, pieces: Pieces) -> list[str]:
    return [
        part if isinstance(part, str) else part.text if isinstance(part, Verbatim) else " "
        for part in pieces.split(text)
    ]


def _as_display(found: re.Match[str], pieces: Pieces) -> str:
    """Word sets a formula inline once a tab and a number share its line. Such a line is a display."""
    parts = pieces.split(found["run"])
    bookmark = found["run"][found["run"].rindex("\ue010") :] if isinstance(parts[-2], Anchor) else ""
    parts = [*parts[:-3], ""] if bookmark else parts
    formulas = [part for part in parts if isinstance(part, Maths) and part.form == "inline"]
    if len(formulas) != len(parts) // 2 or not any(_RELATION.search(formula.tex) for formula in formulas):
        return found[0]
    text, left = found.string, found["left"] or ""
    after = _NUMBER_AFTER.match(text, found.end())
    # "(1) $x>0$" is as often an item of a list.
    is_left = bool(re.search(r"[.|\t]", left)) and bool(_ENDS_LINE.match(text, found.end()))
    if not is_left and not (after and not left):
        return found[0]
    words = (part.tex if isinstance(part, Maths) else _between(str(part)) for part in parts[1:-1])
    stop = re.compile(r" *[.,;]").match(text, found.end())
    formulas[0].tex, formulas[0].form = "".join(words) + (stop[0].strip() if stop and after else ""), "display"
    first = PLACEHOLDER.search(found["run"])
    assert first is not None
    return text[found.start() : found.start("run")] + first[0] + bookmark


def _between(words: str) -> str:
    """The prose between two formulas of one line, as TeX."""
    stop, rest = words.strip()[:1] * words.strip().startswith((",", ";")), words.strip(" ,;")
    return f"{stop}\\quad\\text{{{rest} }}" if rest else f"{stop}\\quad " if stop else " "


def _items(text: str, pieces: Pieces) -> list[_Item]:
    items = []
    for found in _ITEM.finditer(text):
        piece = pieces[int(found["piece"])] if found["piece"] else None
        if piece is None:
            items.append(_Item(*found.span(), number=found["number"] or found["worded"] or found["square"]))
        elif isinstance(piece, Anchor):
            items.append(_Item(*found.span(), anchor=piece))
        elif isinstance(piece, Maths) and (number := only_number(piece.tex)):
            items.append(_Item(*found.span(), number=number, held=int(found["piece"]) if piece.is_display else None))
        elif isinstance(piece, Maths) and piece.is_display:
            items.append(_Item(*found.span(), display=piece))
    return items


def _side(run: list[_Item]) -> str:
    """Where a run puts its numbers, if its ends show that."""
    kinds = [bool(item.number) for item in run if not item.anchor]
    return "above" if kinds[0] > kinds[-1] else "below" if kinds[0] < kinds[-1] else ""


def _free_numbers(text: str, run: list[_Item]) -> list[_Item]:
    """The numbers of a run that are no part of a sentence."""
    numbers = [item for item in run if item.number]
    first, last = run[0], run[-1]
    opens = bool(_OPENS.search(text[max(0, first.start - _LOOK_BEHIND) : first.start]))
    if not opens and not (first.held is not None and text[first.start - 1 : first.start] == "\n"):
        displays = [item.start for item in run if item.display]
        numbers = [item for item in numbers if displays and item.start > displays[0]]
    if numbers and numbers[-1] is last and not _CLOSES.match(text, last.end):
        # On the display's own line, or before "where", a number is no subject of the words that follow it.
        gap = text[run[-2].end : last.start] if len(run) > 1 else "\n"
        # Nor is one such as (2.4) on the next line, which no list would begin with.
        is_sectional = len(run) > 1 and "." in (last.number or "") and _NEW_SENTENCE.match(text, last.end)
        is_apart = gap.count("\n") > (1 if is_sectional else 0)
        if _GOES_ON_AS_SUBJECT.match(text, last.end) or (is_apart and not _EXPLAINS.match(text, last.end)):
            numbers.pop()
    return numbers


def _attach_numbers(text: str, run: list[_Item], numbers: list[_Item], above_by_habit: bool) -> set[int]:
    """Give each number to a display next to it that has none. Returns the starts of those that found one."""
    free = {item.start for item in numbers}
    row = [item for item in run if item.display or item.start in free]
    starts = [at for at, item in enumerate(row) if item.display]
    attached = {start for at, end in pairwise([*starts, len(row)]) for start in _attach_to_rows(row[at:end])}
    places = [at for at, item in enumerate(row) if item.number]

    def beside(at: int) -> list[tuple[int, _Item]]:
        pairs = [(row[at - 1], row[at])] if at else []
        pairs += [(row[at], row[at + 1])] if at + 1 < len(row) else []
        found = [(_distance(text[one.end : other.start]), one if one.display else other) for one, other in pairs]
        found = found[::-1] if above_by_habit else found
        return [(distance, item) for distance, item in found if item.display and not has_number(item.display)]

    # Numbers with one neighbour to choose from go first, from either end.
    for at, is_forced in [*((at, True) for at in places + places[::-1]), *((at, False) for at in places)]:
        choices = [] if row[at].start in attached else beside(at)
        if len(choices) == 1 or (choices and not is_forced):
            display = min(choices, key=lambda choice: choice[0])[1].display
            assert display is not None
            display.number = row[at].number
            attached.add(row[at].start)
    printed = {number for item in row if item.display for number in typed_numbers.numbers_of(item.display)}
    return attached | {item.start for item in numbers if item.number in printed}


def _attach_to_rows(row: list[_Item]) -> set[int]:
    """Several numbers after one display are those of its lines."""
    display = row[0].display if row else None
    if display is None or len(row) < 3 or has_number(display):
        return set()
    lines = typed_numbers.rows_of(display.tex)
    if len(lines) != len(row) - 1:
        return set()
    display.tex = typed_numbers.aligned(
        [f"{line}\\tag{{{item.number}}}" for line, item in zip(lines, row[1:], strict=True)]
    )
    return {item.start for item in row[1:]}


def _distance(gap: str) -> int:
    return 100 if _NEW_ROW.search(gap) else 0 if "<td" in gap else min(gap.count("\n"), 2)


def _attach_anchors(run: list[_Item]) -> None:
    for order, sides in ((run, ("before", "around", "either")), (run[::-1], ("after", "either"))):
        latest = None
        for item in order:
            latest = item.display or latest
            if latest and item.anchor and item.anchor.name and item.anchor.side in sides:
                is_numbering = item.anchor.name.startswith("@")
                (latest.labels if is_numbering else latest.anchors).append(item.anchor.name.lstrip("@") or "@")
                item.anchor.name = ""
