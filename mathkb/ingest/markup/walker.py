"""The part of reading an element tree that is the same in LaTeXML, JATS and Wikipedia."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from mathkb.ingest.building.builder import ArticleBuilder, clean
from mathkb.ingest.markup.trees import Element
from mathkb.model import CELL_SEPARATOR, ParagraphKind
from mathkb.model.ids import parse_arxiv_id

_DOI = re.compile(r"(?:^|doi\.org/|doi: ?)(10\.\d{4,9}/\S+)", re.IGNORECASE)


def linked_ids(addresses: Iterable[str]) -> tuple[str | None, str | None]:
    """The first arXiv id and the first DOI among the links of a bibliography entry."""
    arxiv = doi = None
    for address in addresses:
        if found := parse_arxiv_id(address):
            arxiv = arxiv or found[0]
        elif stated := _DOI.search(unquote(address)):
            doi = doi or stated[1].lower()
    return arxiv, doi


class Walker(ABC):
    """Writes a tree into a builder in reading order. A format says what each of its elements means."""

    def __init__(self, builder: ArticleBuilder) -> None:
        self.builder = builder
        self.text: Callable[[str], None] = builder.text
        self.kind: ParagraphKind = "text"
        self._asides: list[tuple[Element, ParagraphKind]] = []
        self._in_aside = False

    @abstractmethod
    def visit(self, element: Element) -> None:
        """Write one element, without its tail."""

    @abstractmethod
    def plain_form(self, element: Element) -> str | None:
        """What stands for the element in a title or name, or None if that is simply its content."""

    def is_italic(self, element: Element) -> bool:
        return element.tag in ("i", "em", "italic")

    def read(self, root: Element) -> None:
        self.children(root)
        self.paragraph()

    def children(self, element: Element) -> None:
        write, visit = self.text, self.visit
        if text := element.text:
            write(text)
        for child in element:
            visit(child)
            if tail := child.tail:
                write(tail)

    def plain(self, element: Element | None) -> str:
        """The element as one line, with maths as `$TeX$`."""
        return "" if element is None else clean(self._plain(element))

    def with_italics(self, element: Element, *, keep_lines: bool = False) -> str:
        """As `plain`, with italics between `*`s, as a bibliography entry wants them."""
        text = self._plain(element, mark_italics=True)
        return "\n".join(map(clean, text.strip().split("\n"))) if keep_lines else clean(text)

    def plain_after(self, element: Element) -> str:
        """As `plain`, for all that follows the element within its parent."""
        return clean((element.tail or "") + self._plain_run(element.itersiblings()))

    def emphasis(self, element: Element) -> None:
        self.builder.begin_emphasis()
        self.children(element)
        self.builder.end_emphasis()

    def statement_body(self, element: Element) -> None:
        """Write the content of the statement or proof that was just begun, and end it."""
        self.children(element)
        self.paragraph()
        self.builder.end_statement()
        self.paragraph()

    def paragraph(self, heading: str | None = None) -> None:
        if self.kind == "table":
            self.builder.text(" ")
            return
        while self._asides and not self._in_aside:
            asides, self._asides, self._in_aside = self._asides, [], True
            for aside, kind in asides:
                self.block(aside, kind)
            self._in_aside = False
        self.builder.paragraph(self.kind, heading)

    def section(self, title: str, level: int, number: str | None = None) -> None:
        self.paragraph()
        self.builder.section(title, level, number or None)
        self.paragraph()

    def block(self, element: Element, kind: ParagraphKind | None = None, heading: str | None = None) -> None:
        """Write an element as paragraphs of its own."""
        outer = self.kind
        self.kind = outer if kind is None or outer == "table" else kind
        self.paragraph(heading)
        self.children(element)
        self.kind = outer
        self.paragraph()

    def aside(self, content: Element, kind: ParagraphKind = "caption") -> None:
        """Hold a footnote or float back until its paragraph ends, so that it breaks no sentence."""
        self._asides.append((content, kind))

    def table_row(self, cells: Iterable[Element]) -> None:
        outer, self.kind = self.kind, "table"
        if outer != "table":
            self.builder.paragraph("table")
        for index, cell in enumerate(cells):
            self.builder.text(CELL_SEPARATOR if index and outer != "table" else " ")
            self.children(cell)
        self.kind = outer
        self.paragraph()

    def _plain(self, element: Element, mark_italics: bool = False) -> str:
        text = element.text or ""
        return text + self._plain_run(element, mark_italics) if len(element) else text

    def _plain_run(self, elements: Iterable[Element], mark_italics: bool = False) -> str:
        pieces = []
        for element in elements:
            form = self.plain_form(element)
            if form is None and mark_italics and self.is_italic(element):
                form = self._plain(element)
                form = form.replace(words, f"*{words}*") if (words := form.strip()) else form
            pieces += [self._plain(element, mark_italics) if form is None else form, element.tail or ""]
        return "".join(pieces)
