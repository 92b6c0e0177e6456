"""What the store keeps of an article. With the article's assertions, it is all that its graph is made from."""

import zlib

import msgspec
from msgspec import Struct

from mathkb.model import Analysis, Derivation, Metadata
from mathkb.support.digest import digest


class Entry(Struct, frozen=True, omit_defaults=True):
    analysis: Analysis
    fingerprints: tuple[str | None, ...]  # one for each equation
    formula_keys: tuple[tuple[str, ...], ...]  # for each equation, the coarser keys to find it by
    file: str = ""  # a hash of the source and its reader
    extraction: str = ""  # the version of the extractor, with its options
    linker: str = ""  # the version of the vocabulary and linker
    earlier: dict[str, tuple[Derivation, ...]] = {}  # what other extractors said of the same text
    own_metadata: Metadata | None = None  # the paper's front matter, where a catalogue record has overridden it

    @property
    def id(self) -> str:
        return self.analysis.article.id

    @property
    def stamp(self) -> str:
        return stamp_of(self.file, self.extraction, self.linker)

    def pack(self) -> bytes:
        return zlib.compress(msgspec.json.encode(self), level=1)

    @classmethod
    def unpack(cls, data: bytes) -> "Entry":
        return msgspec.json.decode(zlib.decompress(data), type=cls)


def stamp_of(file: str, extraction: str, linker: str) -> str:
    """Equal only when an ingest would give the same entry again."""
    return digest(file, extraction, linker)
