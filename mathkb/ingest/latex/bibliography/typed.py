"""A reference list that is typed under a heading, as a list or as paragraphs, with no `\\bibitem`."""

import re

from mathkb.ingest.html import is_bibliography_title
from mathkb.ingest.latex.events import BibItem, BlockStart, Break, Display, Event, Heading, words

_LABEL = re.compile(r"[\s~]*(?:\[([^\[\]]{1,30})\]|(\d{1,3})[.)])[\s~]*")
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d|arXiv")


def take_typed_list(events: list[Event]) -> list[BibItem]:
    """The entries, which are taken out of the events."""
    headings = (at for at, event in enumerate(events) if isinstance(event, Heading))
    start = next((at for at in headings if _is_title(events[at])), len(events))
    ends = (at for at in range(start + 1, len(events)) if isinstance(events[at], Heading | BlockStart | Display))
    stop = next(ends, len(events))
    paragraphs: list[list[Event]] = [[]]
    for event in events[start + 1 : stop]:
        if isinstance(event, Break):
            paragraphs.append([])
        elif isinstance(event, str) and paragraphs[-1] and isinstance(paragraphs[-1][-1], str):
            paragraphs[-1][-1] += event
        else:
            paragraphs[-1].append(event)
    entries = [paragraph for paragraph in paragraphs if words(paragraph).strip()]
    if 2 * sum(bool(_YEAR.search(words(entry))) for entry in entries) <= len(entries):
        return []
    del events[start:stop]
    return [_item(number, entry) for number, entry in enumerate(entries, 1)]


def _is_title(event: Event) -> bool:
    return isinstance(event, Heading) and is_bibliography_title(words(event.title).strip())


def _item(number: int, entry: list[Event]) -> BibItem:
    first = entry[0] if isinstance(entry[0], str) else ""
    if label := _LABEL.match(first):
        return BibItem(f"ref{number}", number, [label[1] or label[2]], [first[label.end() :], *entry[1:]])
    return BibItem(f"ref{number}", number, None, entry)
