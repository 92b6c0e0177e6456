"""Born-digital PDFs, read from their glyphs: each has an exact font, size and place, so no picture is looked at.

    document.py → words.py → rows.py → page.py → writing.py
    characters    boxes      rows      lines     the builder

Formulas are parsed by structures.py, matrices.py and scripts.py, and written as TeX by formulas.py.
"""

from collections.abc import Iterable

from mathkb.errors import InputError
from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.formats import SCAN_ADVICE
from mathkb.ingest.limits import MAX_PAPER_BYTES, too_large
from mathkb.ingest.pdf.bibliography import mark_references
from mathkb.ingest.pdf.boxes import PICTURE
from mathkb.ingest.pdf.displays import recover_numbers
from mathkb.ingest.pdf.floats import mark_footnotes
from mathkb.ingest.pdf.front import read_front
from mathkb.ingest.pdf.furniture import mark_furniture
from mathkb.ingest.pdf.headings import mark_headings
from mathkb.ingest.pdf.reader import Pages, read_pages
from mathkb.ingest.pdf.writing import ArticleWriter
from mathkb.ingest.source import Source
from mathkb.model import Article

_FRONT_PAGES = 3
_LISTED_PAGES = 12


def read(source: Source) -> Article:
    data = source.files[source.main]
    if len(data) > MAX_PAPER_BYTES:
        raise too_large(MAX_PAPER_BYTES)
    return article_of(read_pages(data), source)


def article_of(pages: Pages, source: Source) -> Article:
    builder, style = ArticleBuilder(source), pages.style
    filled = [page for page in pages.lines if page]
    if not any(line.words > 3 or line.number for page in filled for line in page):
        reason = next(iter(pages.left_out.values()), "it is damaged; download it again" if pages.is_damaged else None)
        no_text = f"this PDF has no running text; if it is a paper and no figure, {SCAN_ADVICE}"
        raise InputError(f"no page of this PDF can be read: {reason}" if reason else no_text)
    if pages.is_damaged:
        builder.warn("the file is damaged or cut short, so parts may be missing; download it again", located=False)
    mark_furniture(filled, style)
    recover_numbers([line for page in filled for line in page])
    read_front(
        [line for page in filled[:_FRONT_PAGES] for line in page], pages.margin, pages.stated_title, style, builder
    )
    for page in filled:
        mark_footnotes(page, style)
    lines = [line for page in filled for line in page if line.role not in ("ignored", "front")]
    mark_headings([line for line in lines if line.role != "footnote"], style)
    mark_references([line for line in lines if line.role in ("text", "display", "heading", "footnote")], style)
    lines = [line for line in lines if line.role != "ignored"]
    for reason in dict.fromkeys(pages.left_out.values()):
        left_out = (page for page, its_reason in pages.left_out.items() if its_reason == reason)
        builder.warn(f"{_pages(left_out)} left out: {reason}", located=False)
    if pages.crowded:
        builder.warn(f"a crowd of scattered glyphs was left out on {_pages(pages.crowded)}", located=False)
    if unknown := [line.page for line in lines if "[?]" in (line.tex or line.text)]:
        builder.warn(f"a glyph that could not be told is written as [?] on {_pages(unknown)}", located=False)
    if pictures := [line.page for line in lines if PICTURE in line.tex]:
        builder.warn(f"a drawing in a formula is written as [picture] on {_pages(pictures)}", located=False)
    ArticleWriter(lines, style, builder).write()
    return builder.build()


def _pages(numbers: Iterable[int]) -> str:
    pages = sorted(set(numbers))
    more = f" and {len(pages) - _LISTED_PAGES} more" if len(pages) > _LISTED_PAGES else ""
    return f"page{'s' * (len(pages) > 1)} {', '.join(map(str, pages[:_LISTED_PAGES]))}{more}"
