"""What a user names → the papers and catalogue records that it holds."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO

from mathkb.errors import InputError, did_you_mean
from mathkb.ingest.finding.folders import DiskFolder, printable
from mathkb.ingest.finding.search import SearchPlace, guarded, in_named_file, in_named_folder, in_stream
from mathkb.ingest.limits import MAX_BUFFERED_BYTES, read_at_most
from mathkb.ingest.reading import read
from mathkb.ingest.source import ArxivId, Failure, Found, Source
from mathkb.model import Article
from mathkb.model.ids import parse_arxiv_id

_URL = re.compile(r"https?://|(?:[\w.]+\.)?(?:arxiv|ar5iv|doi)\.org/", re.IGNORECASE)


def find_sources(inputs: Iterable[str | os.PathLike[str]]) -> Iterator[Found]:
    """The papers and metadata records in files, folders, archives, arXiv ids and `-` (standard input).

    They come lazily, in the order given and by name within a folder. A bad input gives a Failure, not an exception.
    Only a string that is an arXiv id or URL, and names no file, uses the network.
    """
    return (found for _, found in search_inputs([inputs] if isinstance(inputs, str) else inputs))


def is_on_disk(given: str | os.PathLike[str]) -> bool:
    """Whether an input is a file or a folder, and so can be searched more than once."""
    text = os.fspath(given)
    if given == "-" or not text.strip() or "\0" in text:
        return False
    path = _path_and_member(text)[0]
    return os.path.isfile(path) or os.path.isdir(path)  # noqa: PTH112, PTH113  # these raise nothing


def search_inputs(inputs: Iterable[str | os.PathLike[str]]) -> Iterator[tuple[str | os.PathLike[str], Found]]:
    """What `find_sources` finds, each with the input that holds it."""
    named: set[str] = set()  # `paper/*.tex` names one paper several times
    folder_at = lru_cache(maxsize=1)(DiskFolder)  # and lists one folder for all its files
    inputs = list(inputs)
    paths = {printable(os.path.abspath(given)) for given in inputs}  # noqa: PTH100
    for given in inputs:
        for index, found in enumerate(guarded(printable(os.fspath(given)), _search(given, folder_at))):
            if isinstance(found, Source) and index == 0:
                # A document is found under its own name if that is given, wherever its parts come in the list.
                is_by_part = found.name in paths and found.name != printable(os.path.abspath(given))  # noqa: PTH100
                if found.name in named or is_by_part:
                    continue
                named.add(found.name)
            yield given, found


def sources_from_bytes(name: str, data: bytes) -> Iterator[Found]:
    """What an uploaded file holds. Its name is only a label: nothing is read from the disk or the network."""
    name = printable(name)
    file = re.split(r"[/\\]", name)[-1] or "paper"
    return guarded(name, in_stream(name, file, io.BytesIO(data), SearchPlace(), named=True))


def read_file(path: str | os.PathLike[str]) -> Article:
    """The one paper in a file, a project folder or a source archive."""
    papers = list(islice((found for found in find_sources([Path(path)]) if isinstance(found, Source | Failure)), 2))
    if len(papers) != 1:
        raise InputError(f"{path}: it holds {'several papers' if papers else 'no paper'}; name one paper's file")
    if isinstance(papers[0], Failure):
        raise InputError(str(papers[0]))
    return read(papers[0])


def _search(given: str | os.PathLike[str], folder_at: Callable[[Path], DiskFolder]) -> Iterator[Found]:
    if given == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing is piped to standard input; pipe a paper in, or give its path")
        yield from _in_pipe("stdin", sys.stdin.buffer)
        return
    text = os.fspath(given)
    if not text.strip() or "\0" in text:
        raise InputError("this is not a name; give a file, a folder or an arXiv id")
    path, member = _path_and_member(text)
    if os.path.lexists(path):
        yield from guarded(printable(str(path)), _in_path(path, member, folder_at))
    elif isinstance(given, str) and (arxiv := _arxiv_id(text.partition("!")[0])):
        from mathkb.ingest.arxiv import fetch_paper  # loads httpx2
        from mathkb.ingest.fetching import Fetcher

        with closing(Fetcher()) as fetcher:
            found = fetch_paper(fetcher, *arxiv, text.partition("!")[2])
        yield found
    elif _URL.match(text):
        raise InputError("this is not the URL of an arXiv paper; save the page and give the file")
    else:
        raise InputError(f"there is no such file or folder{_suggestion(path)}; check the path, or give an arXiv id")


def _in_path(path: Path, member: str, folder_at: Callable[[Path], DiskFolder]) -> Iterator[Found]:
    if path.is_dir():
        yield from in_named_folder(DiskFolder(path))
    elif path.is_file():
        yield from in_named_file(folder_at(path.parent), path.name, member)
    else:
        with path.open("rb") as pipe:
            yield from _in_pipe(str(path), pipe)


def _in_pipe(name: str, pipe: IO[bytes]) -> Iterator[Found]:
    return sources_from_bytes(name, read_at_most(pipe, MAX_BUFFERED_BYTES))


def _path_and_member(text: str) -> tuple[Path, str]:
    """Split `archive!member`, unless the `!` is part of a file's name."""
    path = os.path.abspath(os.path.expanduser(text))  # noqa: PTH100, PTH111  # links are kept, and `..` is not
    if not os.path.lexists(path):
        for mark in re.finditer("!", path):
            if os.path.isfile(path[: mark.start()]):  # noqa: PTH113
                return Path(path[: mark.start()]), path[mark.end() :].replace(os.sep, "/")
    return Path(path), ""


def _arxiv_id(text: str) -> ArxivId | None:
    """`2303.08043.html` and `2303.08043/` are mistyped paths, not requests to fetch."""
    looks_like_path = re.search(r"(?:\.pdf|\.html|/)\s*$|[?#]", text, re.IGNORECASE) and not _URL.match(text.strip())
    return None if looks_like_path else parse_arxiv_id(text)


def _suggestion(path: Path) -> str:
    with suppress(OSError):
        return printable(did_you_mean(path.name, (sibling.name for sibling in islice(path.parent.iterdir(), 5000))))
    return ""
