"""NTCIR's layouts. Files of one paragraph each join into one Source, and a dump of many papers splits into several."""

from collections.abc import Iterator
from contextlib import suppress

from mathkb.errors import InputError
from mathkb.ingest.finding.folders import Folder
from mathkb.ingest.formats import HTML_SUFFIXES, detect, suffix_of
from mathkb.ingest.limits import MAX_PAPER_BYTES, too_large
from mathkb.ingest.source import Source
from mathkb.model.ids import find_arxiv_id


def article_of(file: str) -> str | None:
    """The article that a file such as `1303.3122_1_41.xhtml` is a paragraph of, spelled as a file name."""
    if "_" not in file or suffix_of(file) not in HTML_SUFFIXES:
        return None
    from mathkb.ingest.ntcir import paper_of  # loads lxml

    return (paper_of(file) or "").replace("/", "_") or None


def paragraph_files(folder: Folder, beginning: str = "") -> dict[str, list[str]]:
    """For each paragraph file in the folder whose name has this beginning, all those of its article."""
    articles: dict[str, list[str]] = {}
    for file in folder.files:
        if file.startswith(beginning) and (article := article_of(file)):
            articles.setdefault(article, []).append(file)
    return {file: files for files in articles.values() if not _is_whole_page(folder, files[0]) for file in files}


def joined_source(folder: Folder, paragraphs: list[str]) -> Source:
    files, size = {}, 0
    for file in paragraphs:
        files[file] = folder.read(file)
        size += len(files[file])
        if size > MAX_PAPER_BYTES:
            raise too_large(MAX_PAPER_BYTES)
    return Source(folder.name_of(paragraphs[0]), files, paragraphs[0])


def papers_of_dump(source: Source) -> Iterator[Source]:
    """One Source for each paper whose pages stand between the ARXIVFILESPLIT tags of a file."""
    from mathkb.ingest.ntcir import split_dump

    papers: dict[str, dict[str, bytes]] = {}
    for name, page in split_dump(source.text()).items():
        article = (find_arxiv_id(name) or (name,))[0]
        papers.setdefault(article, {})[name] = page.encode()
    if len(papers) <= 1:
        yield source
        return
    for pages in papers.values():
        first = next(iter(pages))
        yield Source(f"{source.name}!{first}", pages, first)


def _is_whole_page(folder: Folder, file: str) -> bool:
    with suppress(InputError):
        return detect(Source(file, {file: folder.read(file)}, file)).name != "ntcir"
    return False
