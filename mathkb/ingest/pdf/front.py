"""The front matter: title, authors, abstract, and arXiv's stamp or the DOI."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.names import ADDRESS, FULL_NAME
from mathkb.ingest.pdf.headings import number_and_title
from mathkb.ingest.pdf.lines import Line
from mathkb.ingest.pdf.style import Style
from mathkb.ingest.pdf.title import title_lines, title_text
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
_SMALL_PRINT = re.compile(
    r"(?i)^\(?received|e-?mail|@|©|licen[cs]e|^copyright|^correspond|^article history|^key ?words"
)
_LOWER_CASE_WORD = re.compile(r"\b[a-z]{2,}\b")


def read_front(lines: Sequence[Line], margin: str, stated_title: str, style: Style, builder: ArticleBuilder) -> None:
    """Note the front matter, and mark its lines. `lines` are those of the first pages, furniture and all."""
    parts = _STAMP_PARTS.search(margin)
    if parts and (stamp := STAMP.search(" ".join(filter(None, parts.groups())))):
        note_stamp(stamp, builder)
    first = [line for line in lines if line.page == lines[0].page]
    title = title_lines(first, stated_title, style)
    builder.title = title_text(title)
    for line in first:
        if title and line.y >= title[-1].y and not line.number and line.role != "ignored":
            line.role = "front"
    text = [line for line in lines if line.role in ("text", "display", "table")]
    end, abstract = _front_and_abstract(text, style)
    builder.authors = _authors([line for line in text[:end] if title and line.size < 1.01 * title[0].size])
    for line in text[:end] if title else ():
        line.role = "front"
    for line in abstract:
        line.role = line.role if line.role == "display" else "abstract"
    notes = [line for line in first if line.role != "text" or line.words < 8]
    notes += (line for line in text[end + len(abstract) :][:3] if line.text.startswith("DOI"))
    builder.doi = next((found[1] for line in notes if _is_own_doi(line) and (found := _DOI.search(line.text))), None)


def _is_own_doi(line: Line) -> bool:
    """A footnote may cite another work by its DOI."""
    return line.role not in ("abstract", "footnote", "caption") or bool(
        re.match(r"(?i)(?:\S+ )?(?:doi|https?://(?:dx\.)?doi)", line.text)
    )


def _blocks(lines: Sequence[Line], style: Style) -> Iterator[tuple[int, list[Line]]]:
    """Runs of lines in one type that follow each other closely, with the index of the first."""
    start = 0
    for at in range(1, len(lines) + 1):
        if at == len(lines) or not _is_same_block(lines[at - 1], lines[at], style) or ABSTRACT.match(lines[at].text):
            yield start, list(lines[start:at])
            start = at


def _is_same_block(above: Line, line: Line, style: Style) -> bool:
    if _AFTER_ABSTRACT.match(line.text.lstrip("$")) or _is_first_section(line) or ABSTRACT.fullmatch(above.text):
        return False
    space = line.space_below(above, style.leading * line.size / style.size)
    if space is None:
        return line.text[:1].islower()
    is_same_type = abs(line.size - above.size) < 0.06 * line.size or min(line.words, above.words) < 2
    is_open = not above.text.endswith(".") and _is_sentences([above])
    return is_same_type and (space < (1.2 if is_open else 0.55) * line.size or (is_open and line.role == "display"))


def _is_first_section(line: Line) -> bool:
    number, title = number_and_title(line.text)
    return title.lower() == "introduction" or (
        number in ("1", "I")
        and line.words < 9
        and not re.search(r",|^[A-Z]\. |[a-z] and [A-Z]\.", title)
        and not ADDRESS.search(title)
        and not FULL_NAME.fullmatch(line.text)
    )


def _is_sentences(block: Sequence[Line]) -> bool:
    lower = sum(len(_LOWER_CASE_WORD.findall(line.text)) for line in block)
    return lower > 3 and lower > 0.55 * sum(line.words for line in block)


def _front_and_abstract(lines: Sequence[Line], style: Style) -> tuple[int, list[Line]]:
    """How many lines come before the abstract or the text, and the abstract.

    That follows the word "Abstract", or else is the first paragraph, if that is set otherwise than the text.
    """
    blocks = list(takewhile(lambda pair: not _is_first_section(pair[1][0]), _blocks(lines, style)))
    length = sum(len(block) for _, block in blocks)
    has_section = length < len(lines)
    heads = [
        at
        for at, (_, block) in enumerate(blocks)
        if ABSTRACT.match(block[0].text) or block[0].text.endswith(" t r a c t")
    ]
    for at in range(heads[0] if heads else 0, len(blocks)):
        start, block = blocks[at]
        is_headed = bool(heads) and at == heads[0] and block[0].words > 2 and not block[0].text.endswith(" t r a c t")
        is_prose = (
            _is_sentences(block)
            and (len(block) > 1 or block[0].text.endswith("."))
            and not _SMALL_PRINT.search(block[0].text)
        )
        if is_headed or is_prose:
            for _, more in blocks[at + 1 :] if has_section else ():
                if not _goes_on(block, more):
                    break
                block = block + more
            return start, block if heads or _is_set_apart(block, style, len(blocks) - at < 5 and has_section) else []
        if any(line.number for line in block):
            return start, []
    return length if has_section else 0, []


def _goes_on(abstract: Sequence[Line], block: Sequence[Line]) -> bool:
    """Whether a block is a further paragraph of the abstract."""
    is_alike = abs(block[0].size - abstract[-1].size) < 0.1 and abs(block[-1].indent - abstract[-1].indent) < 2
    is_other = _AFTER_ABSTRACT.match(block[0].text.lstrip("$")) or _SMALL_PRINT.search(block[0].text)
    return is_alike and len(block) > 1 and _is_sentences(block) and not is_other


def _is_set_apart(block: Sequence[Line], style: Style, precedes_section: bool) -> bool:
    line = max(block, key=lambda line: line.x1 - line.x0)
    is_wide = any(column.width < 0.6 * (line.x1 - line.x0) for column in style.columns[0])
    is_narrow = len(block) > 1 and line.slack > style.size and style.is_justified
    return is_wide or is_narrow or precedes_section or abs(line.size - style.size) > 0.3 or line.family != style.family


def _authors(lines: Sequence[Line]) -> list[str]:
    """The names in the first line under the title that has any, and in later lines of the same type."""
    names: list[str] = []
    first: Line | None = None
    for line in lines:
        if ADDRESS.search(re.sub(r"\$.*?\$", "", line.text)) and not (first is None and "," in line.text[:40]):
            continue
        if first and (abs(line.size - first.size) > 0.3 or line.family != first.family):
            continue
        text = "".join(piece.text if piece.kind == "text" else "," for piece in line.cells or line.pieces)
        parts = [part.strip(" .*∗†‡") for part in re.split(r"[,;·│&•]|\b(?:and|AND|by|BY)\b", text)]
        found = list(filter(FULL_NAME.fullmatch, takewhile(lambda part: not ADDRESS.search(part), parts)))
        if found:
            first = first or line
            names += (name.title() if name.isupper() else name for name in found)
    return list(dict.fromkeys(names))
