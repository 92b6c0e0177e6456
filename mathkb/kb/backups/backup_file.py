"""The backup format: gzipped UTF-8 with one JSON object a line, which needs no graph server to read.

A line's `type` is the tag of one of the records below. The header comes first, then the articles by id. A key at its
default may be left out. An entry is what the machine found; the graph follows from it and the assertions.
"""

import gzip
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Annotated, Any, Self

import msgspec
from msgspec import Struct

from mathkb.cypher.migrations import upgraded
from mathkb.cypher.schema import FORMAT_VERSION
from mathkb.errors import InputError
from mathkb.kb.backups import consistency
from mathkb.kb.backups.additions import Addition, fault_of
from mathkb.kb.writing.entries import with_formula_keys
from mathkb.model.assertions import Assertion, timestamp
from mathkb.model.entry import Entry, StoredArticle
from mathkb.model.graph import Edge, Node
from mathkb.support.files import replacing

UPGRADE_NOTICE = "Ingest a paper again to add its statements and bibliography, which format 1 did not hold."

_LONGEST_LINE = 512 << 20
_GZIP = b"\x1f\x8b"


class _Header(Struct, tag="mathkb backup"):
    format: Annotated[int, msgspec.Meta(ge=1)]
    time: str = ""


class ConceptsLine(Struct, tag="concepts"):
    """Comes before the first line that refers to any of them."""

    nodes: list[Node]
    edges: list[Edge]


class ArticleLine(Struct, tag="article", omit_defaults=True):
    id: str
    entry: Entry | None
    assertions: list[Assertion]
    removed: Entry | None = None  # in place of `entry`, to know a removed article again by

    def __post_init__(self) -> None:
        if (self.entry is None) == (self.removed is None):
            raise ValueError(f"{self.id} must have exactly one of `entry` and `removed`")

    @classmethod
    def of(cls, article: StoredArticle) -> Self:
        entry, removed = (None, article.entry) if article.removed else (article.entry, None)
        return cls(article.id, entry, list(article.assertions), removed)

    def stored(self) -> StoredArticle:
        entry = self.entry or self.removed
        assert entry is not None
        return StoredArticle(entry, removed=self.entry is None).with_assertions(self.assertions)


class AdditionsLine(Struct, tag="additions"):
    """Comes after every article."""

    nodes: list[Addition]


class RelationsLine(Struct, tag="category relations"):
    edges: list[Edge]


class BackupContents(Struct, tag="end"):
    """The last line, whose absence shows that a file was cut short."""

    articles: int = 0
    assertions: int = 0

    def count(self, line: "Line") -> None:
        if isinstance(line, ArticleLine):
            self.articles += line.entry is not None
            self.assertions += len(line.assertions)


Line = ConceptsLine | ArticleLine | RelationsLine | AdditionsLine


def converted(raw: dict[str, Any], format: int) -> ArticleLine:
    """An article's line in an earlier format, as one of today's. Its formulas get the keys that search now uses."""
    line = msgspec.convert(upgraded(raw, format), ArticleLine)
    line.entry = line.entry and with_formula_keys(line.entry)
    return line


def write_backup(path: Path, lines: Iterable[Line]) -> BackupContents:
    contents = BackupContents()
    with (
        replacing(path, private=True) as scratch,  # as a store is
        scratch.open("wb") as raw,
        gzip.GzipFile("", "wb", compresslevel=3, fileobj=raw) as file,
    ):
        file.write(msgspec.json.encode(_Header(FORMAT_VERSION, timestamp())) + b"\n")
        for line in lines:
            file.write(msgspec.json.encode(line) + b"\n")
            contents.count(line)
        file.write(msgspec.json.encode(contents) + b"\n")
    return contents


class Backup:
    """An open backup file that has been read through and found sound."""

    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self._path, self._file = path, file
        self.contents, self.format = BackupContents(), FORMAT_VERSION
        seen: set[tuple[str, str]] = set()
        for line in self.lines():
            self.contents.count(line)
            if fault := _fault_of(line, seen):
                raise self._refusal(f"does not add up ({fault})")

    def lines(self) -> Iterator[Line]:
        decoder: msgspec.json.Decoder[Line | BackupContents] = msgspec.json.Decoder(Line | BackupContents)
        counted, stated = BackupContents(), None
        try:
            texts = self._texts()
            self.format = msgspec.json.decode(next(texts, b""), type=_Header).format
            if self.format > FORMAT_VERSION:
                raise InputError(
                    f"{self._path} has format {self.format}, from a later mathkb; upgrade mathkb to restore it"
                )
            for line in map(decoder.decode if self.format == FORMAT_VERSION else self._decode_earlier, texts):
                if stated:
                    raise self._refusal("goes on after its last line")
                if isinstance(line, BackupContents):
                    stated = line
                else:
                    counted.count(line)
                    yield line
        except (OSError, EOFError, zlib.error, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise self._refusal(f"is damaged or is no mathkb backup ({error})") from None
        if stated != counted:
            raise self._refusal("is cut short or lacks lines")

    def _decode_earlier(self, text: bytes) -> Line | BackupContents:
        raw = msgspec.json.decode(text, type=dict[str, Any])
        try:
            line: Line | BackupContents = (
                converted(raw, self.format) if raw["type"] == "article" else msgspec.convert(raw, Line | BackupContents)
            )
        except (KeyError, TypeError, AttributeError, IndexError) as error:
            raise msgspec.DecodeError(f"a line has the wrong shape at {error}") from None
        return line

    def _texts(self) -> Iterator[bytes]:
        """A file that was unzipped, as some browsers do, is read as well."""
        self._file.seek(0)
        zipped = self._file.read(len(_GZIP)) == _GZIP
        self._file.seek(0)
        file = gzip.GzipFile(fileobj=self._file) if zipped else self._file
        while text := file.readline(_LONGEST_LINE):
            if not text.isspace():
                yield text

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{self._path} {cause}; nothing was restored, so use another copy")


@contextmanager
def open_backup(path: str | os.PathLike[str]) -> Iterator[Backup]:
    with ExitStack() as stack:
        try:
            file: IO[bytes] = stack.enter_context(Path(path).open("rb"))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}; give a file that `mathkb backup` wrote") from None
        if not file.seekable():  # a pipe, which must be read more than once
            pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, file)
        yield Backup(Path(path), file)


def _fault_of(line: Line, seen: set[tuple[str, str]]) -> str | None:
    if isinstance(line, ConceptsLine):
        return consistency.fault_of_shared(line.nodes, line.edges, start="Concept")
    if isinstance(line, RelationsLine):
        return consistency.fault_of_shared([], line.edges, start="Category")
    if isinstance(line, AdditionsLine):
        return next(filter(None, map(fault_of, line.nodes)), None)
    for key in (("article", line.id), *(("assertion", given.id) for given in line.assertions)):
        if key in seen:
            return "the {} {} comes twice".format(*key)
        seen.add(key)
    fault = consistency.fault_of_article(line.id, line.stored(), line.assertions)
    return fault and f"in {line.id}, {fault}"
