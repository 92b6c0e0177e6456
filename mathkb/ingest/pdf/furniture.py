"""Running heads, page numbers and tables of contents, which are no part of a paper's text."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from mathkb.ingest.pdf.boxes import BOLD
from mathkb.ingest.pdf.lines import Line
from mathkb.ingest.pdf.style import Style

_PAGE_NUMBER = re.compile(r"(?:Page |[-–—] ?)?(?:\d{1,6}(?:-\d{1,3})?|[ivxl]{1,6})(?: ?(?:of|/) ?\d{1,4}| ?[-–—])?")
_LEADERS = re.compile(r"(?:\. ?){6,}\$? ?\d{0,4}$")
_CONTENTS = re.compile(r"(?i)(?:table of )?contents")
_ENTRY = re.compile(r"[\dA-Z]{1,2} [A-Z][^\d]{4,} \d{1,3}")
_OUTER_LINES = 3


def mark_furniture(pages: Sequence[Sequence[Line]], style: Style) -> None:
    """A line at the top or foot of a page is furniture if others like it stand at that height on other pages."""
    for side in (1, -1):
        by_height: dict[int, list[Line]] = defaultdict(list)
        for page in pages:
            outer = _outer_lines(page, side, style)
            for line in outer:
                by_height[round(line.y / 3)].append(line)
            if outer and _PAGE_NUMBER.fullmatch(outer[0].text):
                outer[0].role = "ignored"
        for height, lines in by_height.items():
            level = [line for near in (-1, 0, 1) for line in by_height.get(height + near, ())]
            texts = Counter(map(_without_digits, level))
            offsets = Counter(
                int(found) - line.page for line in level for found in re.findall(r"^\d{1,4}\b|\b\d{1,4}$", line.text)
            )
            is_band = 2 * sum(count for count in texts.values() if count > 1) > len(level) or 2 * max(
                offsets.values(), default=0
            ) > max(len(level), 2)
            for line in lines:
                if (is_band or texts[_without_digits(line)] > 2) and not (
                    line.size > 1.15 * style.size and line.page == 1
                ):
                    line.role = "ignored"
    _mark_contents([line for page in pages for line in page if line.role != "ignored"])


def _without_digits(line: Line) -> str:
    return re.sub(r"[\d\s]+", "", line.text)


def _outer_lines(page: Sequence[Line], side: int, style: Style) -> list[Line]:
    """The lines at the top (1) or foot (-1) of a page that a gap sets off from the rest."""
    lines = sorted(page, key=lambda line: -side * line.y)[: _OUTER_LINES + 1]
    gaps = [at for at in range(1, len(lines)) if abs(lines[at - 1].y - lines[at].y) > 1.25 * style.leading]
    outer = lines[: gaps[-1]] if gaps else lines if len(page) == 1 else []
    return [
        line
        for line in outer
        if line.number is None and not line.continues and (line.role != "display" or line.words > 1)
    ]


def _mark_contents(lines: Sequence[Line]) -> None:
    missed = None  # lines since the last entry, while in a table of contents
    for at, line in enumerate(lines):
        is_entry = (
            missed is not None
            and line.slack < line.size
            and (line.gaps or line.role == "display")
            and re.search(r" \d{1,4}$", line.text)
        )
        is_entry = is_entry or (
            line.style == BOLD and line.gaps and line.slack < line.size and _ENTRY.fullmatch(line.text)
        )
        if (
            is_entry
            or _CONTENTS.fullmatch(line.text)
            or (line.words and _LEADERS.search(line.text.replace("...", ". . . ")))
        ):
            for entry in lines[at - (missed or 0) : at + 1]:
                entry.role = "ignored"
            missed = 0
        elif missed is not None:
            missed = missed + 1 if missed < 2 else None
