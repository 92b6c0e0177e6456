"""What a LaTeXML page says of its own paper, outside the paper's text."""

import re

from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.dates import find_date
from mathkb.ingest.markup.trees import Element, classes, text_of
from mathkb.ingest.stamp import STAMP, note_stamp
from mathkb.model.ids import parse_arxiv_id

_ID_IN_TITLE = re.compile(r"\[([^\]]+)\]\s*")
_GENERATED = re.compile(r"Generated\s+on\s+[^<]{0,60}")
_INSTITUTION = re.compile(r"@|\b(?:Depart|Dept|Univ|Institu|Cent(?:er|re) |Laborator|School|Faculty|College)")
_BETWEEN_NAMES = re.compile(r",(?! ?Jr)|\band\b|[&;\u2003]")
_OWN_ADDRESSES = (
    "head/base/@href | head/link[@rel='canonical']/@href | head/meta[@property='og:url']/@content"
    " | head/meta[@name='citation_arxiv_id']/@content"
)


def read_page_metadata(page: Element, text: str, builder: ArticleBuilder) -> None:
    """Take the id only from where arXiv and ar5iv put it, never from the prose, which cites other papers."""
    title = text_of(page.find("head/title"))
    bracketed = _ID_IN_TITLE.match(title)
    if bracketed and parse_arxiv_id(bracketed[1]):
        builder.arxiv_id = parse_arxiv_id(bracketed[1])
        title = title[bracketed.end() :]
    for address in page.xpath(_OWN_ADDRESSES):
        stated = parse_arxiv_id(address.rpartition("/html/")[2])
        builder.arxiv_id = stated or builder.arxiv_id

    # With no \title, LaTeXML names the page after its first heading or caption, which begins with a number.
    if not builder.title and not re.match(r"(?:\d|[IVX]+\b|Untitled Document|Abstract$|Contents$)", title):
        builder.title = title

    # \today in the source prints the day of the conversion.
    if builder.date and (generated := _GENERATED.search(text)) and find_date(generated[0]) == builder.date:
        builder.date = None

    if "watermark-tr" in text or "license-tr" in text:
        _read_watermark(page, builder)


def _read_watermark(page: Element, builder: ArticleBuilder) -> None:
    for element in page.iter("div", "a"):
        if element.get("id") == "license-tr":
            builder.licence = text_of(element).removeprefix("License:").strip() or None
        elif element.get("id") == "watermark-tr" and (stamp := STAMP.search(text_of(element))):
            note_stamp(stamp, builder)


def names_in(personname: Element) -> list[str]:
    """The people in one name field. Authors often type all names into it, with addresses on further lines."""
    names = (name.strip(" \n\t\xa0*†‡0123456789") for name in _BETWEEN_NAMES.split(_first_line(personname)))
    return [name for name in names if len(name) > 2 and not _INSTITUTION.search(name)]


def _first_line(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        if child.tag == "br" and "".join(pieces).strip():
            break
        is_text = child.tag == "span" and not {"ltx_text", "ltx_sentence", "ltx_word"}.isdisjoint(classes(child))
        pieces += [_first_line(child) if is_text else " ", child.tail or ""]
    return "".join(pieces)
