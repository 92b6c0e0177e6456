"""Bibliographies in the Citation Style Language's JSON or YAML, as Zotero exports them for pandoc."""

import re

import msgspec

from mathkb.ingest.markdown.settings import load_yaml
from mathkb.ingest.markup.walker import linked_ids
from mathkb.ingest.names import people_in
from mathkb.model import BibEntry


def load_records(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return (load_yaml(text.strip().removesuffix("---")) or {}).get("references")


def csl_entries(records: object) -> list[BibEntry]:
    listed = records if isinstance(records, list) else []
    return [_entry(record) for record in listed if isinstance(record, dict) and "id" in record]


def _entry(record: dict[str, object]) -> BibEntry:
    def field(name: str) -> str | None:
        return str(value) if isinstance(value := record.get(name), str | int) else None

    authors = tuple(people_in(record.get("author") or record.get("editor")))
    year = _year(record.get("issued"))
    arxiv, doi = linked_ids(filter(None, map(field, ("DOI", "doi", "URL", "url", "number", "note"))))
    title, journal, volume, pages = map(field, ("title", "container-title", "volume", "page"))
    text = ", ".join(filter(None, (*authors, title and f"*{title}*", journal, volume, pages, str(year or ""))))
    page = re.split("[-–]", pages)[0] if pages else None
    return BibEntry(field("id") or "", "", text, title, authors, year, arxiv, doi, journal, volume, page)


def _year(issued: object) -> int | None:
    """It comes first in each form of a date: a string, a list of parts, or a record of either."""
    for _ in range(4):
        if issued and isinstance(issued, dict | list):
            issued = next(iter(issued.values() if isinstance(issued, dict) else issued))
    found = re.search(r"\d{4}", str(issued)) if isinstance(issued, str | int) else None
    return int(found[0]) if found else None
