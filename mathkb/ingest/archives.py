"""Compressed files and archives, read as streams. Nothing is written to disk, and no link is followed."""

import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, TYPE_CHECKING, NamedTuple, Self

from mathkb.errors import InputError
from mathkb.ingest import limits
from mathkb.support.compression import opener_for

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

COMPRESSION_SUFFIXES = frozenset({".gz", ".xz", ".bz2"})
ARCHIVE_SUFFIXES = frozenset({".tar", ".tgz", ".txz", ".tbz2", ".zip"})

_TAR_BLOCK = 512


class Member(NamedTuple):
    path: str
    size: int
    read: Callable[[], bytes]  # only until the next member is taken


class Meter:
    """Counts what an archive unpacks to, and refuses it once that is out of proportion to the bytes read of it."""

    def __init__(self, position: Callable[[], int], outer: "Meter | None" = None) -> None:
        self._position = position
        self._outer = outer
        self._bytes = self._members = self._read = 0
        self.nesting: int = outer.nesting + 1 if outer else 1

    def charge(self, size: int = 0, members: int = 0) -> None:
        self._bytes += size
        self._members += members
        read = self._read = max(self._read, self._position())  # a zip archive is not read in order
        if self._bytes > limits.FREE_EXPANSION_BYTES + limits.MAX_EXPANSION_RATIO * read:
            raise InputError(
                f"it unpacks to more than {limits.MAX_EXPANSION_RATIO} times its size; "
                "if you trust it, unpack it and give the folder"
            )
        if self._members > limits.FREE_MEMBERS + read // limits.MIN_BYTES_PER_MEMBER:
            raise InputError(f"it holds more than {limits.FREE_MEMBERS:,} tiny files; unpack it and give the folder")
        if self._outer:
            self._outer.charge(size, members)


class _Metered(io.RawIOBase):
    def __init__(self, stream: io.BufferedIOBase, meter: Meter) -> None:
        self._stream, self._meter = stream, meter

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        size = self._stream.readinto(buffer)
        self._meter.charge(size)
        return size


class _WholeHeader(tarfile.TarInfo):
    """tarfile takes a cut or damaged header for the end of the archive, which would pass half a paper as whole."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        if len(buf) < _TAR_BLOCK:
            raise EOFError("no end mark")
        try:
            return super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if any(buf):
                raise tarfile.ReadError(error) from error
            raise


@contextmanager
def explained() -> Iterator[None]:
    """Turn the ways in which reading a file or an archive fails into an InputError."""
    try:
        yield
    except (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{error.strerror.lower()}; check the path and its permissions") from error
        raise InputError(f"the archive is damaged or cut short ({error}); download or pack it again") from error


def head_of(stream: IO[bytes]) -> bytes:
    """The first bytes of a stream that can seek, or that `decompressed` gave, without using them up."""
    if isinstance(stream, io.BufferedReader) and not stream.seekable():
        return stream.peek()
    head = stream.read(8192)
    stream.seek(0)
    return head


def decompressed(file: IO[bytes], meter: Meter | None = None) -> IO[bytes]:
    """The stream without its gzip, xz or bzip2 layers."""
    meter = meter or Meter(file.tell if file.seekable() else lambda: limits.MAX_BUFFERED_BYTES)
    for _ in range(limits.MAX_ARCHIVE_NESTING):
        opener = opener_for(head_of(file))
        if opener is None:
            return file
        file = io.BufferedReader(_Metered(opener(file), meter), 1 << 16)
    raise nested_too_deeply()


def nested_too_deeply() -> InputError:
    return InputError(f"archives are nested more than {limits.MAX_ARCHIVE_NESTING} deep in it; unpack the outer ones")


def members_of(stream: IO[bytes], meter: Meter) -> Iterator[Member] | None:
    """The regular files of a tar or zip archive, or None if the stream is neither."""
    head = head_of(stream)
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return _zip_members(stream, meter)
    # The oldest tar files have no magic word, but every header has an octal checksum.
    if head[257:262] == b"ustar" or re.fullmatch(rb"\0[ 0-7\0]{24}.{24}[ 0-7]{6}[\0 ]{2}", head[99:156], re.DOTALL):
        return _tar_members(stream, meter)
    return None


def _tar_members(stream: IO[bytes], meter: Meter) -> Iterator[Member]:
    def read(info: tarfile.TarInfo) -> bytes:
        file = archive.extractfile(info)
        return file.read() if file else b""

    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_WholeHeader, errors="replace", bufsize=1 << 14) as archive:
        while info := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # tarfile would keep every header
            meter.charge(members=1)
            if info.isfile() and not info.issparse():
                yield Member(info.name, info.size, partial(read, info))
    while stream.read(limits.MB):  # a compressed stream is checked only at its end
        pass


def _zip_members(stream: IO[bytes], meter: Meter) -> Iterator[Member]:
    def read(info: zipfile.ZipInfo) -> bytes:
        if info.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED} or info.flag_bits & 1:
            raise InputError("it is encrypted or compressed by a rare method; unpack it and give the folder")
        meter.charge(info.file_size)
        with archive.open(info) as file:
            return file.read(info.file_size + 1)

    if not stream.seekable():
        stream = io.BytesIO(limits.read_at_most(stream, limits.MAX_BUFFERED_BYTES))
    if _zip_directory_size(stream) > limits.MAX_ZIP_DIRECTORY_BYTES:
        raise InputError("it lists more than about 100,000 files; unpack it, or pack it as a tar archive")
    try:
        with zipfile.ZipFile(stream) as archive:
            meter.charge(members=len(archive.infolist()))
            for info in sorted(archive.infolist(), key=lambda info: info.filename):
                is_link = info.external_attr >> 28 == 0o12
                if not (info.filename.endswith("/") or is_link):
                    yield Member(info.filename, info.file_size, partial(read, info))
    except (ValueError, NotImplementedError) as error:
        raise zipfile.BadZipFile(error) from error


def _zip_directory_size(stream: IO[bytes]) -> int:
    """zipfile parses the whole directory on opening, so its size is looked up first, in the end record."""
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - (1 << 17)))
    tail = stream.read()
    if (zip64 := tail.rfind(b"PK\6\6")) >= 0 and tail[zip64 + 56 :].startswith(b"PK\6\7"):
        return int.from_bytes(tail[zip64 + 40 : zip64 + 48], "little")
    end = tail.rfind(b"PK\5\6")
    return int.from_bytes(tail[end + 12 : end + 16], "little") if end >= 0 else 0
