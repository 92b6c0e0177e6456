"""What a paper types by hand into its first page: subject codes, and an abstract under a plain heading."""

import re
from collections.abc import Iterator

from mathkb.ingest.categories import msc_codes
from mathkb.ingest.latex.characters import typeset
from mathkb.ingest.latex.events import Break, Event, EventSpan, Heading, Math, Prose, SpanEnd, words

_CODE = r"(?:\d\d(?:[A-Z] ?|[-–])(?:\d\d|[xX]{2})\b|\d\d\.\d\d\.[-+–A-Za-z]{1,2})"
_NAME = r"(?:[Ss]ubj\w{0,4}\.?\s{1,3}[Cc]lass|SUBJECT CLASS|\bMSC|\bAMS\b|\bPACS)"
_STATEMENT = re.compile(
    r"(?:\b(?:19|20)\d\d\s{1,3})?(?:(?:AMS|Math\w{0,9}\.?|MSC)\s{1,3}){0,2}(?:\(?(?:19|20)\d\d\)?\s{1,3})?"
    rf"{_NAME}[^.]{{0,30}}?\W{{0,9}}(?i:primary\W{{0,9}})?"
    rf"(?P<codes>{_CODE}(?:(?:\W|(?i:primary|secondary|and)){{1,20}}?{_CODE})*)(?i:\W{{0,2}}secondary)?[.)]*"
)
_HEADING = re.compile(rf".{{0,25}}{_NAME}(?:ifications?| numbers| codes|[\W\d])*$")
_MAY_NAME = re.compile("[MC]S|SUBJ")
_SEPARATORS = (Math(r"\cdot"), Math(r"\bullet"))
_ABSTRACT = re.compile(r"\s*(?:Abstract|ABSTRACT)\s*(?:[.:—–]|$|(?=[A-Z]))")


def take_codes(events: list[Event]) -> tuple[list[Event], list[str]]:
    """The events without their statements of MSC and PACS codes, and the MSC codes."""
    kept: list[Event] = []
    codes: list[str] = []
    done = 0
    for place in _naming_codes(events):
        if place < done:
            continue
        start, stop = place, place + 1
        while start > done and isinstance(events[start], Prose) and _is_in_statement(events[start - 1]):
            start -= 1
        while stop < len(events) and _is_in_statement(events[stop]):
            stop += 1
        run = events[start:stop]
        text = "".join(map(_text, run))
        statements = list(_STATEMENT.finditer(typeset(text)))
        if statements:
            codes += msc_codes(
                " ".join(each["codes"] for each in statements if "PACS" not in each[0]).replace("–", "-")
            )
            opening: list[Event] = [Break("text")] if isinstance(run[0], Heading) else []
            run = [
                *opening,
                *(each for each in run if isinstance(each, EventSpan | SpanEnd)),
                _STATEMENT.sub("", typeset(text)),
            ]
        kept += events[done:start] + run
        done = stop
    return kept + events[done:], codes


def _naming_codes(events: list[Event]) -> Iterator[int]:
    """The places of the events that may name a scheme of codes."""
    for place, event in enumerate(events):
        if isinstance(event, str):
            if ("j" in event and "ubj" in event) or ("S" in event and _MAY_NAME.search(event)):
                yield place
        elif isinstance(event, Heading) and _HEADING.match(words(event.title)):
            yield place


def _is_in_statement(event: Event) -> bool:
    """A statement of codes may change font, or be dotted with `$\\cdot$`."""
    return isinstance(event, str | EventSpan | SpanEnd) or event in _SEPARATORS


def _text(event: Event) -> str:
    if isinstance(event, Heading):
        return f"{words(event.title)} "
    return event if isinstance(event, str) else " " if isinstance(event, Math) else ""


def mark_abstract(events: list[Event]) -> list[Event]:
    """The first paragraph after the word “Abstract”, standing before the first section, is the abstract."""
    for place, event in enumerate(events):
        text = event if isinstance(event, str) else words(event.title) if isinstance(event, Heading) else ""
        if found := _ABSTRACT.match(text):
            rest = [text[found.end() :], *events[place + 1 :]]
            start = next((at for at, each in enumerate(rest) if not _is_blank(each)), 0)
            fonts = [each for each in rest[:start] if isinstance(each, EventSpan | SpanEnd)]
            return [*events[:place], *fonts, Break("abstract"), *rest[start:]]
        if isinstance(event, Heading):
            break
    return events


def _is_blank(event: Event) -> bool:
    return isinstance(event, Break | EventSpan | SpanEnd) or (isinstance(event, str) and not event.strip(" \n.:~"))
