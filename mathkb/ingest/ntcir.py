"""The NTCIR maths collections: LaTeXML articles cut into one file a paragraph, or run together in one dump."""

import re
from pathlib import PurePosixPath

from mathkb.errors import InputError
from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.latexml import write_page
from mathkb.ingest.markup.trees import page_text
from mathkb.ingest.source import Source
from mathkb.model import Article
from mathkb.model.ids import find_arxiv_id

_PARAGRAPH_FILE = re.compile(r"(?P<paper>.+)_(?P<part>\d{1,6})_(?P<paragraph>\d{1,6})\.x?html?", re.IGNORECASE)
_WRAPPER = re.compile(r"<ARXIVFILESPLIT\b(?:[^<>]*?Filename=\"([^\"]*)\")?[^<>]*>", re.IGNORECASE)


def paper_of(filename: str) -> str | None:
    """The arXiv id, if this is the name of a paragraph file such as `1303.3122_1_41.xhtml`."""
    name = _PARAGRAPH_FILE.fullmatch(PurePosixPath(filename).name)
    found = find_arxiv_id(name["paper"]) if name else None
    return found[0] if found else None


def split_dump(text: str) -> dict[str, str]:
    """Each page between ARXIVFILESPLIT tags, with its opening tag, by the file name that the tag gives."""
    wrappers = list(_WRAPPER.finditer(text))
    ends = [wrapper.start() for wrapper in wrappers[1:]] + [len(text)]
    pages: dict[str, str] = {}
    for index, wrapper in enumerate(wrappers):
        name = wrapper[1] or f"page-{index + 1}.xhtml"
        pages[name] = pages.get(name, "") + text[wrapper.start() : ends[index]]
    return pages


def read(source: Source) -> Article:
    pages = {}
    for path in source.files:
        text = page_text(source, path)
        pages.update(split_dump(text) or {path: text})
    papers = {found[0]: found for name in pages if (found := find_arxiv_id(name))}
    if len(papers) > 1:
        raise InputError(f"it holds parts of {len(papers)} papers; save each paper in a file of its own")
    builder = ArticleBuilder(source)
    for name in sorted(pages, key=_place):
        page = re.sub(r"(?i)</?ARXIVFILESPLIT\b[^<>]*>|<\?xml[^<>]*>", "", pages[name])
        try:
            write_page(page, builder)
        except InputError as error:
            raise InputError(f"{name}: {error}" if len(pages) > 1 else str(error)) from None
    builder.arxiv_id = builder.arxiv_id or next(iter(papers.values()), None)
    _warn_of_gaps([_place(name)[1] for name in pages if paper_of(name)], builder)
    return builder.build()


def _place(name: str) -> tuple[int, int]:
    parts = _PARAGRAPH_FILE.fullmatch(name)
    return (int(parts["part"]), int(parts["paragraph"])) if parts else (0, 0)


def _warn_of_gaps(paragraphs: list[int], builder: ArticleBuilder) -> None:
    if paragraphs and (missing := max(paragraphs) - len(paragraphs)) > 0:
        message = f"this is only part of the paper: at least {missing} of its paragraph files are missing"
        builder.warn(message, located=False)
    elif len(paragraphs) == 1:
        builder.warn("this is only the first paragraph of the paper; put its other files beside it", located=False)
