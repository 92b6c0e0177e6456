"""Title, authors, date, abstract and subject codes."""

import re

from mathkb.ingest.latex.expander import HandlerTable
from mathkb.ingest.latex.reader import Handler, LatexReader, begins, environment_name
from mathkb.ingest.latex.tokens import BOUNDARIES, Tokens
from mathkb.ingest.names import people_in
from mathkb.model.ids import canonical_id

COMMANDS: HandlerTable[Handler] = HandlerTable()
BODY_COMMANDS: HandlerTable[Handler] = HandlerTable()

_LONGEST_TITLE = 200  # tokens
_MARK = re.compile(r"\$[^$]*\$|\d[-–\dX]*|[*†‡§¶]|\([^()]*\)")
_OTHER_NAME = re.compile(r"^(\w+ )\([^()]*\) ")
_BETWEEN_NAMES = re.compile(r",(?! ?Jr)|\band\b|[&;·]")
_NOT_A_NAME = re.compile(
    r"@|universi|institut|department|dipartimento|laborato|school|college|cent(?:er|re)\b|faculty|academy|member|fellow"
    r"|ieee|e-?mail|correspond|behalf",
    re.IGNORECASE,
)
_DOI = re.compile(r"10\.\d{4,9}/\S*\d\S*")
# What the publishers' templates have in its place.
_SAMPLE_DOI = re.compile(r"(?i)x{3}|n{3}|y{3}|0{6}|doi$|/1234|1122445\.1122456|/1010000|\b123_4|^10\.(?:0000|1234)/")
_MOST_WORDS_IN_NAME = 6
_AUTHOR_BREAK = "\x1e"
_SEPARATORS = {
    **dict.fromkeys((r"\and", r"\And", r"\AND"), _AUTHOR_BREAK),
    **dict.fromkeys((r"\quad", r"\qquad", r"\enspace", r"\hfill"), ","),
    r"\hspace": r"\@separate",
}


def names(field: str) -> list[str]:
    """The people in one `\\author`. Addresses often follow them on further lines."""
    found = []
    for block in _MARK.sub(",", _OTHER_NAME.sub(r"\1", field)).split(_AUTHOR_BREAK):
        for place, line in enumerate(filter(str.strip, block.split("\n"))):
            parts = [" ".join(part.split()) for part in _BETWEEN_NAMES.split(line) if part.strip()]
            if place and (_NOT_A_NAME.search(line) or any(" " not in part for part in parts)):
                break
            if len(parts) == 2 and " " not in parts[0] and _is_name(parts[0]) and not _NOT_A_NAME.search(line):
                parts = people_in(line) if line.count(",") == 1 else parts  # "Writer, Ann"
            found += [part for part in parts if _is_name(part)]
    return found


def own_doi(field: str) -> str | None:
    found = _DOI.search(field)
    return canonical_id(found[0]) if found and not _SAMPLE_DOI.search(found[0]) else None


def _is_name(text: str) -> bool:
    return (
        len(text) > 2
        and text[0].isalpha()
        and len(text.split()) <= _MOST_WORDS_IN_NAME
        and not _NOT_A_NAME.search(text)
    )


def _field(reader: LatexReader) -> Tokens:
    reader.tex.accept("*")
    reader.tex.optional()
    return reader.tex.argument()


@COMMANDS.on(r"\title")
def _title(reader: LatexReader, token: str) -> None:
    title = _field(reader)
    if not reader.tex.in_style:
        reader.front.titles += [title] if title else []


@COMMANDS.on(r"\author")
def _author(reader: LatexReader, token: str) -> None:
    author = _field(reader)
    front = reader.front
    is_supplement = front.titles[:1] != front.titles[-1:] and not reader.in_front_matter
    if not is_supplement and not reader.tex.in_style:
        front.authors.append([_SEPARATORS.get(token, token).replace("~~", ",") for token in author])


@COMMANDS.on(r"\date")
def _date(reader: LatexReader, token: str) -> None:
    field = _field(reader)
    if not any("Abstract" in token for token in field):
        reader.front.dates.append(field)
    elif reader.in_preamble:  # a way to get the abstract onto the title page
        reader.front.abstract += field
    else:
        reader.tex.push(field)


@COMMANDS.on(r"\arxivnumber")
def _arxiv_number(reader: LatexReader, token: str) -> None:
    reader.front.arxiv_number = reader.tex.argument()


@COMMANDS.on(r"\doi \DOI \acmDOI \articledoi")
def _doi(reader: LatexReader, token: str) -> None:
    """Before the abstract it is the paper's own, and later a part of the text."""
    doi, front = reader.tex.argument(), reader.front
    if reader.in_preamble or (reader.in_front_matter and not front.has_abstract and not reader.tex.depth):
        front.doi = front.doi if reader.tex.in_style else doi
    else:
        reader.tex.push(doi)


@COMMANDS.on(r"\subjclass \subclass \MSC \msc \ams \AMS \amscode \Classification \MSCcodes \mathclass")
def _subjects(reader: LatexReader, token: str) -> None:
    reader.front.subjects.append(["MSC: ", *_field(reader)])


@COMMANDS.on(r"\keywords \pacs \thanks")
def _may_state_subjects(reader: LatexReader, token: str) -> None:
    option = reader.tex.optional() or []
    reader.front.subjects.append([*option, " ", *reader.tex.argument()])


@COMMANDS.on(begins("keyword keywords IEEEkeywords MSCcodes AMS msc"))
def _keywords(reader: LatexReader, token: str) -> None:
    name = environment_name(token)
    text = reader.tex.until(rf"\end{{{name}}}") or []
    text = [" MSC " if token == r"\MSC" else token for token in text]
    reader.front.subjects.append(text if "key" in name else ["MSC: ", *text])


@COMMANDS.on(r"\abstract \begin{abstract}")
def _abstract(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    text: Tokens = []
    if token == r"\abstract":
        tex.optional()
        while tex.peek() == "{":  # Astronomy & Astrophysics takes five parts
            text += [*tex.argument(), " "]
    elif reader.in_preamble:
        text = tex.until(r"\end{abstract}") or []
    whole = [r"\begin{abstract}", *text, r"\end{abstract}"]
    if reader.in_preamble:
        reader.front.abstract += [] if tex.in_style else whole
    elif text:
        tex.push(whole)
    else:
        # An abstract further on is a supplement's. One opened by a command may run on to the first section.
        name = "@abstract" if token == r"\abstract" else "abstract"
        reader.begin(rf"\begin{{{name}}}", "text" if reader.front.has_abstract else "abstract")
        reader.front.has_abstract = True


@BODY_COMMANDS.on(r"\Large \LARGE \huge \Huge \begin{Large} \begin{LARGE} \begin{huge}")
def _large(reader: LatexReader, token: str) -> None:
    """Note the text that follows, which is the title if no `\\title` comes."""
    if not reader.in_front_matter or "".join(reader.front.large_text).strip():
        return
    ahead = reader.tex.stack[:-_LONGEST_TITLE:-1]
    reader.tex.spend(len(ahead))
    depth = 0
    for place, each in enumerate(ahead):
        depth += (each == "{") - (each == "}")
        if depth < 0 or (not depth and each.startswith((r"\end{", r"\begin{", r"\par", r"\normalsize"))):
            reader.front.large_text = ahead[:place]
            return
        if each in BOUNDARIES:
            return
