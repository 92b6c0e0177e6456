"""A labelled set: a folder with docs.jsonl and labels.jsonl. docs/linking.md describes the format."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from mathkb.errors import InputError
from mathkb.formula import canonical_symbol
from mathkb.ingest import Source, read
from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.building.displays import Row
from mathkb.linking.identifiers.subjects import subject_of
from mathkb.model import Article
from mathkb.support.text import decode

_Record = TypeVar("_Record")

_TEX_PIECE = re.compile(
    r"\\begin\{(?P<name>equation|align|eqnarray|gather|multline)\*?\}(?P<environment>.*?)\\end\{(?P=name)\*?\}"
    r"|\$\$(?P<dollars>.*?)\$\$|\\\[(?P<brackets>.*?)\\\]|\$(?P<inline>[^$]*)\$"
    r"|(?P<citation>\\ ?(?:cite\w*|\w*ref) ?\{[^{}]*\})|(?P<stop>\\ ?item\b|\\\\)"
    r"|\\ ?(?:begin|end|label) ?\{[^{}]*\}|\\ ?[a-zA-Z]+|[{}~]",
    re.DOTALL,
)
_LAYOUT = re.compile(r"\\ ?label ?\{[^{}]*\}|\\nonumber|&")


class LinkLabel(Struct, frozen=True):
    doc: str
    kind: Literal["identifier", "formula", "mention"]
    names: tuple[str, ...] = ()
    qid: str | None = None
    other_qids: tuple[str, ...] = ()
    enwiki: str | None = None
    symbol: str = ""
    formula: str | None = None  # one that the symbol occurs in
    latex: str = ""
    text: str = ""
    start: int | None = None
    end: int | None = None
    phrase: tuple[int, int] | None = None  # the span around a mention in running text
    systems: dict[str, Any] | None = None  # only a keyword has these
    relevance: float | None = None

    @property
    def qids(self) -> set[str]:
        return {qid for qid in (self.qid, *self.other_qids) if qid}

    @property
    def identifier(self) -> str:
        """The symbol that the label is about: f, where it marks f(x)."""
        subject = subject_of(self.symbol.strip("$"))
        return subject.symbols[0] if subject and len(subject.symbols) == 1 else canonical_symbol(self.symbol)

    @property
    def is_span(self) -> bool:
        """Symlink and SymDef label each occurrence of a symbol in a piece of LaTeX, even one with no description."""
        return self.kind == "identifier" and self.start is not None


class _DocumentLine(Struct):
    doc: str
    text: str | None = None
    file: str | None = None


class LabelledDocument(Struct, frozen=True):
    id: str
    text: str
    labels: tuple[LinkLabel, ...]

    def article(self) -> Article | None:
        """None if nothing in it can be read."""
        try:
            if any(label.is_span for label in self.labels):
                return _read_tokenised_tex(self._with_dollars())
            return read(Source("document.md", {"document.md": self.text.encode()}, "document.md"))
        except InputError:
            return None

    def _with_dollars(self) -> str:
        """SymDef leaves the dollars out around a labelled symbol."""
        text = self.text
        if "$" not in text and r"\begin" not in text and r"\[" not in text:
            for start, end in sorted({(label.start or 0, label.end or 0) for label in self.labels}, reverse=True):
                text = f"{text[:start]}${text[start:end]}${text[end:]}"
        return text


def read_set(folder: Path) -> list[LabelledDocument]:
    entries = read_lines(folder / "docs.jsonl", _DocumentLine)
    labels = defaultdict(list)
    for label in read_lines(folder / "labels.jsonl", LinkLabel):
        labels[label.doc].append(label)
    if absent := labels.keys() - {entry.doc for entry in entries}:
        raise InputError(f"{folder}: labels.jsonl speaks of {min(absent)!r}, which docs.jsonl lacks; add it there")
    return [LabelledDocument(entry.doc, _text_of(entry, folder), tuple(labels[entry.doc])) for entry in entries]


def _text_of(entry: _DocumentLine, folder: Path) -> str:
    if entry.text is not None:
        return entry.text
    if entry.file is None:
        raise InputError(f"{folder / 'docs.jsonl'}: {entry.doc!r} has no content; give it a text or a file")
    return _read_text(folder / entry.file)


def _read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; a set holds docs.jsonl, labels.jsonl and its files") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def read_lines(path: Path, record: type[_Record]) -> list[_Record]:
    records = []
    for number, line in enumerate(_read_text(path).split("\n"), 1):
        try:
            records += [msgspec.json.decode(line, type=record)] if line.strip() else []
        except msgspec.DecodeError as error:
            raise InputError(f"{path}, line {number}: {error}; give one JSON record a line") from error
    return records


def _read_tokenised_tex(text: str) -> Article:
    """These sets put spaces around every hyphen and brace, so their text is no longer LaTeX that compiles."""
    builder = ArticleBuilder(Source("document", {}, "document"))
    at = 0
    for match in _TEX_PIECE.finditer(text):
        builder.text(_rejoined(text[at : match.start()]))
        at = match.end()
        if display := match["environment"] or match["dollars"] or match["brackets"]:
            builder.display([Row(row) for row in _LAYOUT.sub("", display).split("\\\\")])
        elif match["inline"]:
            builder.math(match["inline"])
        elif match["citation"]:
            builder.citation("[1]")
        elif match["stop"]:
            builder.paragraph()
    builder.text(_rejoined(text[at:]))
    return builder.build()


def _rejoined(prose: str) -> str:
    return re.sub(r" +([.,;:]|['’]s\b)", r"\1", prose.replace(" - ", "-").replace("&", "│"))
