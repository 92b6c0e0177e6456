"""The Markdown papers of a folder, each with the files that it takes in."""

import re
from contextlib import suppress

from msgspec.structs import replace

from mathkb.errors import InputError
from mathkb.ingest.finding.folders import Contents, Folder, printable
from mathkb.ingest.formats import MARKDOWN_SUFFIXES, suffix_of
from mathkb.ingest.source import Source

_MAY_INCLUDE = re.compile(r"include|\\input|child|--8<--|\{!")
_MATHS = re.compile(r"\$[^$\n]*[=\\^_][^$\n]*\$|\$\$|\\[\[(]|\\begin\{|\{math\}")


def is_markdown(path: str) -> bool:
    return suffix_of(path) in MARKDOWN_SUFFIXES


def with_its_files(source: Source, folder: Folder, file: str) -> Source:
    """The paper at `file` with its parts, macros and bibliographies."""
    from mathkb.ingest.markdown.files import files_taken_in  # loads the reader

    contents = Contents(folder, {file: source.files[source.main]})
    taken = {path: contents[path] for path in files_taken_in(contents, file)}
    return replace(source, files=taken | {printable(file): contents[file]}, main=printable(file)) if taken else source


def parts_of_papers(folder: Folder) -> set[str]:
    """The names of the files that a paper in this folder includes, and of its other files that are no paper.

    Those are the parts that Quarto marks with `_`, and notebooks whose text has no maths.
    """
    papers = list(filter(is_markdown, folder.files))
    parts = {file for file in papers if file.startswith("_") and suffix_of(file) in (".qmd", ".rmd")}
    for file in papers:
        with suppress(InputError):  # it is met again, and reported, when the file is read
            if file not in parts:
                parts |= _not_papers(folder, file)
    return set(map(folder.name_of, parts))


def _not_papers(folder: Folder, file: str) -> set[str]:
    from mathkb.ingest.markdown.files import parts_of, read_markdown  # loads the reader

    contents = Contents(folder, {file: folder.read(file)})
    text = read_markdown(contents, file)
    if suffix_of(file) == ".ipynb" and not _MATHS.search(text):
        return {file}
    return set(parts_of(contents, file)) if _MAY_INCLUDE.search(text) else set()
