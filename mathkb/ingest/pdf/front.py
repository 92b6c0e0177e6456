"""The first page's title, authors, abstract, and arXiv stamp or DOI."""

import re
from collections.abc import Sequence
from itertools import takewhile

from mathkb.ingest.builder import ArticleBuilder
from mathkb.ingest.pdf.boxes import BOLD, BOLD_ITALIC
from mathkb.ingest.pdf.headings import number_and_title
from mathkb.ingest.pdf.lines import Line
from mathkb.ingest.pdf.style import Style
from mathkb.ingest.stamp import STAMP, note_stamp

ABSTRACT = re.compile(
    r"(?:A ?(?i:b ?s ?t ?r ?a ?c ?t)|a b s t r a c t|Summary(?=[.:]|$)|SUMMARY|Résumé)\b[.:]? ?[—–-]? ?"
)
_AFTER_ABSTRACT = re.compile(
    r"(?i:key ?words?|index terms|pacs|subject (?:headings|index|class)"
    r"|(?:\d{4} )?(?:ams|msc|jel|mathematics subject)|doi\b|©|ccs concepts)"
)
_STAMP_PARTS = re.compile(r"(arXiv:\S+?v\d)(\[[\w.-]+\])?(\d\d?)([A-Z][a-z]{2})(\d{4})")
_DOI = re.compile(r"(?i:doi:? ?|doi\.org/)(10\.\d{4,9}/[^\s,;]*[^\s,;.)])")
_NOT_A_TITLE = re.compile(
    r"(?i)contents lists|journal homepage|sciencedirect|www\.|https?:|^arxiv:|^preprint|^draft version"
    r"|^(?:research|review|regular|original) (?:article|paper)"
    r"|^(?:prepared for|submitted to|published|accepted|to appear)|\bvol(?:ume|\.) ?\d"
    r"|^(?:physical review|physics letters|nuclear physics|journal of)\b|^[A-Z/-]{3,}[-/ ]?[\d/-]{4,}$"
)
_AFFILIATION = re.compile(
    r"(?i)univ|institut|istitut|depart|dipart|laborat|\blabs?\b|school|college|cent(?:er|re|ro)\b|facult|academy"
    r"|observator|research|physi[ckq]"
    r"|mathemat|science|@|\bdated\b|received|\bcern\b|\binc\b|google|corporation|\busa\b|\d{3}"
    r"|division|foundation|e-?mail|communicated|\bgroup\b"
)
_NAME = re.compile(
    r"(?:(?:[^\Wa-z\d][\w’'.-]*|van|von|de[rnl]?|d[aiu]|la|le|dos|ten|ter|[a-z]’\w+) ){1,4}[^\Wa-z\d][\w’'-]+\.?"
)
_TITLE_LINES = 5


def read_front(lines: Sequence[Line], margin: str, stated_title: str, style: Style, builder: ArticleBuilder) -> None:
    """Note the front matter, and mark its lines. `lines` are those of the first pages, furniture and all."""
    if not lines:
        return
    parts = _STAMP_PARTS.search(margin)
    if parts and (stamp := STAMP.search(" ".join(filter(None, parts.groups())))):
        note_stamp(stamp, builder)
    first = [line for line in lines if line.page == lines[0].page]
    title = _stated(first, stated_title) or _largest(first, style)
    builder.title = _joined(title)
    text = [
        line
        for line in lines
        if line.role in ("text", "display", "heading", "table") or any(line is own for own in title)
    ]
    start = next((at + 1 for at, line in enumerate(text) if title and line is title[-1]), 0)
    abstract = _abstract(text, start, style)
    end = (
        abstract.start if abstract else next((at for at in range(start, len(text)) if _is_body(text, at, style)), start)
    )
    builder.authors = _authors(text[start:end])
    for line in text[:end]:
        is_body_first = (
            title and line.y < title[-1].y - 12 * style.size and line.words > 6 and abs(line.size - style.size) < 0.2
        )
        if not line.number and not (is_body_first and any(line is other for other in text[:start])):
            line.role = "front"
    for line in text[abstract.start : abstract.stop]:
        line.role = line.role if line.role == "display" else "abstract"
    notes = (line for line in first if line.role != "reference" and (line.role != "text" or line.words < 8))
    builder.doi = next((found[1] for line in notes if _is_own_doi(line) and (found := _DOI.search(line.text))), None)


def _is_own_doi(line: Line) -> bool:
    """A footnote may cite another work by its DOI."""
    return line.role not in ("abstract", "footnote", "caption") or bool(
        re.match(r"(?i)(?:\S+ )?(?:doi|https?://(?:dx\.)?doi)", line.text)
    )


def _letters(text: str) -> str:
    return re.sub(r"\\[a-zA-Z]+|[\W_]", "", text).casefold()


def _joined(lines: Sequence[Line]) -> str:
    text = ""
    for line in lines:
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
        if line.word_share < 0.3 or not line.words or _NOT_A_TITLE.search(line.text) or ABSTRACT.fullmatch(line.text):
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


def _is_body(lines: Sequence[Line], at: int, style: Style) -> bool:
    """Whether a section, or a paragraph of sentences, begins here."""
    line, below = lines[at], lines[at + 1] if at + 1 < len(lines) else None
    if line.number or (
        number_and_title(line.text)[0] in ("1", "I")
        and line.words < 9
        and "," not in line.text
        and not _NAME.fullmatch(line.text)
    ):
        return True
    lower = len(re.findall(r"\b[a-z]{2,}\b", line.text))
    if (
        below is None
        or lower < 4
        or 2 * lower < line.words
        or line.pieces[0].kind == "mark"
        or re.search(r"(?i)received|e-?mail|@|©|licen[cs]e", line.text)
    ):
        return False
    return (
        below.x1 < line.x1 + (1 if style.is_justified else 8) * line.size
        and below.x0 < line.x0 + 2
        and 0 < line.y - below.y < 2.5 * line.size
    )


def _abstract(lines: Sequence[Line], start: int, style: Style) -> range:
    """From the word "Abstract", or else the first paragraph if it is set otherwise than the text."""
    head = next(
        (
            at
            for at in range(start, len(lines))
            if ABSTRACT.match(lines[at].text) or lines[at].text.endswith("a b s t r a c t")
        ),
        None,
    )
    if head is None:
        head = next((at for at in range(start, len(lines)) if _is_body(lines, at, style)), None)
        if head is None or lines[head].words < 5 or lines[head].number:
            return range(0)
        line = lines[head]
        is_wide = any(column.width < 0.6 * (line.x1 - line.x0) for column in style.columns[0])
        if not (is_wide or abs(line.size - style.size) > 0.3 or line.slack > style.size or line.family != style.family):
            return range(0)
    elif not ABSTRACT.sub("", lines[head].text, 1) or not ABSTRACT.match(lines[head].text):
        head += 1
    end = head + 1
    while end < len(lines) and _is_in_abstract(lines[head], lines[end - 1], lines[end], style):
        end += 1
    return range(min(head, len(lines)), min(end, len(lines)))


def _is_in_abstract(first: Line, above: Line, line: Line, style: Style) -> bool:
    if (
        _AFTER_ABSTRACT.match(line.text)
        or (line.words > 1 and line.size > 1.04 * max(first.size, above.size))
        or (line.role == "heading" and line.style != above.style)
    ):
        return False
    space = line.space_below(above, style.leading)
    if space is None:
        return not above.text.endswith(".")
    is_same_type = abs(line.size - above.size) < 0.06 * line.size or line.words < 2
    return "display" in (line.role, above.role) or (
        is_same_type and space < (0.55 if above.text.endswith(".") else 1.2) * line.size
    )


def _authors(lines: Sequence[Line]) -> list[str]:
    """The names in the first line under the title that has any, and in later lines of the same type."""
    names: list[str] = []
    first: Line | None = None
    for line in lines[:60]:
        if _AFFILIATION.search(re.sub(r"\$.*?\$", "", line.text)) and not (first is None and "," in line.text[:40]):
            continue
        if first and (abs(line.size - first.size) > 0.3 or line.family != first.family):
            continue
        text = "".join(piece.text if piece.kind == "text" else "," for piece in line.cells or line.pieces)
        parts = [part.strip(" .*∗†‡") for part in re.split(r"[,;·│&•]|\b(?:and|AND|by|BY)\b", text)]
        found = list(filter(_NAME.fullmatch, takewhile(lambda part: not _AFFILIATION.search(part), parts)))
        if found:
            first = first or line
            names += (name.title() if name.isupper() else name for name in found)
    return list(dict.fromkeys(names))
