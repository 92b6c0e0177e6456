"""A PDF → the lines of all its pages."""

from msgspec import Struct

from mathkb.errors import InputError
from mathkb.ingest.formats import SCAN_ADVICE
from mathkb.ingest.pdf.boxes import RULE, PageBox
from mathkb.ingest.pdf.compounds import with_whole_brackets
from mathkb.ingest.pdf.content import PageContent, UnreadablePageError
from mathkb.ingest.pdf.damage import has_damaged_stream
from mathkb.ingest.pdf.document import PdfFile, opened
from mathkb.ingest.pdf.drawings import graphics_of, is_scan, thin_lines
from mathkb.ingest.pdf.furniture import without_line_numbers
from mathkb.ingest.pdf.glyphs import UNTOLD
from mathkb.ingest.pdf.lines import Line
from mathkb.ingest.pdf.order import in_reading_order
from mathkb.ingest.pdf.page import PageReader
from mathkb.ingest.pdf.rows import BoxRow, strips_of
from mathkb.ingest.pdf.style import Style, style_of
from mathkb.ingest.pdf.words import WordMaker

_SAMPLE = 12  # pages from which the paper's style is taken


class Pages(Struct):
    style: Style
    lines: list[list[Line]]  # of each page
    margin: str  # what is printed up the side of the first page
    stated_title: str  # in the file's properties
    left_out: dict[int, str]  # the reason, by the page's number
    crowded: list[int]  # the pages of which a part was left out
    is_damaged: bool = False


class _Page(Struct):
    content: PageContent
    strips: list[BoxRow]
    roofs: list[PageBox]  # rules that are drawn with glyphs


def read_pages(data: bytes) -> Pages:
    is_damaged = has_damaged_stream(data)
    with opened(data) as document:
        pages = DocumentReader(document).read()
        is_damaged |= document.was_repaired() and b"%%EOF" not in data[-1024:]
        mended = document.without_misstated_unicode()
    if mended:
        with opened(mended) as document:
            pages = DocumentReader(document).read()
    pages.is_damaged = is_damaged
    return pages


class DocumentReader:
    def __init__(self, document: PdfFile) -> None:
        self._document = document
        self._words = WordMaker(document.fonts)
        self._left_out: dict[int, str] = {}
        self._scans = 0

    def read(self) -> Pages:
        count = len(self._document)
        step = max(1, count // _SAMPLE) | 1  # odd, to meet both left and right pages
        contents = {index: self._content(index) for index in range(0, min(count, step * _SAMPLE), step)}
        sample = {index: self._page(content) for index, content in contents.items()}
        if 2 * self._scans > len(sample):
            raise InputError(f"this PDF is a scan; {SCAN_ADVICE}")
        told = [
            box.text != UNTOLD.text for page in sample.values() if page for strip in page.strips for box in strip.boxes
        ]
        if 2 * sum(told) < len(told):
            raise InputError(f"the fonts of this PDF do not say what their glyphs are; {SCAN_ADVICE}")
        style = style_of({index: page.strips for index, page in sample.items() if page})
        first = sample.get(0)
        turned = self._words.boxes(first.content.characters, thin_lines(first.content), turn=1) if first else []
        margin = "".join(box.text for box in turned)
        reader, lines = PageReader(style), list[list[Line]]()
        for index in range(count):
            page = sample.pop(index) if index in sample else self._page(self._content(index))
            if page is None:
                lines.append([])
                continue
            graphics = graphics_of(page.content, style.size)
            graphics.rules += page.roofs
            lines.append(reader.lines(index, page.strips, graphics))
        return Pages(style, lines, margin, self._document.title(), self._left_out, reader.crowded_pages)

    def _content(self, index: int) -> PageContent | None:
        try:
            content = self._document.page(index)
        except UnreadablePageError as error:
            self._left_out[index + 1] = str(error)
            return None
        if is_scan(content):
            self._scans += 1
            self._left_out[index + 1] = "it is a picture"
            return None
        self._words.study(content.characters)
        return content

    def _page(self, content: PageContent | None) -> _Page | None:
        if content is None:
            return None
        boxes = self._words.boxes(content.characters, thin_lines(content))
        roofs: list[PageBox] = []
        for box in boxes:
            if box.kind == RULE:
                box.y = box.middle
                if roofs and abs(roofs[-1].y - box.y) < 0.3 and roofs[-1].x0 - 1 < box.x0 < roofs[-1].x1 + 1:
                    roofs[-1].x1 = max(roofs[-1].x1, box.x1)
                else:
                    roofs.append(box)
        glyphs = [box for box in boxes if box.kind != RULE] if roofs else boxes
        return _Page(content, in_reading_order(strips_of(with_whole_brackets(without_line_numbers(glyphs)))), roofs)
