"""One record's fields, under whatever names and in whatever shapes a file gives them → Metadata."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache
from html import unescape

from mathkb.errors import InputError
from mathkb.ingest.building.builder import clean
from mathkb.ingest.categories import stated_categories
from mathkb.ingest.dates import find_date, numeric_readings, stated_date
from mathkb.ingest.metadata.subjects import tagged_categories
from mathkb.ingest.names import people_in
from mathkb.model import Metadata
from mathkb.model.ids import canonical_id, find_arxiv_id, parse_arxiv_id

# Each field's names, without case or punctuation. Where a record has several, the earliest here is taken.
_NAMES = {
    "id": "arxivid arxiv arxividentifier arxivnumber arxivno eprint id articleid paperid entryid "
    "identifier article paper",
    "doi": "doi",
    "url": "url link",
    "title": "title papertitle articletitle",
    "abstract": "abstract summary abstractnote",
    "authors": "authorsparsed authors author creators",
    "date": "published created date submitted publisheddate publicationdate submissiondate issued publicationyear year",
    "licence": "license licence rights",
    "primary": "primarycategory arxivprimarycategory primarysubject",
    "categories": "categories category arxivcategories arxivcategory subjects subject",
    "msc": "msc mscclass mscclasses msccodes msccode msc2020 msc2010 mathematicssubjectclassification",
    "comments": "comments comment",
    "versions": "versions version",
    "journal_ref": "journalref journalreference",
    # Zotero's, in its CSV and its CSL JSON
    "item_type": "itemtype",
    "tags": "automatictags",
    "own_tags": "manualtags keyword keywords",
    "extra": "extra note",
    "archive_id": "archiveid number archivelocation",
    "venue": "publicationtitle containertitle journal",
    "attachments": "fileattachments",
}
ID_FIELDS = frozenset({"id", "doi", "url"})
_FIELDS = {name: (rank, field) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}
_BLANKS = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "none", "null", "[]"})
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_AS_NUMBER = re.compile(r"(\d[,. ]?\d{3}|\d{3})[.,](\d+)")
_FIRST_LONG_MONTH = 1501  # ids have had five digits after the dot since January 2015, and four before
_ARXIV_MENTION = re.compile(r"(?im)^(?:arxiv preprint )?(?:arxiv|_?eprint)(?:id)?: ?(\S+)(?: ?\[([^\]]+)\])?")
# Zotero keeps the tags and entities of the page that it took a record from.
_HTML = re.compile(r"</?(?:i|b|em|strong|su[bp]|span|jats:\w+)(?: \w+=\"[^<>]*)?>|(&(?:[a-zA-Z]{2,8}|#\d+);)")
_MSC_TAG = re.compile(r"\b\d\d[A-Z](?:\d\d|xx)\b")
_MSC_IN_COMMENTS = re.compile(r"\b(?:MSC|AMS|Math\w* Subject Class)(.*)", re.DOTALL)


@lru_cache(maxsize=1024)
def field_named(name: str) -> tuple[int, str] | None:
    """The rank and field of a column header or a JSON key."""
    return _FIELDS.get(re.sub(r"[^a-z0-9]", "", name.lower()))


def metadata_of(pairs: Iterable[tuple[str, object]]) -> Metadata | None:
    """None for an item of a reference manager that names no paper.

    Raises InputError if any other record has no id, an ambiguous date, or only unknown categories.
    """
    known = [(named, value) for name, value in pairs if (named := field_named(name)) and not _is_blank(value)]
    fields = {field: value for (_, field), value in sorted(known, key=lambda pair: pair[0], reverse=True)}
    notes = "\n".join(str(fields[name]) for name in ("extra", "archive_id", "venue") if name in fields)
    mentions = _ARXIV_MENTION.findall(notes.replace(" arXiv:", "\narXiv:"))
    given = _id_of(fields, [arxiv for arxiv, _ in mentions])
    if not given and "item_type" in fields:
        return None
    if not given:
        raise InputError("the record has no id; give it an `id` such as 2303.08043")
    article, version = parse_arxiv_id(given) or (canonical_id(given), None)
    doi = canonical_id(_text(fields.get("doi")).partition(" ")[0])
    versions, authors = fields.get("versions"), fields.get("authors")
    history = _text(versions)
    commented = _MSC_IN_COMMENTS.search(_text(fields.get("comments")))
    subjects = _text([fields.get("primary"), fields.get("categories")])
    categories = stated_categories(subjects, _text([fields.get("msc") or (commented and commented[1]), subjects]))
    if subjects and not categories:
        raise InputError(f"{subjects[:40]!r} is no arXiv category or MSC code; write one such as math.AP or 35Q55")
    if not categories:
        tags = ";".join(_text(fields.get(name)) for name in ("tags", "own_tags"))
        codes = tagged_categories(tags, next((listed for _, listed in mentions if listed), ""))
        categories = stated_categories(" ".join(codes), " ".join(_MSC_TAG.findall(tags)))
    return Metadata(
        id=article,
        version=version or max(map(int, re.findall(r"(?:^|\bv)(\d{1,3})\b", history)), default=None),
        title=_text(fields.get("title")),
        abstract=_text(fields.get("abstract")),
        authors=tuple(people_in(_text(authors) if isinstance(authors, str) else authors)),
        date=_date(fields.get("date"), article) or (find_date(history) if " " in history else None),
        licence=_text(fields.get("licence")) or None,
        categories=categories,
        doi=doi if doi.startswith("10.") else None,
        journal_ref=_text(fields.get("journal_ref")) or None,
    )


def _is_blank(value: object) -> bool:
    return not value or (isinstance(value, str) and value.strip().lower() in _BLANKS)


def _id_of(fields: dict[str, object], mentioned: list[str]) -> str:
    """The record's own id; else an arXiv id wherever it stands, its DOI, the name of its file, or its address."""
    own = _restored_id(_text(fields.get("id")))
    doi, url = _text(fields.get("doi")), _text(fields.get("url"))
    # CSL JSON has a citation key for its id, and wraps its dates.
    is_citation_key = isinstance(fields.get("date"), dict) or "zotero.org/" in own
    if own and not is_citation_key:
        return own
    paths = _text(fields.get("attachments")).replace("\\", "/").split(";")
    file = paths[0].rpartition("/")[2].rpartition(".")[0]
    in_name = find_arxiv_id(file)
    arxiv = next(filter(parse_arxiv_id, (own, doi, url, *mentioned)), in_name[0] if in_name else None)
    return arxiv or doi or file or own or url


def _date(value: object, article: str) -> str | None:
    """A date as a spreadsheet may have rewritten it. An arXiv id holds its month, which settles 02/04/2007."""
    if isinstance(value, dict) and isinstance(parts := value.get("date-parts"), list) and parts:
        value = _text(parts[0]).replace(" ", "-")
    text, month_of_id = _text(value).removesuffix(".0"), article.rpartition("/")[2][:4]
    if re.fullmatch(r"[2-6]\d{4}(?:[.,]\d+)?", text):
        return (_SPREADSHEET_EPOCH + timedelta(days=int(text[:5]))).isoformat()
    if shortened := re.fullmatch(r"((?:\d\d?-)?[A-Za-z]{3}-)(\d\d)", text):  # 2-Apr-07, or Apr-07 for a month
        text = f"{shortened[1]}{19 if shortened[2] >= '70' else 20}{shortened[2]}"
    readings = numeric_readings(text)
    fitting = [found for found in readings if month_of_id == found[2:4] + found[5:7]] or readings
    if len(fitting) > 1:
        raise InputError(f"the date {text} may be {' or '.join(readings)}; write it as one of those")
    return fitting[0] if fitting else stated_date(text)


def _restored_id(text: str) -> str:
    """Undo what a spreadsheet does to an id that it takes for a number: 704.001 was 0704.0010."""
    text = text.lstrip("='").strip('"')
    number = _AS_NUMBER.fullmatch(text)
    if number is None:
        return text
    month = int(re.sub(r"\D", "", number[1]))
    digits = 5 if month >= _FIRST_LONG_MONTH else 4
    serial = float(f"0.{number[2]}") * 10**digits
    restored = f"{month:04}.{round(serial):0{digits}}"
    return restored if abs(serial - round(serial)) < 1e-3 and parse_arxiv_id(restored) else text


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return " ".join(filter(None, map(_text, value)))
    return "" if value is None else clean(_HTML.sub(lambda found: unescape(found[1] or ""), str(value)))
