"""A folder on disk and a folder of an archive, behind one interface, so that one set of rules serves both."""

import os
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO

from mathkb.errors import InputError
from mathkb.ingest.archives import explained
from mathkb.ingest.limits import MAX_PAPER_BYTES, read_at_most, too_large

_BULKY = re.compile(
    r"\.(?:pdf|e?ps|png|jpe?g|gif|tiff?|bmp|svg|webp|ai|fig|mp4|avi|mov|mpg|fits|h5|hdf5|np[yz]|mat|root|bin|pkl|pt|dvi"
    r"|docx|xlsx|pptx|[ot]tf)\Z",
    re.IGNORECASE,
)
_ENOUGH_NAMES = 500


def is_figure_or_data(path: str) -> bool:
    return bool(_BULKY.search(path))


def printable(name: str) -> str:
    """A file name without the bytes that are not text, which no store or terminal would take."""
    return name.encode(errors="replace").decode()


class Folder(ABC):
    """Paths are relative and POSIX. Hidden files and folders are not listed."""

    name: str

    @property
    @abstractmethod
    def files(self) -> list[str]: ...

    @property
    @abstractmethod
    def folders(self) -> list[str]: ...

    @abstractmethod
    def child(self, name: str) -> "Folder": ...

    @abstractmethod
    def name_of(self, path: str) -> str: ...

    @abstractmethod
    def open(self, path: str) -> IO[bytes]: ...

    @abstractmethod
    def holds(self, path: str) -> bool:
        """Whether the path is a file that lies within this folder, wherever links lead."""

    def identity(self) -> Hashable:
        return self.name

    def read(self, path: str) -> bytes:
        with explained(), self.open(path) as file:
            return read_at_most(file, MAX_PAPER_BYTES)

    @cached_property
    def nearest_paths(self) -> list[str]:
        return list(islice(self._paths(), _ENOUGH_NAMES))

    def _paths(self) -> Iterator[str]:
        """The files in and under it, nearest first, from a bounded number of folders."""
        pending = [("", self)]
        for prefix, folder in islice(pending, _ENOUGH_NAMES):
            try:
                yield from (prefix + file for file in folder.files if not is_figure_or_data(file))
                pending += [(f"{prefix}{name}/", folder.child(name)) for name in folder.folders]
            except InputError:
                continue


class DiskFolder(Folder):
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = printable(str(path))

    @cached_property
    def _entries(self) -> list[tuple[str, bool]]:
        with explained(), os.scandir(self.path) as entries:
            shown = [entry for entry in entries if not entry.name.startswith(".")]
        return sorted((entry.name, is_folder) for entry in shown if (is_folder := _is_folder(entry)) is not None)

    @cached_property
    def files(self) -> list[str]:
        return [name for name, is_folder in self._entries if not is_folder]

    @cached_property
    def folders(self) -> list[str]:
        return [name for name, is_folder in self._entries if is_folder]

    def child(self, name: str) -> "DiskFolder":
        return DiskFolder(self.path / name)

    def name_of(self, path: str) -> str:
        return printable(str(self.path / path))

    def open(self, path: str) -> IO[bytes]:
        return (self.path / path).open("rb")

    def holds(self, path: str) -> bool:
        file = os.path.join(self.path, path)  # noqa: PTH118 - most are not there, and a Path is slow to make
        return os.path.isfile(file) and Path(file).resolve().is_relative_to(self._resolved)  # noqa: PTH113

    @cached_property
    def _resolved(self) -> Path:
        return self.path.resolve()

    def identity(self) -> Hashable:
        with explained():
            status = self.path.stat()
        return status.st_dev, status.st_ino


def _is_folder(entry: os.DirEntry[str]) -> bool | None:
    """None for a socket or a pipe, as reading one could hang. A broken link counts as a file, to be reported."""
    try:
        if entry.is_symlink():
            entry.stat()
        return entry.is_dir() or (False if entry.is_file() else None)
    except OSError:
        return False


class Contents(Mapping[str, bytes]):
    """The files that a LaTeX document may take in, read on demand: those within its folder that are not hidden.

    Any of them can be looked up. Iteration stops at the nearest few hundred, as the folder may be a user's home.
    """

    def __init__(self, folder: Folder, read: Mapping[str, bytes]) -> None:
        self._folder = folder
        self._read = dict(read)
        self._size = 0

    def __contains__(self, path: object) -> bool:
        if not isinstance(path, str) or posixpath.isabs(path) or any(part[:1] == "." for part in path.split("/")):
            return False
        return path in self._read or self._folder.holds(path)

    def __getitem__(self, path: str) -> bytes:
        if path not in self:
            return b""  # a listed link that leads outside
        if path not in self._read:
            self._read[path] = self._folder.read(path)
            self._size += len(self._read[path])
            if self._size > MAX_PAPER_BYTES:
                raise too_large(MAX_PAPER_BYTES)
        return self._read[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self._folder.nearest_paths)

    def __len__(self) -> int:
        return len(self._folder.nearest_paths)
