"""What a page holds beside its running text: captions, tables, the labels of figures, and footnotes."""

import re
from collections.abc import Sequence
from itertools import pairwise

from mathkb.ingest.pdf.boxes import BOLD, SANS, PageBox
from mathkb.ingest.pdf.headings import is_plain_heading
from mathkb.ingest.pdf.lines import Line
from mathkb.ingest.pdf.style import Style

CAPTION = re.compile(
    r"(?:Supplementary |Extended Data )?(?P<word>(?i:fig(?:ure|\.)?|tab(?:le|\.)|algorithm|listing)) ?"
    r"(?:[A-Z]{0,2}\.?\d{1,3}(?:\.\d{1,3})?[a-z]?|[IVXL]+)\b(?P<stop> ?[.:|—–]|$)?"
)
_MAX_RULES = 200


def mark_tables(lines: Sequence[Line], rules: Sequence[PageBox], style: Style) -> None:
    """A table is what lies between two rules of the same length, if that is not running text."""
    em = style.size
    wide = sorted((rule for rule in rules if rule.width > 5 * em), key=lambda rule: -rule.y)[:_MAX_RULES]
    captions = [line for line in lines if CAPTION.match(line.text)] if wide else []
    for at, upper in enumerate(wide):
        lower = next((rule for rule in wide[at + 1 :] if abs(rule.x0 - upper.x0) + abs(rule.x1 - upper.x1) < 3), None)
        if lower is None:
            continue
        inside = [
            line for line in lines if lower.y < line.y < upper.y and upper.x0 - em < line.x0 and line.x1 < upper.x1 + em
        ]
        if any(line.number or is_plain_heading(line) for line in inside):
            continue
        is_listing = any(line.text.startswith("Algorithm") and 0 < line.y - upper.y < 3 * em for line in captions)
        is_captioned = upper.y - lower.y < 8 * em and any(line.text[:3].lower() == "tab" for line in captions)
        if is_listing or _are_cells(inside, upper.width, is_captioned=is_captioned):
            for line in inside:
                line.role = "table"


def _are_cells(lines: Sequence[Line], width: float, *, is_captioned: bool) -> bool:
    full = sum(line.words > 3 and not line.gaps and line.x1 - line.x0 > 0.85 * width for line in lines)
    if is_captioned and not any(line.words > 6 and not line.gaps for line in lines):
        return True
    is_formula = len(lines) < 4 and all(line.has_math and line.word_share < 0.3 and line.gaps < 2 for line in lines)
    has_gaps = 3 * sum(line.gaps > 0 for line in lines) >= len(lines)
    lies_between_tables = full > 1 and any(CAPTION.match(line.text) for line in lines)
    return has_gaps and 2 * full < len(lines) and not is_formula and not lies_between_tables


def mark_captions(lines: Sequence[Line], style: Style) -> None:
    for at, line in enumerate(lines):
        above = lines[at - 1] if at else None
        space = line.space_below(above, style.leading * min(1, 1.05 * line.size / style.size))
        if line.role not in ("text", "table"):
            continue
        if above and above.role == "caption" and space is not None and line.role == "text":
            is_same_type = abs(line.size - above.size) < 0.06 * line.size or line.has_math or above.text.isupper()
            ended = (
                above.slack > 2 * line.size and not above.is_centred and above.text.endswith(".") and style.is_justified
            )
            if (
                space < 0.3 * line.size
                and is_same_type
                and line.gaps < 2
                and not (ended and line.size > 0.97 * style.size)
            ):
                line.role, line.continues = "caption", True
                continue
        if found := CAPTION.match(line.text):
            is_set_off = (
                space is None
                or space > 0.3 * line.size
                or (above and above.role != "text")
                or (above and above.words < 2)
            )
            is_marked = line.pieces[0].is_emphasised or line.size < 0.95 * style.size or found["word"].isupper()
            opens_sentence = line.text[found.end() :].lstrip()[:1].isupper()
            if is_set_off and (found["stop"] is not None or (is_marked and opens_sentence)):
                line.role = "caption"


def mark_float_contents(lines: Sequence[Line], style: Style) -> None:
    """What stands next to a caption and is not running text is the figure or table itself."""
    for at, line in enumerate(lines):
        if line.role != "caption" or line.continues:
            continue
        end = next((index for index in range(at + 1, len(lines)) if not lines[index].continues), len(lines))
        is_table = line.text[:3].lower() != "fig"
        for side in (reversed(lines[:at]), lines[end:] if is_table else ()):
            for other in side:
                if other.role not in ("text", "table") or other.number or _is_running_text(other, style):
                    break
                if is_table and other.role == "text" and not other.gaps:
                    break
                if (
                    other.column.x0 > line.column.x1
                    or other.column.x1 < line.column.x0
                    or (not is_table and other.y < line.y)
                ):
                    break
                other.role = "table" if is_table else "ignored"


def _is_running_text(line: Line, style: Style) -> bool:
    if is_plain_heading(line) or (line.style == BOLD and line.text.isupper() and not line.gaps and line.words > 1):
        return True
    if abs(line.size - style.size) > 0.06 * style.size and line.size < style.size:
        return line.words > 6 and line.slack < style.size and not line.gaps
    is_flush = line.indent < 2.6 * style.size and not line.gaps
    return (is_flush and line.words > 0 and (line.family == style.family or line.words > 1)) or (
        line.has_math and line.text.endswith((".", ",", ".$", ",$"))
    )


def mark_strays(lines: Sequence[Line], style: Style) -> None:
    """Scraps in another type than the text's, away from the margin, are the labels of a drawing."""
    em = style.size
    for at, line in enumerate(lines):
        if line.role != "text" or line.words > 2 or line.indent < 3 * em or line.page == 1:
            continue
        is_foreign = line.size < 0.72 * em or (
            line.style == SANS and line.family != style.family and line.size < 0.95 * em
        )
        is_further_row = line.has_math and any(other.number for other in lines[max(0, at - 2) : at + 3])
        if (is_foreign or (line.gaps > 2 and not line.has_math)) and not is_further_row:
            line.role = "ignored"


def mark_footnotes(lines: Sequence[Line], style: Style) -> None:
    """Small type at the foot of a column, under a short rule or beginning with a raised mark."""
    text = [line for line in lines if line.role in ("text", "display")]
    small = 0.95 * style.size
    for at, line in enumerate(text):
        is_marked = bool(line.pieces) and line.pieces[0].kind == "mark"
        if line.role != "text" or line.size > small or not (is_marked or line.is_under_rule):
            continue
        lower = [
            other
            for other in text
            if other.y < line.y
            and line.column.x0 < other.x1
            and other.x0 < line.column.x1
            and other.indent < 0.4 * other.column.width
        ]
        if any(other.size > small and other.words > 2 for other in lower):
            continue
        line.role = "footnote"
        for above, other in pairwise(text[at:]):
            if (
                other.size > small
                or other.distance_below(above) is None
                or (other.pieces and other.pieces[0].kind == "mark")
            ):
                break
            if other.role == "text":
                other.role = "footnote"
            other.continues = other.continues or other.role == "footnote"
