"""The fields of a bibliography's entry, from its text."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from mathkb.ingest.bibliography.authors import split_authors
from mathkb.ingest.bibliography.titles import split_title
from mathkb.ingest.bibliography.words import CLOSE, CUT, LETTER, MONTH, OPEN, UPPER, YEAR
from mathkb.model import BibEntry
from mathkb.model.ids import ARXIV_ARCHIVES, canonical_id, find_arxiv_id

_YEARS = range(1, 3000)
_LONGEST_PARSED = 1500  # characters; the fields stand at the start of an entry that runs on into a note
# A star in a formula, or that of "C*-algebra", is no emphasis.
_EMPHASIS = re.compile(r"\$[^$]*\$|(?<![\w^])\*{1,3}(?!-)((?:\$[^$]*\$|[^*]|(?<=\b[A-Z])\*(?=-))++)\*{1,3}")
_DOI = re.compile(r"\b10\.\d{4,9} ?/ ?(?:[^\s\"“”,\ue010-\ue012]|(?<=[/_-]) (?=\w*\d))+")
_ARXIV = re.compile(
    rf"(?<![\d.])\d\d[01]\d\. ?\d{{4,5}}(?![\d/])(?:v\d+)?"
    rf"|\b(?:{ARXIV_ARCHIVES.replace(' ', '|').replace('-', '[-– ]{0,2}')})(?:\.[A-Za-z-]{{2,9}})? ?/ ?\d{{7}}(?:v\d+)?"
)
_ADDRESS = re.compile(
    rf"(?:URL:? ?)?(?:https? ?:|www\.)\S*|(?:\b(?i:arxiv|doi|e-?print|corr|abs/)(?: preprint)?[:., ]*)+(?={CUT})"
    rf"|(?<={CUT}) ?\[ ?[a-z-]+(?:\.[\w-]+)? ?\]|\bMR ?\d{{5,}}(?: \([\w:]+\))?|\bIS[BS]N:? [\dXx-]+"
)
# Most entries have neither, and these find that out far sooner.
_HAS_SERIAL = re.compile(r"[./] ?\d{4}")
_HAS_ADDRESS = re.compile(rf"{CUT}|http|www|MR|IS[BS]N")
_SAME_AUTHORS = re.compile(r"(?:[-–—―_]{2,}|[—―])[ ,.:]*|, ")
_LEAD_IN = re.compile(r"^(?:For [^.]{3,60}?,? )?[Ss]ee\b(?:,? (?:also|e\. ?g\.|for (?:example|instance)))*[,:]? ")
_NEXT_WORK = re.compile(
    rf"(?:; ?(?:and |see also )?|(?<=\))\. )(?=(?:{UPPER}\. ?-?)+{UPPER}{LETTER}+(?:,| and| {OPEN}?et al))"
)
_YEAR_AFTER_AUTHORS = re.compile(
    rf"[ ,.:;]*(?:[(\[](?:{MONTH}\.? )?(?P<bracketed>{YEAR})[a-z]?(?:, [\w .-]+)?[)\]]"
    rf"|(?P<bare>{YEAR})(?:[a-z]| ?\([a-z]\))?(?![\w-]))"
)
_YEAR_IN_BRACKETS = re.compile(rf"\( ?({YEAR})[a-z]? ?\)")
_AFTERWORD = re.compile(r"(?<=\d{4})\W.{0,200}?\b(?i:erratum|reprint|translat\w+|original)\b.*")
_BRACKETS = re.compile(r"\([^()]*\)")
_YEAR = re.compile(rf"(?<![\w–/-])(?<!\d[.:])({YEAR})[a-z]?(?![\w–/]|-+\d|\.\d)")
_PAGE = r"(?P<page>(?:[A-Z]{0,2}|e)\d+)"
_ISSUE = r"(?: ?\([\w/–-]{1,7}\)|,? (?i:no|number|issue)\.? ?[\d/–-]+)"
_JOURNAL = re.compile(
    rf"(?P<journal>{UPPER}(?:{LETTER}|[.&'’ -]|: )*?)[ ,]*(?:{YEAR}[;,] ?)?(?i:vol\.? ?|volume )?"
    rf"(?P<volume>\d{{1,4}})(?!\d)(?:{_ISSUE}{{1,3}}[ ,:]*|[,:] ?| )(?:\({YEAR}\)[ ,]*)?"
    rf"(?:(?i:no)\.? ?[\d/–-]+, ?)?(?i:pp?\.? ?|pages? |(?:article|paper) (?:id|no\.) )?{_PAGE}"
)


def parse_bibliography(entries: Iterable[BibEntry]) -> tuple[BibEntry, ...]:
    """Parse each entry. One with a dash for its authors gets those of the entry above, so that it reads alone."""
    parsed: list[BibEntry] = []
    for entry in entries:
        entry = parse_entry(entry)
        if parsed and parsed[-1].authors and (dash := _SAME_AUTHORS.match(entry.text)):
            authors = entry.authors or parsed[-1].authors
            entry = replace(entry, authors=authors, text=f"{', '.join(authors)}, {entry.text[dash.end() :]}")
        parsed.append(entry)
    return tuple(parsed)


def parse_entry(entry: BibEntry) -> BibEntry:
    """Fill the entry's empty fields from its text, and take the `*`s of emphasis out of that text."""
    marked = " ".join(entry.text.split())
    if "*" in marked:
        marked = " ".join(_EMPHASIS.sub(_marked, marked).split())
    first, *others = map(_parse_work, _works(marked[:_LONGEST_PARSED]))
    # A stated field may hold anything, and an id ends up in a command that we suggest.
    _, arxiv, doi = _without_ids(" ".join(canonical_id(stated) for stated in (entry.arxiv, entry.doi) if stated))
    return replace(
        entry,
        text=_plain(marked),
        title=entry.title or first.title,
        authors=entry.authors or first.authors,
        year=entry.year if entry.year and entry.year in _YEARS else first.year,
        arxiv=arxiv or first.arxiv,
        doi=doi or first.doi,
        journal=entry.journal or first.journal,
        volume=entry.volume or first.volume,
        page=entry.page or first.page,
        further=tuple(replace(work, key=entry.key, label=entry.label) for work in others),
    )


def _works(text: str) -> list[str]:
    """Physicists list several works under one number: each is dated, and the next opens with its authors."""
    works, start = [], 0
    for found in _NEXT_WORK.finditer(text):
        if _YEAR.search(text, start, found.start()) and _YEAR.search(text, found.end()):
            works.append(text[start : found.start()])
            start = found.end()
    return [*works, text[start:]]


def _parse_work(marked: str) -> BibEntry:
    text, arxiv, doi = _without_ids(_LEAD_IN.sub("", marked))
    dash = _SAME_AUTHORS.match(text)
    authors, rest = ([], text[dash.end() :]) if dash else split_authors(text)
    dated = _YEAR_AFTER_AUTHORS.match(rest)
    rest = rest[dated.end() :] if dated else rest
    title, after = split_title(rest.lstrip(" ,.:;"), after_comma=rest.startswith(",") and not dated)
    printed = parse_journal_reference(_plain(after))
    year = int(dated["bracketed"] or dated["bare"]) if dated else printed.year
    # With no author, date or id, it is an endnote.
    is_work = authors or dash or year or arxiv or doi or text.startswith((OPEN, "“", '"'))
    fields = {"title": title if is_work else None, "year": year, "arxiv": arxiv, "doi": doi}
    return replace(printed, text=_plain(marked), authors=tuple(authors), **fields)


def parse_journal_reference(text: str) -> BibEntry:
    """The journal, volume, page and year of a text such as "Phys.Rev.Lett.98:160409,2007"."""
    found = _JOURNAL.search(text, 0, _LONGEST_PARSED)
    journal, volume, page = (found["journal"].strip(" -"), found["volume"], found["page"]) if found else (None,) * 3
    return BibEntry("", "", text, year=_year(text), journal=journal, volume=volume, page=page)


def _marked(found: re.Match[str]) -> str:
    if found[1] is None:
        return found.group()
    before, after = " " * found[1].startswith(" "), " " * found[1].endswith(" ")
    return f"{before}{OPEN}{found[1].strip()}{CLOSE}{after}"


def _plain(text: str) -> str:
    return text.replace(OPEN, "").replace(CLOSE, "")


def _without_ids(text: str) -> tuple[str, str | None, str | None]:
    """The text with its ids and addresses cut out, then its arXiv id and its DOI."""
    arxiv = doi = None
    if found := "/" in text and _DOI.search(text):
        doi = found.group().replace(" ", "").rstrip(".;:")
        while doi.endswith((")", "]")) and doi.count(")") + doi.count("]") > doi.count("(") + doi.count("["):
            doi = doi[:-1].rstrip(".")
        doi = canonical_id(doi)
        if not doi.startswith("10."):  # arXiv's own DOI
            arxiv, doi = doi, None
        text = _DOI.sub(CUT, text)
    if found := _HAS_SERIAL.search(text) and _ARXIV.search(text):
        named = find_arxiv_id(found.group().replace(" ", "").replace("–", "-"))
        arxiv = arxiv or (named[0] if named else None)
        text = _ARXIV.sub(CUT, text)
    return _ADDRESS.sub(CUT, text) if _HAS_ADDRESS.search(text) else text, arxiv, doi


def _year(text: str) -> int | None:
    """The year in brackets of its own, else the last one. Longer brackets may date a meeting or an original."""
    text = _AFTERWORD.sub("", text)
    if alone := _YEAR_IN_BRACKETS.search(text):
        return int(alone[1])
    years = _YEAR.findall(_BRACKETS.sub("", text)) or _YEAR.findall(text)
    return int(years[-1]) if years else None
