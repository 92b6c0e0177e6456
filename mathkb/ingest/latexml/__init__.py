"""LaTeXML's HTML and XHTML: arxiv.org/html, ar5iv, arXMLiv, and those pages as a browser saves them."""

from mathkb.errors import InputError
from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.latexml.body import BodyWalker
from mathkb.ingest.latexml.front import read_page_metadata
from mathkb.ingest.markup.trees import Element, classes, page_text, parse_html
from mathkb.ingest.source import Source
from mathkb.model import Article


def read(source: Source) -> Article:
    builder = ArticleBuilder(source)
    write_page(page_text(source), builder)
    return builder.build()


def write_page(text: str, builder: ArticleBuilder) -> None:
    """Write a whole paper, or a fragment of one, into the builder."""
    page = parse_html(text)
    failed = "ar5iv-severity-fatal" in text
    if failed and "No content available" in text:
        raise InputError("ar5iv could not convert this paper; give its LaTeX source")
    BodyWalker(builder).read(_document(page, text))
    read_page_metadata(page, text, builder)
    if failed:
        builder.warn("ar5iv's conversion failed midway, so part of the paper may be missing", located=False)


def _document(page: Element, text: str) -> Element:
    for element in page.iter("article", "div"):
        # arXiv's scripts give their own banners the class too, though never first.
        if classes(element)[:1] == ["ltx_document"]:
            return element
    if "citation_arxiv_id" in text:
        raise InputError("this is arXiv's abstract page, not the paper; give its arXiv id, or save its HTML version")
    body = page.find("body")
    if body is None or not body.xpath("boolean(.//*[contains(@class, 'ltx_p') or contains(@class, 'ltx_equation')])"):
        raise InputError("this page holds no paper; save the paper's own page from arxiv.org/html or ar5iv")
    return body
