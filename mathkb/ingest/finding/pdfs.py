"""Which PDFs of a folder are papers, and which are figures or the printed form of a paper that lies beside them."""

import posixpath
import re
import zlib
from collections.abc import Iterable, Set
from contextlib import suppress
from itertools import islice

from mathkb.errors import InputError
from mathkb.ingest.finding.folders import Folder
from mathkb.ingest.finding.kinds import kind_of, stem_of
from mathkb.ingest.formats import MARKDOWN_SUFFIXES, suffix_of
from mathkb.ingest.limits import MB
from mathkb.model.ids import find_arxiv_id

_FIGURE_FOLDER = re.compile(r"(?:fig(?:ure)?|image|img|plot|pic(?:ture)?|graphic|asset)s?", re.IGNORECASE)
_GRAPHIC = re.compile(rb"\\includegraphics\*?\s*(?:\[[^\]]{0,300}\])?\s*\{([^{}]{1,300})\}")
_CONVERTERS_COPY = re.compile("_(?:origin|layout|spans?)$")  # MinerU leaves paper_origin.pdf beside paper.md
_PAGE = re.compile(rb"/Type\s*/Page(?![a-zA-Z])")
_PACKED_OBJECTS = re.compile(rb"/ObjStm\b.{0,300}?stream\r?\n", re.DOTALL)
_MAX_PACKS = 200
_USUAL_BYTES_PER_PAGE = 30_000
_LEAST_BYTES_PER_PAGE = 400  # a Markdown file with fewer is notes on the PDF, not its text


def graphics_in(texts: Iterable[bytes]) -> set[str]:
    """The names, without folder or suffix, of the pictures that these TeX files show."""
    names = (posixpath.basename(name.decode(errors="replace")) for text in texts for name in _GRAPHIC.findall(text))
    return {name.strip().removesuffix(".pdf") for name in names}


def papers_among_pdfs(folder: Folder, graphics: Set[str], *, in_project: bool) -> list[str]:
    """Among the files of a project or in a folder of figures, only a PDF of several pages is a paper."""
    pdfs = [file for file in folder.files if kind_of(file) == "pdf" and stem_of(file) not in graphics]
    if not pdfs:
        return []
    others = {_paper_key(name): name for name in folder.folders}
    others |= {_paper_key(stem_of(file)): file for file in folder.files if kind_of(file) in {"paper", "archive"}}
    among_figures = in_project or _FIGURE_FOLDER.fullmatch(re.split(r"[/\\!]", folder.name)[-1])
    papers = []
    for pdf in pdfs:
        other = others.get(_paper_key(_CONVERTERS_COPY.sub("", stem_of(pdf))))
        if not (other and _stands_for(folder, other, pdf)) and (not among_figures or _count_pages(folder, pdf) > 1):
            papers.append(pdf)
    return papers


def _paper_key(stem: str) -> str:
    return (find_arxiv_id(stem) or (stem.lower(),))[0]


def _stands_for(folder: Folder, name: str, pdf: str) -> bool:
    """Whether the file or subfolder of the same name holds the PDF's source or a conversion of it."""
    if name in folder.folders:
        return any(kind_of(posixpath.basename(path)) == "paper" for path in folder.child(name).nearest_paths)
    with suppress(InputError):
        if suffix_of(name) in MARKDOWN_SUFFIXES:
            return len(folder.read(name)) >= _LEAST_BYTES_PER_PAGE * _count_pages(folder, pdf)
    return True


def _count_pages(folder: Folder, pdf: str) -> int:
    """By the file's bytes, since only a worker, which may crash alone, opens a PDF. Else it is a guess."""
    try:
        data = folder.read(pdf)
    except InputError:
        return 0
    count = len(_PAGE.findall(data))
    for pack in islice(_PACKED_OBJECTS.finditer(data), _MAX_PACKS):
        with suppress(zlib.error):
            count += len(_PAGE.findall(zlib.decompressobj().decompress(data[pack.end() : pack.end() + MB], MB)))
    return count or len(data) // _USUAL_BYTES_PER_PAGE  # as for an encrypted file
