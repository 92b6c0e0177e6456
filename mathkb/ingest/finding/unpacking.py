"""An archive's members → folders in memory, a batch at a time, so that an archive of any size can be read."""

import io
import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import IO

from mathkb.errors import InputError
from mathkb.ingest.archives import ARCHIVE_SUFFIXES, COMPRESSION_SUFFIXES, Member
from mathkb.ingest.finding.folders import Folder, is_figure_or_data, printable
from mathkb.ingest.finding.paragraphs import article_of
from mathkb.ingest.finding.projects import is_tex
from mathkb.ingest.formats import PAPER_SUFFIXES, suffix_of
from mathkb.ingest.limits import MAX_BUFFERED_BYTES, MAX_PAPER_BYTES, MB, too_large
from mathkb.ingest.metadata import METADATA_SUFFIXES

BATCH_BYTES = 64 * MB
_BYTES_PER_NAME = 1024
_MAX_OTHER_BYTES = 4 * MB  # for a file of no known kind, which a document might still take in

Files = dict[str, bytes | InputError]  # by path; a file that is past a limit fails only if it is needed


class MemoryFolder(Folder):
    def __init__(self, name: str, files: Files, separator: str = "!") -> None:
        self.name = name
        self._files = files
        self._separator = separator

    @cached_property
    def _children(self) -> dict[str, Files]:
        children: dict[str, Files] = {}
        for path, data in self._files.items():
            child, slash, rest = path.partition("/")
            if slash:
                children.setdefault(child, {})[rest] = data
        return children

    @cached_property
    def files(self) -> list[str]:
        return sorted(path for path in self._files if "/" not in path)

    @cached_property
    def folders(self) -> list[str]:
        return sorted(self._children)

    def child(self, name: str) -> "MemoryFolder":
        return MemoryFolder(self.name_of(name), self._children[name], "/")

    def name_of(self, path: str) -> str:
        return self.name + self._separator + path

    def open(self, path: str) -> IO[bytes]:
        data = self._files[path]
        if isinstance(data, InputError):
            raise data
        return io.BytesIO(data)

    def holds(self, path: str) -> bool:
        return path in self._files


def batches(name: str, members: Iterable[Member]) -> Iterator[MemoryFolder]:
    """The archive as one folder or, if it is large, as several with the same name that split no subfolder's paper."""
    batch: Files = {}
    size, enough = 0, BATCH_BYTES
    closed: set[str] = set()
    for member in members:
        path = _relative(member.path)
        if path is None:
            continue
        if not closed.isdisjoint(_folders_above(_filed(path))):
            raise InputError(f"it is large and the files beside {path} are scattered in it; unpack it first")
        if "/" not in path and is_tex(path):
            enough = MAX_BUFFERED_BYTES  # this is likely one paper's source, which must stay together
        if size > enough:
            root = posixpath.commonpath([_filed(held) for held in [*batch, path]])
            unit = _unit(path, root)
            kept = {held: data for held, data in batch.items() if _unit(held, root) == unit}
            done = {held: data for held, data in batch.items() if held not in kept}
            closed.update(_unit(held, root) for held in done if _unit(held, root) != held)
            yield MemoryFolder(name, done)
            batch, size = kept, sum(map(_weight, kept.values()))
            del done
        batch[path] = data = _contents(member)
        size += _weight(data)
    yield MemoryFolder(name, batch)


def _relative(path: str) -> str | None:
    """The path within the archive, or None if it is hidden."""
    parts = [part for part in printable(path).replace("\\", "/").split("/") if part not in {"", ".", ".."}]
    return None if not parts or any(part.startswith(".") for part in parts) else "/".join(parts)


def _contents(member: Member) -> bytes | InputError:
    suffix = suffix_of(member.path)
    if is_figure_or_data(member.path) and suffix != ".pdf":
        return b""
    if suffix in ARCHIVE_SUFFIXES | COMPRESSION_SUFFIXES:
        limit = MAX_BUFFERED_BYTES
    else:
        limit = MAX_PAPER_BYTES if suffix in {"", ".pdf", *PAPER_SUFFIXES, *METADATA_SUFFIXES} else _MAX_OTHER_BYTES
    return too_large(limit) if member.size > limit else member.read()


def _weight(data: bytes | InputError) -> int:
    return _BYTES_PER_NAME + (len(data) if isinstance(data, bytes) else 0)


def _unit(path: str, root: str) -> str:
    """The file, article or subfolder of `root` that the path lies in."""
    return "/".join(_filed(path).split("/")[: root.count("/") + 2 if root else 1])


def _filed(path: str) -> str:
    """The path, with an NTCIR paragraph put in a folder for its article."""
    folder, name = posixpath.split(path)
    return posixpath.join(folder, article_of(name) or "", name)


def _folders_above(path: str) -> Iterator[str]:
    while path := posixpath.dirname(path):
        yield path
