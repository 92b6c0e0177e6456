"""Section headings: lines that are set off and set in a type of their own, and titles that open a paragraph."""

import re
from collections.abc import Sequence

from mathkb.ingest.pdf.boxes import BOLD, BOLD_ITALIC, ITALIC, SANS, SMALL_CAPS, TYPEWRITER
from mathkb.ingest.pdf.lines import Line, plain_text, without_lead
from mathkb.ingest.pdf.prose import Piece
from mathkb.ingest.pdf.style import Style
from mathkb.ingest.statements.kinds import KINDS, PLURALS, is_proof_heading

_NUMBERED = re.compile(
    r"(?:(?:Appendix|APPENDIX|Chapter|CHAPTER|Section|§) ?(?P<named>[A-Z](?:\.?\d{1,2})*|\d{1,2})"
    r"(?:[.:]| ?[—–])?(?: |$)"
    r"|(?P<number>\d{1,2}(?:\.\d{1,2}){0,3}|[A-Z](?:\.?\d{1,2}){1,3}"
    r"|[IVX]{1,5}(?:\.\d{1,2})+|[IVX]{1,5}(?=\.)|[A-Z](?=\.))"
    r"\.?(?: \|)? (?=[^\s=]))"
)
_USUAL = re.compile(
    r"(?i)(?:introduction|conclusions?|discussion|summary|acknowledge?ments?|references|bibliography|appendix|appendices"
    r"|methods|results|supplementa\w+ (?:materials?|information))[.:]?"
)
_DASHED = re.compile(r"([A-Z][^.$—–]{3,70}?)(?:\. ?[—–]| ?—) ?(?=[A-Z$]|$)")
_BOLDS = (BOLD, BOLD_ITALIC)
_MOST_WORDS = 16


def number_and_title(text: str) -> tuple[str | None, str]:
    found = _NUMBERED.match(text)
    if found is None:
        return None, text.strip(" .:")
    return found["named"] or found["number"], text[found.end() :].strip(" .:—–") or text.strip(" .:")


def _opens_statement(text: str) -> bool:
    word = re.match(r"[^\W\d]*", text.lower())
    return bool(word and (word[0] in KINDS or word[0] in PLURALS or word[0] in ("case", "step"))) or is_proof_heading(
        text
    )


def is_plain_heading(line: Line) -> bool:
    """Whether a line is a heading by its own look, wherever it stands."""
    return line.style in _BOLDS and line.gaps < 2 and line.word_share > 0.4 and bool(_NUMBERED.match(line.text))


def mark_headings(lines: Sequence[Line], style: Style) -> None:
    for at, line in enumerate(lines):
        if line.role not in ("text", "display") or line.number or not line.text:
            continue
        above = lines[at - 1] if at else None
        below = lines[at + 1] if at + 1 < len(lines) else None
        space = line.space_below(above, style.leading * max(1, line.size / style.size))
        if above and above.role == "heading" and space is not None and _goes_on(above, line, space):
            line.role, line.continues = "heading", True
        elif (space is None or space > 0.3 * style.size or (above and above.role == "heading")) and _is_heading(
            line, below, style
        ):
            line.role = "heading"


def _goes_on(above: Line, line: Line, space: float) -> bool:
    is_alike = (
        abs(above.size - line.size) < 0.3
        and (above.style == line.style or not line.words)
        and above.text.isupper() == line.text.isupper()
    )
    is_plain = line.style not in (*_BOLDS, ITALIC, SMALL_CAPS) and not line.text.isupper() and line.slack < line.size
    is_new = _NUMBERED.match(line.text) or _opens_statement(line.text)
    return (
        is_alike
        and space < 0.25 * line.size
        and not is_plain
        and not is_new
        and (above.x1 - above.x0 > 0.5 * above.column.width or (above.is_centred and line.is_centred))
    )


def _is_heading(line: Line, below: Line | None, style: Style) -> bool:
    found = _NUMBERED.match(line.text)
    title = line.text[found.end() :] if found else line.text
    if (
        line.words > _MOST_WORDS
        or line.gaps > 1 + bool(found)
        or line.size < 0.75 * style.size
        or line.word_share < (0.15 if found else 0.4)
    ):
        return False
    if not found and (_opens_statement(title) or not title[0].isupper()):
        return False
    styles = {piece.style for piece in line.pieces if piece.kind == "text" and re.search(r"[^\W\d]{2}", piece.text)}
    is_uniform = len(styles - {TYPEWRITER}) <= 1 or styles <= {*_BOLDS, TYPEWRITER}
    is_large = line.size > 1.12 * style.size
    is_capitals = re.sub(r"\$.*?\$", "", title).isupper() and len(title) > 5
    after = below.space_below(line, style.leading) if below else None
    stands_alone = after is None or after > 0.12 * style.size or line.slack > 3 * style.size or line.is_centred
    if _USUAL.fullmatch(title):
        return bool(found) or is_large or is_capitals or line.is_centred or line.style != "roman"
    if (title.endswith((",", ";", ":")) or (title.count(",") > 1 and line.style == SMALL_CAPS)) and not (
        is_large or is_plain_heading(line)
    ):
        return False
    if found:
        is_marked = (
            is_large
            or is_capitals
            or (is_uniform and line.style in (*_BOLDS, SMALL_CAPS, SANS) and line.family != style.family)
        )
        is_subsection = "." in (found["number"] or "") and len(found["number"]) > 2
        is_italic = is_uniform and line.style == ITALIC and (stands_alone or is_subsection) and not title.endswith(".")
        is_plain = (
            (line.is_centred or is_subsection)
            and stands_alone
            and line.slack > style.size
            and not re.search(r"[.,] |\.$", title)
        )
        is_capitalised = not title[:1].islower()
        return is_marked or (
            is_capitalised and (is_italic or (is_plain and after is not None and after > 0.2 * style.size))
        )
    if not is_uniform or not stands_alone or (line.slack < 0.5 * style.size and not is_large):
        return False
    is_placed = line.is_centred or line.indent < 0.5 * style.size
    return is_placed and (
        is_large
        or (line.style in _BOLDS and not title.endswith("."))
        or (line.is_centred and (is_capitals or line.style == SMALL_CAPS))
    )


def run_in_heading(line: Line) -> tuple[str, list[Piece]] | None:
    """A title in bold or italics that a paragraph begins with, and the rest of the line.

    It has a number such as 2.1 or, as in letters to a journal, a dash after it.
    """
    first = line.pieces[0]
    dashed = _DASHED.match(line.text) if first.is_emphasised else None
    if dashed and len(first.text) >= len(dashed[1]) and not _opens_statement(line.text):
        return dashed[1], without_lead(line.pieces, dashed.end())
    if (
        not (found := _NUMBERED.match(line.text))
        or "." not in (found["number"] or "")
        or (_opens_statement(line.text[found.end() :]) and not is_proof_heading(line.text[found.end() :]))
    ):
        return None
    for at, piece in enumerate(line.pieces):
        title = plain_text(line.pieces[: at + 1])
        if piece.kind == "text" and len(title) > found.end():
            if not piece.is_emphasised and re.search(r"[^\W\d]", piece.text):
                if piece.text.startswith(". ") and any(other.is_emphasised for other in line.pieces[:at]):
                    return plain_text(line.pieces[:at]), without_lead(line.pieces[at:], 2)
                return None
            if title.endswith((".", ":")):
                return title, line.pieces[at + 1 :]
    return None
