"""Running heads, page and line numbers and tables of contents, which are no part of a paper's text."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from mathkb.ingest.pdf.boxes import BOLD, DIGIT, PageBox, without
from mathkb.ingest.pdf.lines import Line
from mathkb.ingest.pdf.style import Style

_PAGE_NUMBER = re.compile(r"(?:Page |[-–—] ?)?(?:\d{1,6}(?:-\d{1,3})?|[ivxl]{1,6})(?: ?(?:of|/) ?\d{1,4}| ?[-–—])?")
_LEADERS = re.compile(r"(?:\. ?){6,}\$? ?\d{0,4}$")
_CONTENTS = re.compile(r"(?i)(?:table of )?contents")
_ENTRY = re.compile(r"[\dA-Z]{1,2} [A-Z][^\d]{4,} \d{1,3}")
_OUTER_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_LEAST_LINE_NUMBERS = 8
_OUTER_LINES = 3


def mark_furniture(pages: Sequence[Sequence[Line]], style: Style) -> None:
    """A line at the top or foot of a page is furniture if others like it stand at that height on other pages."""
    heights = Counter(_height(line) for page in pages[1:] for line in page)
    for side in (1, -1):
        by_height: dict[int, list[Line]] = defaultdict(list)
        for page in pages:
            outer = _outer_lines(page, side, style)
            for line in outer:
                by_height[_height(line)].append(line)
            if outer and _PAGE_NUMBER.fullmatch(outer[0].text):
                outer[0].role = "ignored"
        for height, lines in by_height.items():
            near = (height - 1, height, height + 1)
            level = [line for other in near for line in by_height.get(other, ())]
            if sum(heights[other] for other in near) > 2 * len(level):  # the text of most pages reaches here
                continue
            texts = Counter(map(_without_digits, level))
            is_band = 2 * sum(count for count in texts.values() if count > 1) > len(level) or _counts_pages(level)
            for line in lines:
                may_be_title = line.page == 1 and line.size > 1.15 * style.size
                if (is_band or texts[_without_digits(line)] > 2) and not may_be_title:
                    line.role = "ignored"
    _mark_contents([line for page in pages for line in page if line.role != "ignored"])


def _height(line: Line) -> int:
    return round(line.y / 3)


def _counts_pages(lines: Sequence[Line]) -> bool:
    """Whether most of the lines begin or end with a number that goes up with the page."""
    offsets = Counter(int(found) - line.page for line in lines for found in _OUTER_NUMBER.findall(line.text))
    return 2 * max(offsets.values(), default=0) > max(len(lines), 2)


def without_line_numbers(boxes: list[PageBox]) -> list[PageBox]:
    """A manuscript may count its lines in small type in the margin."""
    sizes = sorted(box.size for box in boxes[:: len(boxes) // 50 + 1])
    by_edge: dict[int, list[PageBox]] = defaultdict(list)
    for box in boxes:
        if box.kind == DIGIT and len(box.text) < 6 and box.size < 0.85 * sizes[len(sizes) * 3 // 4]:
            by_edge[round(box.x1)].append(box)
    for numbers in by_edge.values():
        steps = Counter(int(b.text) - int(a.text) for a, b in pairwise(sorted(numbers, key=lambda box: -box.y)))
        x0, x1 = numbers[0].x0 - 2, numbers[0].x1 + 2
        is_count = max(steps[1], 3 * steps[5]) >= max(_LEAST_LINE_NUMBERS, 0.8 * len(numbers))
        if is_count and sum(box.x0 < x1 and box.x1 > x0 for box in boxes) < 1.3 * len(numbers):
            boxes = without(boxes, numbers)
    return boxes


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
        ends_in_page = line.slack < line.size and line.gaps and re.search(r" \d{1,4}$", line.text)
        is_entry = ends_in_page and (missed is not None or (line.style == BOLD and _ENTRY.fullmatch(line.text)))
        has_leaders = line.words and _LEADERS.search(line.text.replace("...", ". . . "))
        if is_entry or has_leaders or _CONTENTS.fullmatch(line.text):
            for entry in lines[at - (missed or 0) : at + 1]:
                entry.role = "ignored"
            missed = 0
        elif missed is not None:
            missed = missed + 1 if missed < 2 else None
