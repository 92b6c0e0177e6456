"""What a name within a folder is taken for, before anything is read."""

import posixpath
import re
from typing import Literal

from mathkb.ingest.archives import ARCHIVE_SUFFIXES, COMPRESSION_SUFFIXES
from mathkb.ingest.finding.folders import Folder
from mathkb.ingest.formats import HTML_SUFFIXES, PAPER_SUFFIXES, suffix_of
from mathkb.ingest.metadata import METADATA_SUFFIXES
from mathkb.model.ids import parse_arxiv_id

Kind = Literal["paper", "archive", "metadata", "pdf", "other"]

_HOUSEKEEPING = re.compile(
    r"\d*read_?me(?![a-z]).*|(?:licen[cs]e|copying|changelog|contributing|code_of_conduct)(?:[-_.]\w{1,6})?\.\w+"
    r"|(?:changes|todo|authors|install|sources|manifest)\.md|.*\.run\.xml|~\$.*",
    re.IGNORECASE,
)
_MARKS_OF_OTHER_FOLDERS = frozenset({"mathkb-store", "pyvenv.cfg"})
_TOOL_FOLDERS = frozenset({"__MACOSX", "__pycache__", "node_modules"})
_PAGE_ASSETS = re.compile(r"(.+)[_.-](?:files|Dateien|fichiers|archivos|arquivos|bestanden|file)")


def uncompressed_name(file: str) -> str:
    return posixpath.splitext(file)[0] if suffix_of(file) in COMPRESSION_SUFFIXES else file


def kind_of(file: str) -> Kind:
    inner = uncompressed_name(file)
    suffix = suffix_of(inner)
    if _HOUSEKEEPING.fullmatch(inner):
        return "other"
    if suffix in PAPER_SUFFIXES:
        return "paper"
    # arXiv serves a paper's source under its bare id.
    if suffix in ARCHIVE_SUFFIXES or (not suffix and (inner != file or parse_arxiv_id(inner))):
        return "archive"
    if suffix in METADATA_SUFFIXES and (suffix != ".json" or re.search("arxiv|meta", inner, re.IGNORECASE)):
        return "metadata"
    return "pdf" if suffix == ".pdf" else "other"


def is_for_other_things(folder: Folder) -> bool:
    """Whether it is a mathkb store or a Python environment."""
    return not _MARKS_OF_OTHER_FOLDERS.isdisjoint(folder.files)


def searched_subfolders(folder: Folder) -> list[str]:
    """All but those of tools, and those in which a browser saved a page's assets."""
    pages = {stem_of(file) for file in folder.files if suffix_of(file) in HTML_SUFFIXES}
    return [
        name
        for name in folder.folders
        if name not in _TOOL_FOLDERS and not ((assets := _PAGE_ASSETS.fullmatch(name)) and assets[1] in pages)
    ]


def stem_of(file: str) -> str:
    return uncompressed_name(file)[: -len(suffix_of(uncompressed_name(file))) or None]
