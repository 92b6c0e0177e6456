"""Metadata files: arXiv's Atom and OAI-PMH replies, JSON Lines, and tables saved by spreadsheets."""

import os
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from mathkb.errors import InputError
from mathkb.ingest.archives import decompressed, explained
from mathkb.ingest.formats import EMPTY_FILE, NOT_TEXT
from mathkb.ingest.limits import MAX_PAPER_BYTES, MB, too_large
from mathkb.ingest.metadata.tables import REMARK, json_records, table_records
from mathkb.ingest.source import Failure
from mathkb.model import Metadata
from mathkb.model.ids import parse_arxiv_id
from mathkb.support.text import decode

METADATA_SUFFIXES = frozenset({".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".tab", ".atom"})

_FEED = re.compile(
    r"\s*(?:<\?[^>]*>\s*|<!(?:--.{0,2000}?--|DOCTYPE.{0,2000}?)>\s*){0,4}<(?:\w+:)?(?:feed|OAI-PMH)[\s>]", re.DOTALL
)
_OPENING = re.compile(rf"^(?!{REMARK.pattern})[ \t]*+(\S)", re.MULTILINE)
_BLOCK_BYTES = 16 * MB
_MAX_BLOCK_LINES = 4_000_000
_SAMPLE = 10


def read_metadata(path: str | os.PathLike[str]) -> list[Metadata]:
    """Every record of a metadata file, which may be compressed. The first bad record raises InputError."""
    return list(iter_metadata(path))


def iter_metadata(path: str | os.PathLike[str]) -> Iterator[Metadata]:
    """As `read_metadata`, in bounded memory."""
    try:
        with explained(), Path(path).expanduser().open("rb") as file:
            for record in metadata_records(str(path), decompressed(file)):
                if isinstance(record, Failure):
                    raise InputError(record.message)
                yield record
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def metadata_records(name: str, stream: IO[bytes]) -> Iterator[Metadata | Failure]:
    """The records of a stream in any of the forms. A bad record is a Failure; a bad file raises InputError."""
    blocks = _blocks(stream)
    first = next(blocks, "")
    opening = _OPENING.search(first)
    start = opening[1] if opening else ""
    lines = chain.from_iterable(_lines(block) for block in chain([first], blocks))
    if not start and not first.strip():
        raise InputError(EMPTY_FILE)
    if "\0" in first[:8192]:
        raise InputError(f"{NOT_TEXT}; save the table as CSV in UTF-8")
    if start == "<":
        from mathkb.ingest.metadata.feeds import feed_records  # loads lxml

        records: Iterator[Metadata | str] = feed_records(_whole(first, blocks))
    elif start in {"{", "["}:
        records = json_records(lines)
    else:
        records = table_records(lines)
    return (Failure(name, record) if isinstance(record, str) else record for record in records)


def clear_metadata_records(name: str, stream: IO[bytes]) -> Iterator[Metadata | Failure]:
    """As `metadata_records`, if one of the first few records has a category, or an arXiv id and authors."""
    try:
        records = metadata_records(name, stream)
        first = list(islice(records, _SAMPLE))
    except InputError:
        return
    if any(_is_about_a_paper(record) for record in first if isinstance(record, Metadata)):
        yield from chain(first, records)


def _is_about_a_paper(record: Metadata) -> bool:
    return bool(record.categories or (record.authors and parse_arxiv_id(record.id)))


def is_feed(data: bytes) -> bool:
    """Whether a file is Atom or OAI-PMH. These share their suffix with JATS papers."""
    return bool(_FEED.match(data[:8192].decode("ascii", "ignore").replace("\0", "")))


def _blocks(stream: IO[bytes]) -> Iterator[str]:
    """The text in pieces that end with a line."""
    while block := stream.read(_BLOCK_BYTES):
        rest = stream.readline(MAX_PAPER_BYTES)
        if len(rest) == MAX_PAPER_BYTES:
            raise InputError(f"a line is longer than {MAX_PAPER_BYTES // MB} MB; write one record a line")
        if block.count(b"\n") > _MAX_BLOCK_LINES:
            raise InputError("it holds millions of blank lines; remove them")
        yield decode(block + rest)


def _lines(block: str) -> Iterator[str]:
    # str.splitlines would also break at U+2028 and form feeds, which abstracts hold.
    return (line[0] for line in re.finditer(r".*\n|.+", block))


def _whole(first: str, blocks: Iterator[str]) -> str:
    for block in blocks:
        first += block
        if len(first) > MAX_PAPER_BYTES:
            raise too_large(MAX_PAPER_BYTES)
    return first
