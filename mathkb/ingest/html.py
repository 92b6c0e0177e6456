"""Ordinary HTML: headings, paragraphs, lists and tables. Wikipedia and rendered Markdown build on it."""

import re
from abc import abstractmethod

from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.markup.trees import Element
from mathkb.ingest.markup.typeset import SCRIPTS, STYLES, is_script, typeset_tex, write_variable
from mathkb.ingest.markup.walker import Walker

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_SKIPPED = frozenset({"script", "style", "nav", "button", "svg", "form", "pre", "noscript", "template", "head"})
_BLOCKS = frozenset({"p", "div", "blockquote", "dd", "dt", "section", "figure", "table", "center", "details", "td"})
_NUMBERED_TITLE = re.compile(r"(?:Appendix ([A-Z])\b[.:]?|((?:\d{1,2}|[A-Z](?=\.)|[IVX]+(?=\.))(?:\.\d+)*)\.?) +(.+)")
_BIBLIOGRAPHY = re.compile(
    r"(?:[\dIVX]+\.? )?(?:r ?e ?f ?e ?r ?e ?n ?c ?e ?s?(?: and notes| cited)?|notes and references"
    r"|bibliogra(?:phy|phie|fía|fia)|literatur|literature cited|literaturverzeichnis|références|referencias"
    r"|works cited|(?:список )?литератур[аы]|参考文献)[ .:：]*",
    re.IGNORECASE,
)
_LISTS_OF_LINKS = frozenset({"external links", "further reading", "see also"})


def is_bibliography_title(title: str) -> bool:
    return bool(_BIBLIOGRAPHY.fullmatch(title))


class HtmlWalker(Walker):
    def __init__(self, builder: ArticleBuilder) -> None:
        super().__init__(builder)
        self.in_back_matter = False

    def visit(self, element: Element) -> None:
        tag = element.tag
        if tag in HEADINGS:
            self.heading(self.plain(element), int(tag[1]))
        elif self._is_skipped(element):
            pass
        elif tag in STYLES:
            if not write_variable(element, self.builder):
                self.emphasis(element)
        elif tag in SCRIPTS and is_script(element):
            self.builder.math("{}" + typeset_tex(element))
        elif tag == "br":
            self.text(" ")
        elif tag == "li":
            self.block(element, "item" if self.kind == "text" else None)
        elif tag == "tr" and not self.holds_display(element):
            if self.plain(element):
                self.table_row(element)
        elif tag in ("caption", "figcaption"):
            self.block(element, "caption")
        elif tag in _BLOCKS:
            self.block(element)
        else:
            self.children(element)

    def plain_form(self, element: Element) -> str | None:
        return "" if element.tag in _SKIPPED else " " if element.tag == "br" else None

    @abstractmethod
    def holds_display(self, element: Element) -> bool:
        """A display shows that a table is only a frame, or that an appendix follows the bibliography unannounced."""

    def heading(self, title: str, level: int) -> None:
        number = None
        if numbered := _NUMBERED_TITLE.fullmatch(title):
            number, title = numbered[1] or numbered[2], numbered[3]
        self.in_back_matter = is_bibliography_title(title) or title.strip(" :").lower() in _LISTS_OF_LINKS
        if not self.in_back_matter:
            # Converters choose a heading's level by its type size; its number knows better.
            self.section(title, number.count(".") + 1 if number and number[-1].isdigit() else max(1, level - 1), number)

    def _is_skipped(self, element: Element) -> bool:
        is_back_matter = self.in_back_matter and element.tag in ("p", "li") and not self.holds_display(element)
        return is_back_matter or element.tag in _SKIPPED
