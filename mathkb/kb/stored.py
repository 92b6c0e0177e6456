"""What is kept of an article beside its graph: its packed text, the stages' findings and its corrections."""

import zlib
from collections.abc import Iterable
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from mathkb.model import Article
from mathkb.model.assertions import Assertion
from mathkb.model.entry import Entry, StoredArticle
from mathkb.store.transaction import Reader

T = TypeVar("T")


def load_articles(reader: Reader, ids: Iterable[str]) -> dict[str, StoredArticle]:
    """Those of the articles that are kept, removed ones too."""
    found = {}
    for row in reader.rows("entries", ids=list(ids)):
        entry = unpack(row["entry"], Entry)
        entry = replace(entry, analysis=replace(entry.analysis, article=unpack(row["text"], Article)))
        found[row["id"]] = StoredArticle(entry, decode_assertions(row["assertions"]), bool(row["removed"]))
    return found


def decode_assertions(data: Iterable[str]) -> tuple[Assertion, ...]:
    found = (msgspec.json.decode(one, type=Assertion) for one in data)
    return tuple(sorted(found, key=lambda given: (given.time, given.id)))


def pack(record: object) -> bytes:
    return zlib.compress(msgspec.json.encode(record), level=1)


def unpack(data: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(zlib.decompress(data), type=kind)
