"""The text of a JATS article, element by element."""

import re
from itertools import groupby

from msgspec.structs import replace

from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.building.displays import Row
from mathkb.ingest.building.references import NUMBER
from mathkb.ingest.building.statement_titles import split_title, unbracketed
from mathkb.ingest.jats.formulas import formula_tex, number_beside
from mathkb.ingest.markup.tex_display import numbered, parts_of_display
from mathkb.ingest.markup.trees import Element, local_name, text_of
from mathkb.ingest.markup.typeset import SCRIPTS, STYLES, is_script, typeset_tex, write_variable
from mathkb.ingest.markup.walker import Walker
from mathkb.ingest.statements.kinds import KINDS, is_proof_heading, kind_of
from mathkb.model import Citation

_SKIPPED = frozenset(
    {"label", "title", "ref-list", "object-id", "graphic", "inline-graphic", "media", "alt-text", "long-desc"}
    | {"permissions", "code", "preformat", "sec-meta", "supplementary-material"}
)
_FORMULAS = frozenset({"inline-formula", "math", "tex-math"})
_MARKS = frozenset({"fn", "table-fn", "aff", "corresp", "author-notes"})
_FLOATS = frozenset({"fig", "fig-group", "table-wrap"})
# "Equation (5)" as a link's text: the word and any bracket that is not the number's own stay prose.
_LINK_TEXT = re.compile(rf"(.*?)(\({NUMBER}\)|{NUMBER})(\W*)")


class JatsWalker(Walker):
    def __init__(self, builder: ArticleBuilder) -> None:
        super().__init__(builder)
        self._level = 0
        self._displays = 0
        self._group: str | None = None

    def visit(self, element: Element) -> None:
        match local_name(element):
            case name if name in _SKIPPED:
                pass
            case name if name in _FORMULAS:
                self._inline_formula(element)
            case name if name in STYLES and write_variable(element, self.builder):
                pass
            case name if name in STYLES or name == "sc":
                self.emphasis(element)
            case name if name in SCRIPTS and is_script(element):
                self.builder.math("{}" + typeset_tex(element))
            case name if name in _FLOATS:
                self.aside(element)
            case "p" | "disp-quote" | "ack":
                self.block(element)
            case "disp-formula":
                self._display(element)
            case "disp-formula-group":
                self._group = element.get("id")
                label, members = element.find("label"), element.findall("disp-formula")
                if label is not None and members and all(one.find("label") is None for one in members):
                    members[-1].insert(0, label)
                self.children(element)
                self._group = None
            case "xref":
                self._link(element)
            case "citation":
                cited = _citation(element)
                self.builder.citation(cited.text, cited.keys, cited.locator)
            case "statement":
                self._statement(element)
            case "sec" | "boxed-text" if self._is_statement(element):
                self._statement(element)
            case "sec" | "app":
                self._section(element)
            case "list-item":
                if anchor := element.get("id"):
                    self.builder.label_part(anchor)
                self.block(element, "item" if self.kind == "text" else None)
            case "caption":
                self._caption(element)
            case "tr" | "row" if element.find(".//disp-formula") is None:
                self.table_row(element)
            case "def-item":
                self.table_row(element.iterchildren("term", "def"))
            case "fn":
                self.aside(element, "footnote")
            case "break":
                self.text(" ")
            case _:
                self.children(element)

    def plain_form(self, element: Element) -> str | None:
        name = local_name(element)
        if name in _FORMULAS:
            return f"${formula_tex(element)}$"
        is_mark = name == "xref" and element.get("ref-type") in _MARKS
        return "" if name == "fn" or is_mark else " " if name == "break" else None

    def _inline_formula(self, element: Element) -> None:
        if tex := formula_tex(element):
            self.builder.math(tex)
        else:
            self.builder.warn(f"an inline formula is {_lack(element)} and is skipped")

    def _display(self, element: Element) -> None:
        number = self.plain(element.find("label")) or number_beside(element)
        if number and (printed := _LINK_TEXT.fullmatch(number)) and printed[1].lower().lstrip("(").startswith("eq"):
            number = printed[2]
        self._displays += 1
        tex = formula_tex(element)
        if not tex:
            name = f"equation {number}" if number else f"display formula {self._displays} of the paper"
            self.builder.warn(f"{name} is {_lack(element)}, so it has no TeX")
        parts = numbered(parts_of_display(tex), number)
        anchor = element.get("id")
        if len(parts) == 1 and isinstance(parts[0], Row):
            self.builder.display([replace(parts[0], anchor=anchor)], self._group)
            return
        for is_prose, run in groupby(parts, lambda part: isinstance(part, str)):
            if is_prose:
                self._intertext(" ".join(map(str, run)))
            else:
                positions = self.builder.display([row for row in run if isinstance(row, Row)], anchor)
                if self._group:
                    self.builder.name_group(self._group, positions)

    def _intertext(self, tex: str) -> None:
        for at, part in enumerate(tex.split("$")):
            (self.builder.math if at % 2 else self.text)(part)

    def _link(self, element: Element) -> None:
        kind, targets = element.get("ref-type"), element.get("rid", "").split()
        if kind == "disp-formula":
            self._equation_link(targets, self.plain(element))
        elif kind in _MARKS:
            pass
        elif len(targets) == 1 and kind not in ("fig", "table"):
            self.builder.reference(targets[0], self.plain(element))
        else:
            self.children(element)

    def _equation_link(self, targets: list[str], printed: str) -> None:
        parts = _LINK_TEXT.fullmatch(printed)
        if not targets or (parts and re.search(r"\d", parts[1])):
            self.text(printed)  # several numbers in one link are found as printed numbers
            return
        self.text(parts[1] if parts else "")
        for index, target in enumerate(targets):
            self.text(", " if index else "")
            self.builder.reference(target, parts[2] if parts else printed, to_equation=True)
        self.text(parts[3] if parts else "")

    def _section(self, element: Element) -> None:
        if self.kind != "text":
            self.block(element)
            return
        self._level += 1
        number = re.sub(r"(?i)^appendix", "", text_of(element.find("label"))).strip(" .:")
        self.section(self.plain(element.find("title")) or text_of(element.find("label")), self._level, number)
        self.children(element)
        self._level -= 1

    def _is_statement(self, section: Element) -> bool:
        """Springer and others mark a theorem or a proof as a section whose title says what it is."""
        heading = self._heading(section)
        if is_proof_heading(heading):
            return section.get("id", "").startswith("FPar") or heading.strip(" .:").lower() == "proof"
        title = split_title(heading)
        is_marked = section.get("id", "").startswith("FPar") and " " not in title.kind and title.kind[-1:] != "s"
        has_number = bool(title.number) and heading.startswith(title.kind)
        return kind_of(title.kind) in KINDS and (has_number or is_marked) and section.find("sec") is None

    def _heading(self, element: Element) -> str:
        return " ".join(map(self.plain, element.xpath("label | title | caption/title"))).strip()

    def _statement(self, element: Element) -> None:
        heading, nature = self._heading(element), element.get("content-type", "")
        targets = element.xpath("(label | title)//xref/@rid")
        self.paragraph()
        if is_proof_heading(heading) or is_proof_heading(nature):
            self.builder.begin_proof(heading, targets)
        else:
            label, name = split_title(self.plain(element.find("label"))), self.plain(element.find("title"))
            title = split_title(heading)
            if label.kind:
                title = replace(label, name=unbracketed(name) or label.name)
            elif nature and kind_of(title.kind) not in KINDS:
                title = replace(label, name=unbracketed(name))
            cited = map(_citation, element.xpath("(label | title)//citation"))
            self.builder.begin_statement(
                title.kind or nature,
                title.number,
                title.name,
                anchor=element.get("id"),
                targets=targets,
                citations=cited,
            )
        for caption in element.xpath("caption[title]"):
            caption.remove(caption.find("title"))
        self.statement_body(element)

    def _caption(self, element: Element) -> None:
        for title in element.iterchildren("title"):
            title.tag = "p"
        label = next(element.itersiblings("label", preceding=True), None)
        self.block(element, "caption", text_of(label).strip(" .:"))


def _citation(element: Element) -> Citation:
    return Citation(element.text or "", tuple(element.get("keys", "").split()), element.get("locator") or None)


def _lack(formula: Element) -> str:
    return "empty" if next(formula.iter("graphic", "inline-graphic"), None) is None else "only an image"
