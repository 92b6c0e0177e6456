"""The search through files, folders and archives. They nest in each other, and one set of rules serves them all."""

import io
import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import IO

from msgspec import Struct
from msgspec.structs import replace

from mathkb.errors import InputError
from mathkb.ingest import limits
from mathkb.ingest.archives import Member, Meter, decompressed, explained, head_of, members_of, nested_too_deeply
from mathkb.ingest.finding import kinds
from mathkb.ingest.finding.folders import Folder, printable
from mathkb.ingest.finding.markdown import is_markdown, parts_of_papers, with_its_files
from mathkb.ingest.finding.paragraphs import article_of, joined_source, papers_of_dump, paragraph_files
from mathkb.ingest.finding.pdfs import papers_among_pdfs
from mathkb.ingest.finding.projects import Documents, document_around, is_tex, paper_named
from mathkb.ingest.finding.unpacking import batches
from mathkb.ingest.formats import (
    ADVICE_BY_SUFFIX,
    FORMATS_ADVICE,
    MARKDOWN_SUFFIXES,
    NOT_AN_ARTICLE,
    UNKNOWN_FORMAT,
    UNTELLING_SUFFIXES,
    detect,
    suffix_of,
)
from mathkb.ingest.metadata import METADATA_SUFFIXES, clear_metadata_records, is_feed, metadata_records
from mathkb.ingest.source import Failure, Found, Source

_NO_PAPER = f"it holds no paper; {FORMATS_ADVICE}"
_NAMELESS_FILE = re.compile(r"(?:index|full|fulltext|main|paper|article|output)\.\w+", re.IGNORECASE)
_NOTES = re.compile(r"notes?|to-?do|ideas|plan|outline", re.IGNORECASE)
_DISPLAY = re.compile(r"\$\$|\\\[|\\begin\{|```math")
_INLINE = re.compile(r"\$[^$\s][^$\n]*\$|\\\(")


class SearchPlace(Struct, frozen=True):
    """What the search knows from the folders and archives above."""

    visited: set[Hashable] = set()
    taken: frozenset[str] = frozenset()  # names of the files that a document above takes in
    graphics: frozenset[str] = frozenset()  # and of the pictures that it shows
    in_project: bool = False
    depth: int = 0
    meter: Meter | None = None


def guarded(name: str, search: Iterable[Found]) -> Iterator[Found]:
    """What a lazy search finds, with a Failure in place of the error that ends it."""
    try:
        with explained():
            yield from search
    except InputError as error:
        yield Failure(name, str(error))


def in_named_folder(folder: Folder) -> Iterator[Found]:
    if kinds.is_for_other_things(folder):
        raise InputError("this is a mathkb store or a Python environment; give a folder of papers")
    yield from _at_least_one(_in_folder(folder, SearchPlace()))


def in_named_file(folder: Folder, file: str, member: str = "", meter: Meter | None = None) -> Iterator[Found]:
    """A file that the user named is read whatever its name, together with the other files of its paper."""
    if is_tex(file):
        yield _checked(document_around(folder, file))
    elif article_of(file) and (paragraphs := paragraph_files(folder, file.rsplit("_", 2)[0]).get(file)):
        yield _checked(joined_source(folder, paragraphs))
    else:
        yield from _in_file(folder, file, SearchPlace(meter=meter), named=True, member=member)


def in_stream(
    name: str, file: str, stream: IO[bytes], place: SearchPlace, *, named: bool, member: str = ""
) -> Iterator[Found]:
    """A paper, an archive or a metadata file, compressed or not. `member` picks one file of an archive."""
    if advice := ADVICE_BY_SUFFIX.get(suffix_of(file)):
        raise InputError(advice)
    meter = Meter(stream.tell, place.meter)
    stream = decompressed(stream, meter)
    file = printable(kinds.uncompressed_name(file))
    if (members := members_of(stream, meter)) is not None:
        if meter.nesting > limits.MAX_ARCHIVE_NESTING:
            raise nested_too_deeply()
        yield from (
            _in_member(name, members, member, meter) if member else _at_least_one(_in_archive(name, members, meter))
        )
    elif member:
        raise InputError(f"this is no archive, so it has no member {member}; give its name alone")
    elif suffix_of(file) in METADATA_SUFFIXES or is_feed(head_of(stream)):
        records = metadata_records(name, stream) if named else clear_metadata_records(name, stream)
        yield from _at_least_one(records, "it holds no records; check the query or the export") if named else records
    else:
        data = limits.read_at_most(stream, limits.MAX_PAPER_BYTES)
        untold = clear_metadata_records(name, io.BytesIO(data)) if suffix_of(file) in UNTELLING_SUFFIXES else ()
        yield from list(untold) or _papers_in(Source(name, {file: data}, file))


def _in_archive(name: str, members: Iterable[Member], meter: Meter) -> Iterator[Found]:
    for batch in batches(name, members):
        yield from _in_folder(batch, SearchPlace(meter=meter))


def _in_member(name: str, members: Iterable[Member], member: str, meter: Meter) -> Iterator[Found]:
    path, _, inner = member.partition("!")
    for batch in batches(name, members):
        if batch.holds(path):
            yield from in_named_file(batch, path, inner, meter)
            return
    raise InputError(f"the archive holds no file {path}; give a member's whole path after the !")


def _in_folder(folder: Folder, place: SearchPlace) -> Iterator[Found]:
    if (identity := folder.identity()) in place.visited or kinds.is_for_other_things(folder):
        return
    place.visited.add(identity)
    if place.depth > limits.MAX_FOLDER_DEPTH:
        raise InputError(f"folders are nested more than {limits.MAX_FOLDER_DEPTH} deep; give this one by itself")
    documents = Documents(folder, place.taken, place.in_project)
    if documents.only_paper:
        yield _checked(_with_note_of_pdfs(documents.only_paper, folder, documents.graphics))
        return
    in_project = place.in_project or bool(documents.mains)
    graphics = place.graphics | documents.graphics
    pdfs = set(papers_among_pdfs(folder, graphics, in_project=in_project))
    paragraphs = paragraph_files(folder)
    parts = place.taken | parts_of_papers(folder)

    def in_entry(file: str) -> Iterator[Found]:
        kind = kinds.kind_of(file)
        if folder.name_of(file) in parts:
            return
        if kind == "paper" and is_tex(file):
            yield from map(_checked, documents.papers_at(file))
        elif file in paragraphs:
            if file == paragraphs[file][0]:
                yield _checked(joined_source(folder, paragraphs[file]))
        elif kind in {"paper", "archive"} or file in pdfs:
            yield from _in_file(folder, file, place, named=False)

    # Records come before papers, for a caller that cannot go back to a paper.
    for file in (file for file in folder.files if kinds.kind_of(file) == "metadata"):
        with suppress(InputError), explained():
            yield from _in_file(folder, file, place, named=False)
    for file in folder.files:
        for found in guarded(folder.name_of(file), in_entry(file)):
            if not (in_project and _is_project_litter(found, file, place)):
                yield found
    below = replace(
        place, taken=parts | documents.taken, graphics=graphics, in_project=in_project, depth=place.depth + 1
    )
    for name in kinds.searched_subfolders(folder):
        yield from guarded(folder.name_of(name), _in_folder(folder.child(name), below))


def _with_note_of_pdfs(paper: Source, folder: Folder, graphics: set[str]) -> Source:
    pdfs = papers_among_pdfs(folder, graphics, in_project=True)
    notes = (f"{printable(pdf)} beside it was not read; to read it, give '{folder.name_of(pdf)}'" for pdf in pdfs)
    return replace(paper, warnings=(*paper.warnings, *notes))


def _in_file(folder: Folder, file: str, place: SearchPlace, *, named: bool, member: str = "") -> Iterator[Found]:
    name = folder.name_of(file)
    with folder.open(file) as stream:
        for found in in_stream(name, file.rpartition("/")[2], stream, place, named=named, member=member):
            if isinstance(found, Source) and found.name == name and _NAMELESS_FILE.fullmatch(file):
                found = replace(found, named_after=paper_named(folder.name))
            if isinstance(found, Source) and found.name == name and is_markdown(file):
                found = with_its_files(found, folder, file)
            yield found


def _is_project_litter(found: Found, file: str, place: SearchPlace) -> bool:
    """Notes, data archives and generated files, which lie in a LaTeX project without being meant as papers."""
    if isinstance(found, Failure):
        return found.message == _NO_PAPER or (place.in_project and found.message in {NOT_AN_ARTICLE, UNKNOWN_FORMAT})
    if not isinstance(found, Source) or suffix_of(file) not in MARKDOWN_SUFFIXES:
        return False
    if suffix_of(file) == ".ipynb":
        return True
    text = found.text()
    return not _DISPLAY.search(text) and bool(_NOTES.fullmatch(file.rpartition(".")[0]) or not _INLINE.search(text))


def _papers_in(source: Source) -> Iterable[Source]:
    return papers_of_dump(source) if detect(source).name == "ntcir" else [source]


def _checked(source: Source) -> Source:
    detect(source)
    return source


def _at_least_one(search: Iterable[Found], otherwise: str = _NO_PAPER) -> Iterator[Found]:
    is_empty = True
    for found in search:
        is_empty = False
        yield found
    if is_empty:
        raise InputError(otherwise)
