"""Events as the words that the paper prints, now that every label is known."""

import re
from collections.abc import Callable
from functools import partial
from weakref import proxy

from mathkb.ingest.latex.bibliography.citations import CitationPrinter
from mathkb.ingest.latex.characters import typeset
from mathkb.ingest.latex.events import (
    ITALIC,
    LABEL_FENCE,
    BlockStart,
    Break,
    Cite,
    Display,
    Event,
    EventSpan,
    Hyperlink,
    LabelTarget,
    Math,
    Ref,
    RefStyle,
    SpanEnd,
    words,
)
from mathkb.ingest.latex.reader import LatexReader
from mathkb.ingest.statements.kinds import KINDS, kind_of

_UNKNOWN = LabelTarget("", "??")
_DEEPEST_REFERENCE = 3  # a number or a title may hold a reference, even to itself
_LONGEST_TITLE = 30  # events
_SAME_KIND = {"subsection": "section", "subsubsection": "section", "paragraph": "section", "subfigure": "figure"}
_SAME_KIND |= dict.fromkeys(("enumi", "enumii", "enumiii", "enumiv"), "item")
_ABBREVIATIONS = {"equation": "eq.", "figure": "fig."}
_NAMED = re.compile(rf"(?i)(?!main |key ).+ (?:{'|'.join(KINDS)})")  # "Zorn's Lemma"
_HEAD = re.compile(
    r"(?P<kind>[^\d(]*?[^\W\d]\.?) (?P<number>(?:[A-Z]{0,4}[.-]?\d[\w.-]*?|[A-Z]|[IVX]+)['’′*]*)[.:]? ?"
    r"(?:[(\[](?P<name>.*)[)\]])?|(?P<bare>[^(]*?) ?(?:\((?P<note>.*)\))?"
)


class Printer:
    def __init__(self, reader: LatexReader, warn: Callable[[str], None]) -> None:
        self._reader = reader
        self._warn = warn
        self._depth = 0
        # A cycle here would keep all the paper's tokens and events until the garbage collector next runs.
        self.citations = CitationPrinter(reader, partial(Printer.plain, proxy(self)))

    def plain(self, events: list[Event], italics: str = "") -> str:
        """Plain text with maths as `$TeX$`, and the mark `italics` on both sides of what is in italics."""
        pieces: list[str] = []
        text = ""
        spans: list[str] = []
        for event in events:
            if isinstance(event, str):
                text += event
            elif isinstance(event, EventSpan):
                text += italics if event.name == ITALIC and ITALIC not in spans else ""
                spans.append(event.name)
            elif isinstance(event, SpanEnd):
                text += italics if spans and spans.pop() == ITALIC and ITALIC not in spans else ""
            else:
                pieces += (typeset(text), self._printed(event))
                text = ""
        return "".join(pieces) + typeset(text) + (italics if ITALIC in spans else "")

    def _printed(self, event: Event) -> str:
        match event:
            case Math():
                return f"${self.resolved(event.latex).strip()}$"
            case Ref():
                return "".join(text for _, text in self.reference(event))
            case Hyperlink():
                return self.plain(event.events)
            case Cite():
                return self.citations.printed(event).text
            case Display():
                return " ".join(f"${self.resolved(row.latex)}$" for row in event.rows)
        return "\n" if isinstance(event, Break) else ""

    def resolved(self, text: str) -> str:
        """A formula or a number, with the number of each label that it refers to."""
        if LABEL_FENCE not in text:
            return text
        parts = text.split(LABEL_FENCE)
        parts[1::2] = map(self._number, parts[1::2])
        return "".join(parts)

    def head(self, start: BlockStart) -> tuple[str, str | None, str | None]:
        """A statement's printed word, number and name. Its title may hold all three, as in "Theorem A (Main)"."""
        title = " ".join(self.plain(start.title).split()).strip(" .:")
        note = self.plain(start.note) if start.note else None
        if not title:
            title, note = note or "", None
        parts = None if start.number else _HEAD.fullmatch(title)
        if parts is None:
            return title, self.resolved(start.number or "") or None, note
        if parts["bare"] and not note and not parts["note"] and _NAMED.fullmatch(title):
            return kind_of(title).capitalize(), None, title
        return parts["kind"] or parts["bare"], parts["number"], note or parts["name"] or parts["note"]

    def _target(self, name: str) -> LabelTarget:
        if name not in self._reader.labels:
            self._warn(f"the reference to {name} points at nothing")
        return self._reader.labels.get(name, _UNKNOWN)

    def _nested(self, text: Callable[[], str]) -> str:
        self._depth += 1
        printed = text() if self._depth <= _DEEPEST_REFERENCE else _UNKNOWN.number
        self._depth -= 1
        return printed[:200]

    def _number(self, name: str) -> str:
        target = self._target(name)
        if (block := target.block) and not block.number:
            return self._nested(lambda: self.head(block)[1] or "")
        return self._nested(lambda: self.resolved(target.number)) if LABEL_FENCE in target.number else target.number

    def reference(self, reference: Ref) -> list[tuple[str | None, str]]:
        """Its printed pieces, each with the label that it links to, if any."""
        style, labels = reference.style, reference.labels
        targets = list(map(self._target, labels))
        if style == "title":
            return [(name, self._title(name, target)) for name, target in zip(labels, targets, strict=True)]
        is_named = style in ("named", "Named", "auto", "kind")
        kinds = [self._kind_names(target, style) if is_named else None for target in targets]
        pieces: list[tuple[str | None, str]] = []
        for place, (name, target, kind) in enumerate(zip(labels, targets, kinds, strict=True)):
            if place:
                pieces.append((None, " to " if reference.is_range else " and " if place == len(labels) - 1 else ", "))
            if kind and style == "kind":
                return [(None, kind[0])]
            if kind and kind[0] and (not place or kinds[place - 1] != kind):
                pieces.append((None, f"{kind[kinds[place + 1 : place + 2] == [kind]]} "))
            is_equation = target.kind == "equation" and not target.block
            # A number that was stepped by hand is found by how it prints.
            link = (None if is_equation and not target.on_display else name, self._number(name))
            bracketed = style == "bracketed" or (is_equation and style != "number")
            pieces += [(None, "("), link, (None, ")")] if bracketed else [link]
        return pieces

    def _title(self, name: str, target: LabelTarget) -> str:
        title = target.block.note or target.block.title if target.block else target.title
        return self._nested(lambda: self.plain(title[:_LONGEST_TITLE])) if title else self._number(name)

    def _kind_names(self, target: LabelTarget, style: RefStyle) -> tuple[str, str] | None:
        """What cleveref or hyperref calls one such target, and several."""
        if not target.kind:
            return None
        defined = self._reader.tex.is_defined
        kind = _SAME_KIND.get(target.kind, target.kind)
        given = self._reader.kind_names
        if style != "auto" and (names := given.get((kind, style == "Named")) or given.get((kind, style != "Named"))):
            return (_capital(names[0]), _capital(names[1])) if style == "Named" else names
        word = re.split(r" *[\d(]", words(target.block.title).strip())[0] if target.block else kind
        if style == "named" and not defined(r"\@fullkinds"):
            word = _ABBREVIATIONS.get(word, word)
        word = word.lower() if style == "named" and defined(r"\@lowercasekinds") else _capital(word)
        return word, _plural(word)


def _capital(word: str) -> str:
    return word[:1].upper() + word[1:]


def _plural(word: str) -> str:
    for ending, plural in ((".", "s."), ("ix", "ices"), ("is", "es"), ("ry", "ries"), ("ty", "ties")):
        if word.endswith(ending):
            return word.removesuffix(ending) + plural
    return f"{word}s"
