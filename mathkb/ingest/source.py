"""One paper's bytes, held in memory, so that a reader can reach no other file and a worker needs no shared disk."""

import hashlib
import re

import webencodings
from msgspec import Struct, msgpack

from mathkb.model import Metadata
from mathkb.support.text import decode

ArxivId = tuple[str, int | None]  # with its version

_DECLARATION = re.compile(rb"""(?i)<(?:\?xml[^<>]*encoding|meta[^<>]*charset) ?= ?["']?([\w-]+)""")


def declared_in_markup(data: bytes) -> str | None:
    """The codec that an XML or HTML file declares."""
    stated = _DECLARATION.search(data, 0, 1024) if data[:64].lstrip().startswith(b"<") else None
    encoding = webencodings.lookup(stated[1].decode()) if stated else None
    # Editors leave these two standing when they save as UTF-8, and `decode` reads both without being told.
    is_needed = encoding is not None and not encoding.name.startswith(("windows-1252", "utf-", "replacement", "x-user"))
    return str(encoding.codec_info.name) if encoding and is_needed else None


class Source(Struct, frozen=True):
    name: str  # where it came from: a path, `archive!member`, or an arXiv id
    files: dict[str, bytes]  # by relative POSIX path; more than one for a LaTeX project or NTCIR's paragraphs
    main: str  # the key of the file to start from
    metadata: Metadata | None = None  # arXiv's record, if it was fetched
    warnings: tuple[str, ...] = ()  # choices made in finding it, such as that of a main file
    named_after: ArxivId | None = None  # the id in the name of its folder or archive

    def text(self, path: str | None = None, declared: str | None = None) -> str:
        data = self.files[path or self.main]
        return decode(data, declared or declared_in_markup(data))

    def checksum(self) -> str:
        digest = hashlib.sha256(self.files[self.main])
        for path in sorted(self.files.keys() - {self.main}):
            digest.update(path.encode())
            digest.update(self.files[path])
        for given in filter(None, (self.metadata, self.named_after)):
            digest.update(msgpack.encode(given))
        return digest.hexdigest()


class Failure(Struct, frozen=True):
    """An input that gave no paper. It is yielded, not raised, so that one bad file does not stop a batch."""

    name: str
    message: str  # the cause and the remedy, without the name

    def __str__(self) -> str:
        return f"{self.name}: {self.message}"


Found = Source | Metadata | Failure
