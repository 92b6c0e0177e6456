"""One record's fields, under whatever names and in whatever shapes a file gives them → Metadata."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache

from mathkb.errors import InputError
from mathkb.ingest.builder import clean
from mathkb.ingest.categories import stated_categories
from mathkb.ingest.dates import find_date
from mathkb.model import Metadata
from mathkb.model.ids import canonical_id, parse_arxiv_id

# Each field's names, without case or punctuation. Where a record has several, the earliest here is taken.
_NAMES = {
    "id": "arxivid arxiv arxividentifier arxivnumber arxivno eprint id articleid paperid entryid identifier "
    "article paper doi url link",
    "title": "title papertitle articletitle",
    "abstract": "abstract summary abstractnote",
    "authors": "authorsparsed authors author",
    "date": "published created date submitted publisheddate publicationdate submissiondate",
    "licence": "license licence",
    "primary": "primarycategory arxivprimarycategory primarysubject",
    "categories": "categories category arxivcategories arxivcategory subjects subject",
    "msc": "msc mscclass mscclasses msccodes msccode msc2020 msc2010 mathematicssubjectclassification",
    "comments": "comments comment",
    "versions": "versions version",
}
_FIELDS = {name: (rank, field) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}
_BLANKS = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "none", "null", "[]"})
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_AS_NUMBER = re.compile(r"(\d[,. ]?\d{3}|\d{3})[.,](\d+)")
_FIRST_LONG_MONTH = 1501  # ids have had five digits after the dot since January 2015, and four before
_MSC_IN_COMMENTS = re.compile(r"\b(?:MSC|AMS|Math\w* Subject Class)(.*)", re.DOTALL)


@lru_cache(maxsize=1024)
def field_named(name: str) -> tuple[int, str] | None:
    """The rank and field of a column header or a JSON key."""
    return _FIELDS.get(re.sub(r"[^a-z0-9]", "", name.lower()))


def metadata_of(pairs: Iterable[tuple[str, object]]) -> Metadata:
    """Raises InputError if the record has no id, an ambiguous date, or only unknown categories."""
    known = [(named, value) for name, value in pairs if (named := field_named(name)) and not _is_blank(value)]
    fields = {field: value for (_, field), value in sorted(known, key=lambda pair: pair[0], reverse=True)}
    given = _restored_id(_text(fields.get("id")))
    if not given:
        raise InputError("the record has no id; give it an `id` such as 2303.08043")
    article, version = parse_arxiv_id(given) or (canonical_id(given), None)
    versions = fields.get("versions")
    history = _text(versions)
    commented = _MSC_IN_COMMENTS.search(_text(fields.get("comments")))
    subjects = _text([fields.get("primary"), fields.get("categories")])
    categories = stated_categories(subjects, _text([fields.get("msc") or (commented and commented[1]), subjects]))
    if subjects and not categories:
        raise InputError(f"{subjects[:40]!r} is no arXiv category or MSC code; write one such as math.AP or 35Q55")
    return Metadata(
        id=article,
        version=version or max(map(int, re.findall(r"(?:^|\bv)(\d{1,3})\b", history)), default=None),
        title=_text(fields.get("title")),
        abstract=_text(fields.get("abstract")),
        authors=_authors(fields.get("authors")),
        date=_date(_text(fields.get("date")), article) or (find_date(history) if " " in history else None),
        licence=_text(fields.get("licence")) or None,
        categories=categories,
    )


def _is_blank(value: object) -> bool:
    return not value or (isinstance(value, str) and value.strip().lower() in _BLANKS)


def _date(text: str, article: str) -> str | None:
    """A date as a spreadsheet may have rewritten it. An arXiv id holds its month, which settles 02/04/2007."""
    if not text or re.fullmatch(r"\d{4}(?:-\d\d)?", text):
        return text or None
    if re.fullmatch(r"[2-6]\d{4}(?:[.,]\d+)?", text):
        return (_SPREADSHEET_EPOCH + timedelta(days=int(text[:5]))).isoformat()
    numeric = re.match(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b", text)
    if numeric is None:
        return find_date(text.replace("/", "-")) or find_date(text.replace("-", " "))
    first, separator, second, year = numeric.groups()
    year = year if len(year) == 4 else ("19" if year >= "70" else "20") + year
    orders = [(second, first)] if separator == "." else [(second, first), (first, second)]
    readings = sorted({found for month, day in orders if (found := find_date(f"{year}-{month}-{day}"))})
    fitting = [found for found in readings if article.rpartition("/")[2].startswith(found[2:4] + found[5:7])]
    if len(fitting or readings) > 1:
        raise InputError(f"the date {text} may be {' or '.join(readings)}; write it as one of those")
    return next(iter(fitting or readings), None)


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
    return "" if value is None else clean(str(value))


def _authors(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple(filter(None, map(_author, value)))
    text = re.sub(r"\((?:[^()]|\([^()]*\))*\)", "", _text(value))  # affiliations
    names = re.split(r";|\|" if re.search(r";|\|", text) else r",(?! *Jr\b)|\band\b", text)
    return tuple(filter(None, (name.strip(" []'") for name in names)))


def _author(value: object) -> str:
    if isinstance(value, list):  # family name, given names, suffix, affiliations
        return _text([*value[1:2], *value[:1], *value[2:3]])
    return _text(value.get("name") if isinstance(value, dict) else value)
