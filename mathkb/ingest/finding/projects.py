"""The LaTeX documents of a folder → a Source for each that is a paper, with the files that it takes in."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from mathkb.errors import InputError
from mathkb.ingest.finding.folders import Contents, Folder, printable
from mathkb.ingest.finding.pdfs import graphics_in
from mathkb.ingest.formats import LATEX_SUFFIXES, TEX_DOCUMENT, detect, suffix_of
from mathkb.ingest.latex.project import included_files, is_named_as_side_document, main_files, reads_as_side_document
from mathkb.ingest.source import ArxivId, Source
from mathkb.model.ids import find_arxiv_id

_DOCUMENT = re.compile(TEX_DOCUMENT.encode())
_COMPUTED_INPUT = re.compile(rb"\\(?:input|include|subfile|import|subimport)(?![a-zA-Z])\s*(?:\\|\{[^{}]{0,200}[\\#])")
_PAPER_TEXT = re.compile(rb"\\(?:section\*?\s*\{|begin\s*\{(?:equation|align|eqnarray|abstract))")
_SOURCE_FOLDER = re.compile(r"[/\\](?:src|sources?|tex|latex|paper|manuscript)$", re.IGNORECASE)
_MAX_RIVALS = 50  # more documents than this in one folder are a collection, and are not held in memory together


class Documents:
    """Sorts the TeX files of one folder into papers, their parts, and what merely lies beside them."""

    def __init__(self, folder: Folder, taken: frozenset[str], in_project: bool) -> None:
        self._folder = folder
        self._in_project = in_project
        self._taken_above = taken
        self.only_paper: Source | None = None  # where the folder is named after the one paper that it holds
        self.taken: set[str] = set()  # names of the files that its documents take in
        self.graphics: set[str] = set()  # names of the pictures that they show
        self.mains = set(self._documents_among(folder.files))
        self._papers: dict[str, Source] | None = None
        self._is_one = is_one = paper_named(folder.name) is not None and not self._holds_other_ids()
        if is_one and not self.mains:
            self.mains = set(self._documents_among(folder.nearest_paths))
        if not self.mains or (len(self.mains) > _MAX_RIVALS and not is_one):
            return
        with suppress(InputError):  # it is met again, and reported, when each is read by itself
            papers = _papers_among([self._read(main) for main in sorted(self.mains)], only_one=is_one)
            self.only_paper = papers[0] if is_one else None
            self._papers = {paper.main: paper for paper in papers}

    def chosen(self) -> list[Source]:
        return list((self._papers or {}).values())

    def papers_at(self, file: str) -> Iterator[Source]:
        """The paper that begins at this file, if any. A file that is part of no paper raises InputError."""
        if file in self.mains:
            paper = self._read(file) if self._papers is None else self._papers.get(printable(file))
            if paper and not (self._in_project and _is_accessory(paper)):
                yield paper
        elif not self._in_project and self._folder.name_of(file) not in self.taken:
            data = self._folder.read(file)
            if not self.mains or not data.strip() or b"\0" in data:
                detect(Source(file, {file: data}, file))
            if not self.mains and _PAPER_TEXT.search(data):
                raise InputError("it has no \\documentclass, and no document takes it in; name it to read it anyway")

    def _documents_among(self, paths: list[str]) -> Iterator[str]:
        for path in paths:
            with suppress(InputError):
                if (
                    is_tex(path)
                    and self._folder.name_of(path) not in self._taken_above
                    and _is_document(self._folder.read(path))
                ):
                    yield path

    def _holds_other_ids(self) -> bool:
        names = [
            self._folder.name.replace("\\", "/").rpartition("/")[2],
            *filter(is_tex, self._folder.files),
            *self._folder.folders,
        ]
        return len({found[0] for name in names if (found := find_arxiv_id(name))}) > 1

    def _read(self, main: str) -> Source:
        source = _source(self._folder, main, self._folder.read(main))
        if not self._is_one:
            source = replace(source, named_after=None)
        self.taken.update(map(self._folder.name_of, source.files))
        self.graphics |= graphics_in(source.files.values())
        return source


def document_around(folder: Folder, file: str) -> Source:
    """The document that a named TeX file is, or else the one beside it that takes it in."""
    data = folder.read(file)
    if not _is_document(data):
        with suppress(InputError):
            documents = Documents(folder, frozenset(), in_project=False)
            for paper in documents.chosen():
                if file in paper.files and file != paper.main:
                    return replace(paper, warnings=(f"{file} is a part of {paper.main}, so all of that was read",))
    return _source(folder, file, data)


def is_tex(path: str) -> bool:
    return suffix_of(path) in LATEX_SUFFIXES


def _is_document(data: bytes) -> bool:
    """Whether a TeX file is a whole document, not a part of one."""
    data = data.replace(b"\0", b"")  # so that UTF-16 reads the same
    for match in _DOCUMENT.finditer(data):
        line = data[max(0, match.start() - 200) : match.start()].replace(b"\r", b"\n").rpartition(b"\n")[2]
        if b"%" not in line:
            return True
    return False


def paper_named(name: str) -> ArxivId | None:
    """The paper that a folder or archive is named after, as in `2303.08043v2.tar.gz` or `hep-th/9901001`."""
    parent, _, own = name.replace("\\", "/").replace("!", "/").rpartition("/")
    return find_arxiv_id(f"{posixpath.basename(parent)}/{own}" if re.match(r"\d{7}(?!\d)", own) else own)


def _source(folder: Folder, main: str, data: bytes) -> Source:
    """The document `main` of this folder, with every file that it takes in."""
    files = {printable(main): data}
    if len(folder.files) > 1 or folder.folders:
        contents = Contents(folder, {main: data})
        files |= {path: contents[path] for path in included_files(contents, main) if path in contents}
        if any(_COMPUTED_INPUT.search(text) for path, text in files.items() if suffix_of(path) not in {".sty", ".cls"}):
            # Only the reader can tell which files a macro names.
            parts = [path for path in contents if is_tex(path) and path == printable(path) and path in contents]
            files |= {path: contents[path] for path in parts if not _is_document(folder.read(path))}
    named = paper_named(posixpath.dirname(main)) or paper_named(_SOURCE_FOLDER.sub("", folder.name))
    return Source(folder.name_of(main), files, printable(main), named_after=named)


def _papers_among(documents: Sequence[Source], *, only_one: bool) -> list[Source]:
    """Those of one folder's documents that are papers. The first names the documents that were passed over."""
    if len(documents) <= 1:
        return list(documents)
    by_main = {document.main: document for document in documents}
    files = {path: data for document in documents for path, data in document.files.items()}
    ranked = [path for path in main_files(files) if path in by_main] or list(by_main)
    plausible = [path for path in ranked if not reads_as_side_document(files[path])]
    papers = [path for path in plausible if not is_named_as_side_document(posixpath.basename(path), files[path])]
    chosen = ranked[:1] if only_one or not plausible else sorted(papers or plausible)
    first, *others = (by_main[path] for path in chosen)
    parts = {path for document in documents for path in document.files if path != document.main}
    if passed := [path for path in ranked + sorted(by_main.keys() - {*ranked, *parts}) if path not in chosen]:
        choice = f"read {chosen[0]} as the main file" if len(chosen) == 1 else f"read {len(chosen)} documents as papers"
        note = f"{choice}, not {', '.join(passed)}; to choose another, give its name, as in '{by_main[passed[0]].name}'"
        first = replace(first, warnings=(note,))
    return [first, *others]


def _is_accessory(document: Source) -> bool:
    """Whether a document in a project's subfolder is plainly a drawing, a template or the like."""
    folder_and_file = " ".join(re.split(r"[/\\!]", document.name)[-2:])
    data = document.files[document.main]
    return is_named_as_side_document(folder_and_file, data) or b"{standalone}" in data.partition(b"\\usepackage")[0]
