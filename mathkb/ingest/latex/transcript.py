"""The recorded events → the article."""

import re
from itertools import chain

from msgspec.structs import replace

from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.dates import find_date, stated_date
from mathkb.ingest.latex import title_page
from mathkb.ingest.latex.bibliography.entries import write_entries
from mathkb.ingest.latex.characters import typeset
from mathkb.ingest.latex.events import (
    BlockEnd,
    BlockLabel,
    BlockStart,
    Break,
    Cite,
    Display,
    Event,
    EventSpan,
    Footnote,
    Heading,
    Hyperlink,
    Math,
    Ref,
    Skipped,
    SpanEnd,
)
from mathkb.ingest.latex.front import names, own_doi
from mathkb.ingest.latex.printing import Printer
from mathkb.ingest.latex.reader import LatexReader
from mathkb.ingest.latex.tokens import Tokens
from mathkb.model import Article, Category
from mathkb.model.ids import parse_arxiv_id

_COMMANDS_NAMED = 12


class Transcript:
    def __init__(self, reader: LatexReader) -> None:
        self._reader = reader
        self._builder = ArticleBuilder(reader.source)
        self._printer = Printer(reader, self._builder.warn)
        self._footnotes: list[Footnote] = []
        self._undefined = list(reader.undefined)

    def write(self) -> Article:
        reader = self._reader
        self._front_matter()
        self._builder.missing_files = reader.missing_files
        events = reader.events if reader.front.has_abstract else title_page.mark_abstract(reader.events)
        self._events([*events, Break("text")])
        write_entries(reader.bibliography.items, self._printer.citations, self._printer.plain, self._builder)
        # It does not become the id, since authors copy a title page from one paper to the next.
        return replace(self._builder.build(), doi=own_doi(self._field(reader.front.doi)))

    def _front_matter(self) -> None:
        front, builder = self._reader.front, self._builder
        builder.title = self._field(front.titles[0] if front.titles else front.large_text)
        builder.authors = list(dict.fromkeys(name for field in front.authors[:] for name in names(self._field(field))))
        dates = [self._field(field) for field in front.dates[:]]
        months = (date for date in map(stated_date, dates) if date and date.startswith(("19", "20")))
        builder.date = next(filter(None, chain(map(find_date, dates), months)), None)
        builder.arxiv_id = parse_arxiv_id(self._field(front.arxiv_number))
        for field in front.subjects[:]:
            self._without_subjects([self._field(field)])

    def _field(self, tokens: Tokens) -> str:
        return self._printer.plain(self._reader.capture(tokens)) if tokens else ""

    def _events(self, events: list[Event]) -> None:
        builder, printer = self._builder, self._printer
        text = ""
        for event in self._without_subjects(events):
            if isinstance(event, str):
                text += event
                continue
            if text:
                builder.text(typeset(text))
                text = ""
            if isinstance(event, Math):
                builder.math(printer.resolved(event.latex))
            else:
                self._event(event)
        if text:
            builder.text(typeset(text))

    def _event(self, event: Event) -> None:
        builder, printer = self._builder, self._printer
        match event:
            case Break():
                self._write_footnotes()
                builder.paragraph(event.kind, printer.plain(event.heading).strip(" .:") if event.heading else None)
            case Ref():
                for label, text in printer.reference(event):
                    if label:
                        builder.reference(label, text)
                    else:
                        builder.text(text)
            case EventSpan():
                builder.begin_emphasis()
            case SpanEnd():
                builder.end_emphasis()
            case Cite():
                citation = printer.citations.printed(event)
                builder.citation(citation.text, citation.keys, citation.locator)
            case Display():
                self._display(event)
            case BlockStart():
                self._write_footnotes()
                self._block(event)
            case BlockEnd():
                builder.end_statement()
            case BlockLabel():
                (builder.label_part if event.is_part else builder.label_statement)(event.name)
            case Heading():
                self._write_footnotes()
                builder.section(
                    printer.plain(event.title), event.level, event.number and printer.resolved(event.number)
                )
                self._footnotes += (inner for inner in event.title if isinstance(inner, Footnote))
            case Hyperlink():
                self._hyperlink(event)
            case Footnote():
                self._footnotes.append(event)
            case Skipped():
                builder.warn(event.message or self._undefined_commands(), located=event.is_located)

    def _block(self, start: BlockStart) -> None:
        builder, printer = self._builder, self._printer
        head = [*start.title, *(start.note or [])]
        targets = [label for event in head if isinstance(event, Ref) for label in event.labels]
        targets += (event.label for event in head if isinstance(event, Hyperlink))
        if start.anchor is None:
            proved = self._reader.labels.get(start.proves or "")
            if proved and proved.block and proved.block.anchor and not targets:
                targets.append(proved.block.anchor)
            builder.begin_proof(printer.plain(start.title), targets)
        else:
            citations = [printer.citations.printed(event) for event in head if isinstance(event, Cite)]
            builder.begin_statement(*printer.head(start), anchor=start.anchor, targets=targets, citations=citations)
        for event in head:
            if isinstance(event, BlockLabel | Footnote):
                self._event(event)

    def _hyperlink(self, link: Hyperlink) -> None:
        target = self._reader.labels.get(link.label)
        if target and target.block:
            self._builder.reference(link.label, self._printer.plain(link.events))
        elif target and target.on_display:
            *rest, last = link.events or [""]
            last = re.sub(rf"\(?(?<![\w.]){re.escape(target.number)}\)?$", "", last) if isinstance(last, str) else last
            self._events([*rest, last, " ", Ref((link.label,), "bracketed")])
        else:
            self._events(link.events)

    def _write_footnotes(self) -> None:
        while self._footnotes:
            footnotes, self._footnotes = self._footnotes, []
            for footnote in footnotes:
                self._builder.paragraph("footnote")
                self._events(footnote.events)

    def _display(self, display: Display) -> None:
        resolved = self._printer.resolved
        rows = [
            replace(row, latex=resolved(row.latex), number=row.number and resolved(row.number)) for row in display.rows
        ]
        positions = self._builder.display(rows, display.group and self._reader.anchors.qualified(display.group))
        if parent := display.parent:
            for name in parent.labels:
                self._builder.name_group(name, positions, resolved(parent.number))

    def _without_subjects(self, events: list[Event]) -> list[Event]:
        events, codes = title_page.take_codes(events)
        self._builder.categories += (Category("msc", code) for code in codes)
        return events

    def _undefined_commands(self) -> str:
        others = len(self._undefined) - _COMMANDS_NAMED
        listed = " ".join(self._undefined[:_COMMANDS_NAMED]) + (f" and {others} more" if others > 0 else "")
        return f"commands that no file here defines were left out of the prose, though not their arguments: {listed}"
