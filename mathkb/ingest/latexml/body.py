"""The text of a LaTeXML document, element by element."""

import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import unquote

from mathkb.ingest.building.displays import Row
from mathkb.ingest.building.statement_titles import split_title, unbracketed
from mathkb.ingest.categories import stated_categories
from mathkb.ingest.dates import find_date
from mathkb.ingest.latexml.bibliography import citation_of, write_entry
from mathkb.ingest.latexml.equations import parts_of, tex_of
from mathkb.ingest.latexml.front import names_in
from mathkb.ingest.markup.trees import Element, classes, text_before, text_of
from mathkb.ingest.markup.walker import Walker

_SKIPPED_TAGS = frozenset({"script", "style", "nav", "button", "form", "header", "footer", "template"})
_SKIPPED_CLASS = re.compile(
    r"ltx_(?:index|TOC|tag|note_mark|note_type|keywords|rdf|listing_data"
    r"|verbatim|lstlisting|page_logo|page_footer|author_notes|contact|subtitle)|sr-only|package-alerts"
)
_LEVELS = {
    **dict.fromkeys(("part", "chapter", "section", "appendix"), 1),
    "subsection": 2,
    "subsubsection": 3,
    "paragraph": 4,
    "subparagraph": 5,
}
_EQUATION_ID = re.compile(r"\.Ex?\d+(?:\.\d+)?$")
_WORD = re.compile(r"[^\W\d_]{2}")
_ONLY_A_REFERENCE = re.compile(r"\(?\\(?:eq)?ref\{[^{}]*\}\)?")


class BodyWalker(Walker):
    _statement_depth = 0

    def visit(self, element: Element) -> None:
        _handler(str(element.tag), element.get("class"))(self, element)

    def plain_form(self, element: Element) -> str | None:
        handler = _handler(str(element.tag), element.get("class"))
        if handler is BodyWalker._math:
            return f"${tex_of(element)}$"
        return _PLAIN_FORMS.get(handler)

    def is_italic(self, element: Element) -> bool:
        names = element.get("class", "")
        return "ltx_font_italic" in names or "ltx_emph" in names or "ltx_font_slanted" in names

    def _skip(self, element: Element) -> None:
        pass

    def _space(self, element: Element) -> None:
        self.builder.text(" ")

    def _math(self, element: Element) -> None:
        tex = tex_of(element)
        if element.get("display") == "block":
            self.builder.display([Row(tex, element.get("id"))])
        elif len(element) and _ONLY_A_REFERENCE.fullmatch(tex) and (links := element.xpath(".//*[@href]")):
            self._link(links[0])
        else:
            self.builder.math(tex)

    def _run_of_text(self, element: Element) -> None:
        """A `<p>` goes on with its paragraph after a display, and begins a new one after another `<p>`."""
        previous = element.getprevious()
        if previous is not None and previous.tag == "p":
            self.paragraph()
        self.builder.text(" ")
        self.children(element)

    def _equations(self, table: Element) -> None:
        name = table.get("id")
        group = name if "ltx_equationgroup" in classes(table) else None
        rows: list[Row] = []
        for part in parts_of(table):
            if isinstance(part, Row):
                rows.append(part)
                if part.number and not part.latex:
                    self.builder.warn(f"equation {part.number} is empty or only an image, so it has no TeX")
            else:
                self.builder.display(rows, group)
                rows = []
                self.children(part)
        self.builder.display(rows, group)

    def _link(self, element: Element) -> None:
        printed = self.plain(element)
        target = element.get("href", "").partition("#")[2]
        names = element.get("class", "")
        if "ltx_missing_label" in names:
            self.builder.warn(f"the reference {printed} points at nothing")
            self.builder.text("??")
        elif target and "ltx_url" not in names and "ltx_href" not in names:
            self.builder.reference(unquote(target), printed, to_equation=bool(_EQUATION_ID.search(target)))
        else:
            self.children(element)

    def _citation(self, element: Element) -> None:
        cited = citation_of(element, self)
        self.builder.citation(cited.text, cited.keys, cited.locator)

    def _bibliography(self, element: Element) -> None:
        for item in element.iter("li"):
            if "ltx_bibitem" in classes(item):
                write_entry(item, self)

    def _italics(self, element: Element) -> None:
        """Italics are emphasis only beside upright words: a theorem is set in italics as a whole."""
        if not self._statement_depth or _WORD.search(f"{text_before(element)} {element.tail or ''}"):
            self.emphasis(element)
        else:
            self.children(element)

    def _note(self, element: Element) -> None:
        if {"ltx_role_footnote", "ltx_role_footnotetext", "ltx_role_endnote"}.intersection(classes(element)):
            self.aside(element, "footnote")

    def _error(self, element: Element) -> None:
        self.builder.warn(f"LaTeXML could not convert {text_of(element)[:60]}")

    def _title(self, element: Element) -> None:
        roles = [name.removeprefix("ltx_title_") for name in classes(element)]
        if "document" in roles:
            self.builder.title = self.builder.title or self.plain(element)
        elif level := next((_LEVELS[role] for role in roles if role in _LEVELS), None):
            number = text_of(_child(element, "ltx_tag"))
            self.section(self.plain(element), level, number.removeprefix("Appendix").strip(" .:§"))

    def _authors(self, element: Element) -> None:
        for name in element.iter("span"):
            if "ltx_personname" in classes(name):
                self.builder.authors += names_in(name)

    def _date(self, element: Element) -> None:
        self.builder.date = self.builder.date or find_date(text_of(element))

    def _classification(self, element: Element) -> None:
        text = text_of(element)
        if re.search(r"MSC|AMS|(?i:subject class)", text):
            self.builder.categories += stated_categories("", msc=text)

    def _abstract(self, element: Element) -> None:
        self.block(element, "abstract")

    def _theorem(self, element: Element) -> None:
        title = _child(element, "ltx_title")
        printed = split_title(self.plain(_child(title, "ltx_tag")))
        name = unbracketed(self.plain(title)) or printed.name
        environment = classes(element)[-1].removeprefix("ltx_theorem_").removeprefix("ltx_")
        cites = () if title is None else title.iter("cite")
        self.paragraph()
        self.builder.begin_statement(
            printed.kind or environment,
            printed.number,
            name,
            anchor=element.get("id"),
            targets=_targets(title),
            citations=[citation_of(cite, self) for cite in cites],
        )
        self._statement_depth += 1
        self.statement_body(element)
        self._statement_depth -= 1

    def _proof(self, element: Element) -> None:
        title = _child(element, "ltx_title")
        self.paragraph()
        self.builder.begin_proof(self.plain(title), _targets(title))
        self.statement_body(element)

    def _item(self, element: Element) -> None:
        if name := element.get("id"):
            self.builder.label_part(name)
        self.block(element, "item" if self.kind == "text" else None)

    def _caption(self, element: Element) -> None:
        self.block(element, "caption", text_of(_child(element, "ltx_tag")).strip(" .:"))

    def _picture(self, element: Element) -> None:
        """A drawing's labels are no prose, but a framed box is drawn too, and may hold theorems and equations."""
        for child in element:
            if {"ltx_p", "ltx_para", "ltx_equation", "ltx_equationgroup", "ltx_theorem"}.isdisjoint(classes(child)):
                self._picture(child)
            else:
                self.visit(child)

    def _row(self, element: Element) -> None:
        self.table_row(element)


def _child(element: Element | None, class_name: str) -> Element | None:
    return None if element is None else next((child for child in element if class_name in classes(child)), None)


def _targets(title: Element | None) -> list[str]:
    """The ids that a heading links to, outside its citations."""
    links = [] if title is None else title.xpath(".//a[not(ancestor::cite)]/@href")
    return [unquote(link.partition("#")[2]) for link in links if "#" in link]


_Handler = Callable[[BodyWalker, Element], None]
_BY_CLASS: dict[str, _Handler] = {
    "ltx_equation": BodyWalker._equations,
    "ltx_equationgroup": BodyWalker._equations,
    "ltx_Math": BodyWalker._math,
    "ltx_p": BodyWalker._run_of_text,
    "ltx_para": BodyWalker.block,
    "ltx_listingline": BodyWalker._item,
    "ltx_acknowledgements": BodyWalker.block,
    "ltx_ref": BodyWalker._link,
    "ltx_cite": BodyWalker._citation,
    "ltx_bibliography": BodyWalker._bibliography,
    "ltx_biblist": BodyWalker._bibliography,
    "ltx_note": BodyWalker._note,
    "ltx_ERROR": BodyWalker._error,
    "ltx_title": BodyWalker._title,
    "ltx_authors": BodyWalker._authors,
    "ltx_date": BodyWalker._date,
    "ltx_dates": BodyWalker._date,
    "ltx_classification": BodyWalker._classification,
    "ltx_abstract": BodyWalker._abstract,
    "ltx_theorem": BodyWalker._theorem,
    "ltx_proof": BodyWalker._proof,
    "ltx_item": BodyWalker._item,
    "ltx_caption": BodyWalker._caption,
    "ltx_picture": BodyWalker._picture,
    "ltx_tr": BodyWalker._row,
}
_BY_FONT: dict[str, _Handler] = {
    "ltx_emph": BodyWalker.emphasis,
    "ltx_font_bold": BodyWalker.emphasis,
    "ltx_font_smallcaps": BodyWalker.emphasis,
    "ltx_font_italic": BodyWalker._italics,
    "ltx_font_slanted": BodyWalker._italics,
}
_BY_TAG: dict[str, _Handler] = {
    "br": BodyWalker._space,
    "tr": BodyWalker._row,
    "figure": BodyWalker.block,
    "svg": BodyWalker._picture,
}
_PLAIN_FORMS: dict[_Handler, str] = {
    **dict.fromkeys((BodyWalker._skip, BodyWalker._note, BodyWalker._error), ""),
    **dict.fromkeys((BodyWalker._space, BodyWalker._picture), " "),
}


@lru_cache(maxsize=4096)
def _handler(tag: str, class_names: str | None) -> _Handler:
    names = (class_names or "").split()
    if tag in _SKIPPED_TAGS or any(map(_SKIPPED_CLASS.fullmatch, names)):
        return BodyWalker._skip
    if tag.rpartition(":")[2] == "math":
        return BodyWalker._math
    known = (table[name] for table in (_BY_CLASS, _BY_FONT) for name in names if name in table)
    return next(known, _BY_TAG.get(tag, BodyWalker.children))
