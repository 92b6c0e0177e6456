"""The list of references: where it is, and where each entry begins."""

import re
from collections.abc import Sequence

from mathkb.ingest.pdf.headings import number_and_title
from mathkb.ingest.pdf.lines import Line
from mathkb.ingest.pdf.style import Style

_HEADING = re.compile(
    r"(?i)(?:supplementa\w+ |cited )?(?:references?(?: and notes| cited)?|bibliograph(?:y|ie)|literature?(?: cited)?"
    r"|works cited|références|literaturverzeichnis)"
)
_BRACKETED = re.compile(r"\[(?P<label>[^\[\]]{1,24})\] ?")
_NUMBERED = re.compile(r"(?P<label>\d{1,4})(?:\.(?!\d)|\)) ?|(?P<bare>\d{1,4}) (?=[A-Z])")
_LOOKS_CITED = re.compile(r"\b(?:19|20)\d\d\b|arXiv")
_LINES_OF_AN_ENTRY = 14


def label_of(line: Line) -> str | None:
    if line.pieces and line.pieces[0].kind == "mark":
        return line.pieces[0].text.strip("[]()")
    found = _BRACKETED.match(line.text) or _NUMBERED.match(line.text)
    return found and re.sub(r"[${}^]", "", found[found.lastgroup or 0])


def mark_references(lines: Sequence[Line], style: Style) -> None:
    """`lines` are the running text, the headings and the footnotes, as which entries in small type may have passed."""
    at = 0
    while at < len(lines):
        line = lines[at]
        is_heading = len(line.text) < 40 and _HEADING.fullmatch(number_and_title(line.text)[1]) and line.text[0] != "r"
        below = lines[at + 1 : at + 12] if is_heading else ()
        if below and (below[0].text.startswith("[1]") or any(_LOOKS_CITED.search(other.text) for other in below)):
            line.role = "ignored"
            at = _mark_entries(lines, at + 1, style)
        elif _opens_list(lines, at):
            at = _mark_entries(lines, at, style)
        else:
            at += 1


def _opens_list(lines: Sequence[Line], at: int) -> bool:
    """Whether entries 1, 2, 3 and 4 begin here, as they do with no heading in physics journals."""
    if ("1" not in lines[at].text[:2] and not (lines[at].pieces and lines[at].pieces[0].text == "1")) or label_of(
        lines[at]
    ) != "1":
        return False
    wanted, last = 2, at
    for index in range(at + 1, len(lines)):
        if wanted > 4 or index - last > _LINES_OF_AN_ENTRY:
            break
        if label_of(lines[index]) == str(wanted):
            wanted, last = wanted + 1, index
    cited = sum(bool(_LOOKS_CITED.search(line.text)) for line in lines[at : last + 3])
    return (
        wanted > 4
        and cited > 2
        and all(abs(line.size - lines[at].size) < 0.3 for line in lines[at:last] if line.words > 3)
    )


def _mark_entries(lines: Sequence[Line], start: int, style: Style) -> int:
    """Returns where the list ends."""
    first = next(
        (line for line in lines[start : start + 8] if line.role != "footnote" and label_of(line)), lines[start]
    )
    label = label_of(first)
    if label is None or (label.isdigit() and label != "1" and first.text[0] != "["):
        first, label = lines[start], None
    number = int(label) if label and label.isdecimal() else None
    hangs = any(0.4 * first.size < line.indent - first.indent < 4 * first.size for line in lines[start : start + 30])
    above: Line | None = None
    for at in range(start, len(lines)):
        line = lines[at]
        if above is None and line is not first:
            continue
        if (
            line.role == "footnote"
            and first.role != "footnote"
            and label_of(line) != str(number)
            and line.size < 0.97 * first.size
        ):
            continue
        space = line.space_below(above, style.leading * line.size / style.size)
        found = label_of(line) if label else None
        if number is not None:
            begins = (
                found is not None and found.isdecimal() and 0 <= int(found) - number < (3 if line.text[0] == "[" else 1)
            )
            number = int(found or 0) + 1 if begins else number
        elif label:
            begins = (
                line.text.startswith("[")
                and found is not None
                and line.indent < first.indent + 2.5 * line.size
                and "arXiv" not in found
                and (
                    above is None
                    or above.text.endswith(".")
                    or above.slack > line.size
                    or line.indent < above.indent - 1
                )
            )
        else:
            begins = (
                _is_outdented(line, lines[max(start, at - 12) : at + 12])
                if hangs
                else above is None or (space or 0) > 0.15 * line.size or (space is None and above.text.endswith("."))
            )
        is_other_type = line.size > 1.06 * first.size and line.words > 1
        is_apart = (space is not None and space > 1.2 * line.size) or (
            space is None
            and above is not None
            and line.indent < first.indent + 0.4 * line.size
            and hangs
            and line.words > 3
        )
        if above and (
            (line.role == "heading" and (not begins or not label))
            or line.number
            or is_other_type
            or (label and not begins and is_apart)
        ):
            return at
        line.role, line.continues, above = "reference", not begins and above is not None, line
    return len(lines)


def _is_outdented(line: Line, near: Sequence[Line]) -> bool:
    """Whether no line of the same list and column begins further left."""
    beside = [other.x0 - line.x0 for other in near if other.page == line.page and abs(other.size - line.size) < 0.3]
    if any(0.4 * line.size < abs(offset) < 4 * line.size for offset in beside):
        return not any(-4 * line.size < offset < -0.4 * line.size for offset in beside)
    return line.indent < 0.4 * line.size


def without_label(text: str, label: str | None) -> str:
    found = label and (_BRACKETED.match(text) or _NUMBERED.match(text))
    return text[found.end() :] if found else text
