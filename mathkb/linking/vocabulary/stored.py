"""The imported vocabulary on disk: one line of JSON that describes it, then its entries as MessagePack."""

import hashlib
from itertools import chain
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from mathkb.errors import InputError
from mathkb.linking.vocabulary.senses import Index, index_senses
from mathkb.model import Concept
from mathkb.support.files import replacing
from mathkb.support.home import home

# Raise this with any change to these records or to spelling.name_key, since the index is stored by key.
FORMAT = 2
_OLDER_KEYS = 1  # the format with the same records, whose index is keyed anew when it is read


class Part(Struct, frozen=True, omit_defaults=True, gc=False):
    """What one symbol of an item's defining formula stands for."""

    symbol: str = ""
    qid: str | None = None
    name: str | None = None


class Imported(Struct, frozen=True):
    concepts: dict[str, Concept] = {}
    index: Index = {}
    parts: dict[str, tuple[Part, ...]] = {}


class Provenance(Struct, frozen=True):
    source: str  # a file's name, or the endpoint that was read
    date: str  # of the data, in ISO 8601
    items: int
    digest: str
    format: int = FORMAT


def stored_path() -> Path:
    return home() / "vocabulary" / "wikidata.bin"


def save(imported: Imported, source: str, date: str) -> Provenance:
    """Replace the imported vocabulary in one step, so that a failure leaves the old one whole."""
    body = msgspec.msgpack.encode(imported)
    provenance = Provenance(source, date, len(imported.concepts), hashlib.sha256(body).hexdigest()[:12])
    path = stored_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(msgspec.json.encode(provenance) + b"\n" + body)
    return provenance


def read_provenance() -> Provenance | None:
    """None where nothing was imported."""
    try:
        with stored_path().open("rb") as file:
            provenance = msgspec.json.decode(file.readline(), type=Provenance)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise _unusable("is damaged") from error
    if provenance.format not in (FORMAT, _OLDER_KEYS):
        raise _unusable("was written by another version of mathkb")
    return provenance


def read_imported() -> Imported:
    head, _, body = stored_path().read_bytes().partition(b"\n")
    try:
        imported = msgspec.msgpack.decode(body, type=Imported)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise _unusable("is damaged") from error
    if msgspec.json.decode(head, type=Provenance).format == _OLDER_KEYS:
        return replace(imported, index=index_senses(chain.from_iterable(imported.index.values())))
    return imported


def _unusable(cause: str) -> InputError:
    return InputError(f"the vocabulary {stored_path()} {cause}; run `mathkb wikidata import`, `sync` or `remove`")
