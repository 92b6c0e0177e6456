"""Which lines of the first page are the title."""

import re
from collections.abc import Sequence

from mathkb.ingest.pdf.boxes import BOLD, BOLD_ITALIC
from mathkb.ingest.pdf.headings import number_and_title
from mathkb.ingest.pdf.lines import Line
from mathkb.ingest.pdf.style import Style

_NOT_A_TITLE = re.compile(
    r"(?i)contents lists|journal homepage|sciencedirect|www\.|https?:|^arxiv:|^preprint"
    r"|^(?:(?:research )?highlights|(?:graphical )?abstract|a b s t r a c t)$|^draft version"
    r"|^(?:research|review|regular|original) (?:article|paper)"
    r"|^(?:prepared for|submitted to|published|accepted|to appear)|\bvol(?:ume|\.) ?\d"
    r"|^(?:physical review|physics letters|nuclear physics|journal of)\b|^[A-Z/-]{3,}[-/ ]?[\d/-]{4,}$"
)
_TITLE_LINES = 5


def title_lines(lines: Sequence[Line], stated_title: str, style: Style) -> list[Line]:
    title = _stated(lines, stated_title) or _largest(lines, style)
    below = next((line for line in lines if title and line.y < title[-1].y), None)
    if below and sum(line.words for line in title) < 3 < below.words and 1.15 * style.size < below.size < title[0].size:
        return [*title, below] if below.text[0].islower() else title  # a name, and then what the thing is
    return title


def _letters(text: str) -> str:
    return re.sub(r"\\[a-zA-Z]+|[\W_]", "", text).casefold()


def title_text(lines: Sequence[Line]) -> str:
    text = ""
    for line in lines:
        if text and line.size < 0.9 * lines[0].size and line.words > 2 and text[-1].isalnum():
            text += ":"
        text += line.text if text.endswith("-") or not text else f" {line.text}"
    return re.sub(r"\$\{?\}?\^\{?(?:\\star|\*|\\dagger|[^\w\\{}])\}?\$$|[*∗†⋆✩☆]$", "", text).strip()


def _stated(lines: Sequence[Line], stated_title: str) -> list[Line]:
    """The lines that spell the title in the file's properties, if they are not just a running head."""
    wanted, found = _letters(stated_title), []
    for start in range(len(lines) if len(wanted) > 12 else 0):
        spelt = ""
        for end in range(start, min(start + _TITLE_LINES, len(lines))):
            spelt += _letters(lines[end].text)
            if not wanted.startswith(spelt) or not spelt:
                break
            if spelt == wanted:
                found.append(list(lines[start : end + 1]))
    best = max(found, key=lambda title: title[0].size, default=[])
    return _block_at(lines, next(at for at, line in enumerate(lines) if line is best[0]), best) if best else []


def _largest(lines: Sequence[Line], style: Style) -> list[Line]:
    """The first lines in the largest type. Bold counts for a little, and so does standing high on the page."""
    top = max(line.y for line in lines)
    banner = [
        line
        for line in lines
        if re.search(r"(?i)contents lists|journal homepage|www\.", line.text) and line.y > top - 12 * style.size
    ]

    def weight(at: int) -> float:
        line = lines[at]
        if line.word_share < 0.3 or not line.words or _NOT_A_TITLE.search(line.text):
            return 0
        if line.role in ("caption", "footnote") or (banner and line.y > min(other.y for other in banner)):
            return 0
        is_section = number_and_title(line.text)[0] in ("1", "I") or line.text.lower() in ("introduction", "contents")
        size = (
            line.size
            * (1.1 if line.style in (BOLD, BOLD_ITALIC) else 1)
            * (0.7 if is_section or line.role == "ignored" else 1)
        )
        return size * (0.85 if line.words < 2 else 1) - (top - line.y) / 200

    best = max(range(len(lines)), key=weight)
    while best and _is_same_title(lines[best - 1], lines[best]) and weight(best - 1):
        best -= 1
    return _block_at(lines, best, [lines[best]]) if weight(best) > 0 else []


def _block_at(lines: Sequence[Line], start: int, title: list[Line]) -> list[Line]:
    for line in lines[start + len(title) : start + _TITLE_LINES]:
        if not _is_same_title(title[-1], line):
            break
        title.append(line)
    return title


def _is_same_title(above: Line, line: Line) -> bool:
    is_same_type = abs(above.size - line.size) < 0.04 * line.size and (
        above.family == line.family or not line.words or not above.words
    )
    return is_same_type and 0 < above.y - line.y < 2.1 * line.size
