"""The items that were read → the builder's entries, with the fields that their markup states."""

import re
from collections import defaultdict
from collections.abc import Callable
from urllib.parse import unquote

from mathkb.ingest.building.builder import ArticleBuilder, clean
from mathkb.ingest.latex.bibliography.citations import CitationPrinter
from mathkb.ingest.latex.bibliography.items import LINK
from mathkb.ingest.latex.events import BOLD, ITALIC, BibItem, Event, EventSpan, SpanEnd, words
from mathkb.model.ids import find_arxiv_id

_DOI = re.compile(r"10\.\d{4,9}/[^\s{}?#]+?(?=(?:\.full|\.pdf|/(?:abstract|full|meta|pdf))?[.,]?(?:[\s{}?#]|$))")
_ITALICS = "\x01"
_ITALIC_RUN = re.compile(rf"{_ITALICS}(\s*)([^{_ITALICS}]*?)(\s*){_ITALICS}")
_SPACE_BEFORE_STOP = re.compile(r" (?=[,.;](?: |$))")


def write_entries(
    items: list[BibItem], citations: CitationPrinter, plain: Callable[..., str], builder: ArticleBuilder
) -> None:
    """Of entries with the same key, the first counts."""
    first = {item.key: item for item in reversed(items)}
    for item in items:
        if first[item.key] is item:
            _write_entry(item, citations.label(item.key), plain, builder)


def _write_entry(item: BibItem, label: str, plain: Callable[..., str], builder: ArticleBuilder) -> None:
    printed, fields = _split_fields(item.events)

    def field(*names: str) -> str | None:
        return next((clean(plain(fields[name][0])).strip(" ,") for name in names if name in fields), None) or None

    addresses = unquote(" ".join(words(events) for name in ("doi", LINK) for events in fields.get(name, [])))
    doi = _DOI.search(addresses)
    arxiv = next(filter(None, (find_arxiv_id(each) for each in addresses.split() if "arxiv" in each.lower())), None)
    year = re.search(r"\d{4}", field("year") or "")
    page = re.match(r"[A-Za-z]{0,3}\d+", field("pages", "eid") or "")
    builder.bibliography_entry(
        item.key,
        label,
        _SPACE_BEFORE_STOP.sub("", " ".join(_ITALIC_RUN.sub(_starred, plain(printed, _ITALICS)).split())),
        title=field("title", "booktitle"),
        authors=[clean(plain(events)) for events in fields.get("person") or fields.get("author") or []],
        year=int(year[0]) if year else None,
        arxiv=arxiv[0] if arxiv else None,
        doi=doi[0] if doi and "arxiv" not in doi[0].lower() else None,
        journal=field("journal"),
        volume=field("volume"),
        page=page[0] if page else None,
    )


def _starred(run: re.Match[str]) -> str:
    return f"{run[1]}*{run[2]}*{run[3]}" if run[2] else run[1]


def _split_fields(events: list[Event]) -> tuple[list[Event], dict[str, list[list[Event]]]]:
    """The events that are printed, and those of each marked field. Authors count only before the other fields."""
    printed: list[Event] = []
    fields: dict[str, list[list[Event]]] = defaultdict(list)
    starts: list[tuple[str, int]] = []
    for event in events:
        if isinstance(event, EventSpan):
            starts.append((event.name, len(printed)))
        elif isinstance(event, SpanEnd) and starts:
            name, start = starts.pop()
            is_late = name == "author" and ("journal" in fields or "title" in fields)
            if name not in (ITALIC, BOLD) and not is_late:
                fields[name].append(printed[start + 1 :])
            if name == LINK:
                del printed[start + 1 :]
        printed.append(event)
    return printed, fields
