"""The recorded events → the article, now that every label and citation can be printed."""

import re
from itertools import groupby

from msgspec.structs import replace

from mathkb.ingest.builder import ArticleBuilder
from mathkb.ingest.dates import find_date
from mathkb.ingest.latex import title_page
from mathkb.ingest.latex.characters import typeset
from mathkb.ingest.latex.events import (
    LABEL_FENCE,
    Break,
    Cite,
    Display,
    Event,
    Footnote,
    Heading,
    Label,
    Math,
    Ref,
    Skipped,
)
from mathkb.ingest.latex.front import names
from mathkb.ingest.latex.reader import Reader
from mathkb.ingest.latex.tokens import Tokens
from mathkb.model import Category
from mathkb.model.ids import parse_arxiv_id

_UNKNOWN = Label("", "??")
_COMMANDS_NAMED = 12
_NAMES = {"equation": "Eq.", "subsection": "Section", "subsubsection": "Section", "enumi": "Item", "enumii": "Item"}


class Transcript:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._builder = ArticleBuilder(reader.source)
        self._citations = {key: place for place, key in enumerate(dict.fromkeys(reader.bibliography), 1)}
        self._footnotes: list[Footnote] = []
        self._undefined = list(reader.undefined)

    def write(self) -> ArticleBuilder:
        self._front_matter()
        self._builder.missing_files = self._reader.missing_files
        events = (
            self._reader.events if self._reader.front.has_abstract else title_page.mark_abstract(self._reader.events)
        )
        self._events([*events, Break("text")])
        return self._builder

    def _front_matter(self) -> None:
        front, builder = self._reader.front, self._builder
        builder.title = self._field(front.titles[0] if front.titles else front.large_text)
        builder.authors = list(dict.fromkeys(name for field in front.authors[:] for name in names(self._field(field))))
        builder.date = next(filter(None, (find_date(self._field(field)) for field in front.dates[:])), None)
        builder.arxiv_id = parse_arxiv_id(self._field(front.arxiv_number))
        for field in front.subjects[:]:
            self._without_subjects(self._field(field))

    def _field(self, tokens: Tokens) -> str:
        return self._plain(self._reader.capture(tokens))

    def _plain(self, events: list[Event]) -> str:
        pieces = []
        for event in _merged(events):
            if isinstance(event, str):
                pieces.append(event)
            elif isinstance(event, Math):
                pieces.append(f"${self._latex(event.latex).strip()}$")
            elif isinstance(event, Ref):
                pieces += (text for _, text in self._reference(event))
            elif isinstance(event, Cite):
                pieces.append(self._citation(event))
            elif isinstance(event, Break):
                pieces.append("\n")
        return "".join(pieces)

    def _events(self, events: list[Event]) -> None:
        builder = self._builder
        for event in _merged(title_page.join_statements(events)):
            match event:
                case str():
                    builder.text(self._without_subjects(event))
                case Math():
                    builder.math(self._latex(event.latex))
                case Break():
                    self._write_footnotes()
                    builder.paragraph(event.kind, self._plain(event.heading or []).strip(" .:"))
                case Ref():
                    for label, text in self._reference(event):
                        if label:
                            builder.reference(label, text)
                        else:
                            builder.text(text)
                case Cite():
                    builder.citation(self._citation(event))
                case Display():
                    self._display(event)
                case Heading():
                    self._write_footnotes()
                    builder.section(self._plain(event.title), event.level, event.number)
                    self._footnotes += (inner for inner in event.title if isinstance(inner, Footnote))
                case Footnote():
                    self._footnotes.append(event)
                case Skipped():
                    builder.warn(event.message or self._undefined_commands())

    def _write_footnotes(self) -> None:
        while self._footnotes:
            footnotes, self._footnotes = self._footnotes, []
            for footnote in footnotes:
                self._builder.paragraph("footnote")
                self._events(footnote.events)

    def _display(self, display: Display) -> None:
        rows = [replace(row, latex=self._latex(row.latex)) for row in display.rows]
        positions = self._builder.display(rows, display.group and self._reader.anchors.qualified(display.group))
        if parent := display.parent:
            for name in parent.labels:
                self._builder.name_group(name, positions, parent.number)

    def _latex(self, latex: str) -> str:
        if LABEL_FENCE not in latex:
            return latex
        parts = latex.split(LABEL_FENCE)
        parts[1::2] = (self._label(name).number for name in parts[1::2])
        return "".join(parts)

    def _label(self, name: str) -> Label:
        if name not in self._reader.labels:
            self._builder.warn(f"the reference to {name} points at nothing")
        return self._reader.labels.get(name, _UNKNOWN)

    def _reference(self, reference: Ref) -> list[tuple[str | None, str]]:
        """Its printed pieces, each with the label that it links to, if any."""
        pieces: list[tuple[str | None, str]] = []
        named = None
        for place, name in enumerate(reference.labels):
            label = self._label(name)
            if place:
                last = place == len(reference.labels) - 1
                pieces.append((None, " to " if reference.is_range else " and " if last else ", "))
            if reference.style in ("named", "Named") and label.kind not in (named, ""):
                named = label.kind
                word = _NAMES.get(named, named.capitalize())
                plural = re.sub(r"(?=\.$)|(?<!\.)$", "s", word) if len(reference.labels) > 1 else word
                pieces.append((None, f"{plural} "))
            is_equation = label.kind == "equation"
            # A number that was stepped by hand is found by how it prints.
            link = (None if is_equation and not label.on_display else name, label.number)
            bracketed = reference.style == "bracketed" or (is_equation and reference.style != "number")
            pieces += [(None, "("), link, (None, ")")] if bracketed else [link]
        return pieces

    def _citation(self, citation: Cite) -> str:
        numbers = (self._citations.setdefault(key, len(self._citations) + 1) for key in citation.keys)
        return f"[{', '.join(map(str, numbers))}]"

    def _without_subjects(self, text: str) -> str:
        text, codes = title_page.take_codes(text)
        self._builder.categories += (Category("msc", code) for code in codes)
        return text

    def _undefined_commands(self) -> str:
        others = len(self._undefined) - _COMMANDS_NAMED
        listed = " ".join(self._undefined[:_COMMANDS_NAMED]) + (f" and {others} more" if others > 0 else "")
        return f"commands that no file here defines were left out of the prose, though not their arguments: {listed}"


def _merged(events: list[Event]) -> list[Event]:
    """With each run of text as one string."""
    merged: list[Event] = []
    for kind, run in groupby(events, type):
        alike = list(run)
        merged += [typeset("".join(map(str, alike)))] if kind is str else alike
    return merged
