"""Markdown's text, once it is rendered as HTML with a `<piece>` for each thing that was lifted out of it."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.building.displays import Row
from mathkb.ingest.html import HEADINGS, HtmlWalker
from mathkb.ingest.markdown.citations import Bibliography, cites_in_brackets
from mathkb.ingest.markdown.labels import Labels
from mathkb.ingest.markdown.lexer import Lexer
from mathkb.ingest.markdown.pieces import Keys, MarkdownLink, Marker, Maths, Piece, ProofStart, StatementStart, Verbatim
from mathkb.ingest.markdown.places import Place
from mathkb.ingest.markdown.typed_numbers import has_number
from mathkb.ingest.markup.tex_display import Numbering, numbered, parts_of_display
from mathkb.ingest.markup.trees import Element, text_of
from mathkb.model import BibEntry, ParagraphKind

_TIE = re.compile(r"~(?<=[A-Za-z.]~)(?=[(\[]|\Z)")  # Fig.~(2), by the habit of LaTeX
_LEAD = re.compile(
    r"(?P<abstract>(?i:abstract))|(?P<caption>(?:Figure|Fig\.|FIG\.|Table|TABLE) ?[\dIVX]+(?=[.:]))"
    r"|(?P<footnote>Footnote [\w-]+(?=:))"
)
_KINDS: dict[str | None, ParagraphKind] = {kind: kind for kind in ("abstract", "caption", "footnote")}
_LONGEST_ABSTRACT = 5  # paragraphs


class _ChapterNumbering(Numbering):
    def __init__(self, chapter: str) -> None:
        super().__init__()
        self.chapter = chapter

    def next(self) -> str:
        return self.chapter + super().next()


class MarkdownWalker(HtmlWalker):
    def __init__(self, builder: ArticleBuilder, lexer: Lexer, places: dict[str, Place]) -> None:
        super().__init__(builder)
        self._bibliography = Bibliography([], cites_raised=False)
        self.text = self._prose
        self._lexer = lexer
        self._labels = Labels(lexer.pieces, places)
        self._numbering = _ChapterNumbering(lexer.settings.equation_prefix)
        self._rows: list[Row] = []
        self._group: str | None = None
        self._written: set[int] = set()

    def add_bibliography(self, entries: list[BibEntry], root: Element) -> None:
        # Where a paper cites in brackets, a raised number marks a footnote.
        held = (piece.text for piece in self._lexer.pieces if isinstance(piece, Verbatim))
        cites_raised = bool(entries) and not cites_in_brackets(self.plain(root) if any(held) else text_of(root))
        self._bibliography = Bibliography(entries, cites_raised=cites_raised)
        self._bibliography.write(self.builder)

    def read(self, root: Element) -> None:
        super().read(root)
        for label in self._labels.repeated:
            self.builder.warn(f"the label {label} is defined twice, on two equations", located=False)
        for piece in self._lexer.pieces:
            if isinstance(piece, Maths) and piece.is_display and id(piece) not in self._written:
                message = f"a display inside a heading, link, image or surplus table cell is skipped: {piece.tex[:60]}"
                self.builder.warn(message, located=False)

    def visit(self, element: Element) -> None:
        if element.tag in ("piece", "sup") and (
            cited := self._bibliography.raised(element, self._raised_text(element))
        ):
            self.builder.citation(cited.text, cited.keys)
        elif element.tag == "piece":
            self._write(self._piece(element))
            if self._rows and not self._leads_to_display(element):
                self._end_display()
        elif element.tag in HEADINGS and self.plain(element).strip(" .:").lower() in ("abstract", "摘要"):
            self._abstract(element)
        elif element.tag == "p" and self.kind == "text" and not self.in_back_matter:
            self._paragraph(element)
        elif element.tag == "aside":
            self.aside(element, "footnote")
        else:
            super().visit(element)

    def plain_form(self, element: Element) -> str | None:
        if element.tag == "piece":
            return self._printed(self._piece(element))
        return "" if element.tag == "aside" else super().plain_form(element)

    def _prose(self, prose: str) -> None:
        # Bars alone are what is left of a table whose row pandoc broke around a display.
        self.builder.text(_TIE.sub(" ", prose) if prose.strip("| \n") else prose.replace("|", " "))

    def holds_display(self, element: Element) -> bool:
        return any(isinstance(piece, Maths) and piece.is_display for piece in map(self._piece, element.iter("piece")))

    def _abstract(self, heading: Element) -> None:
        """It runs to the next heading or rule. A letter has no headings, and then it is one paragraph."""
        following = list(islice(heading.itersiblings(), _LONGEST_ABSTRACT + 1))
        end = next((at for at, element in enumerate(following) if element.tag in (*HEADINGS, "hr")), 1)
        for element in following[:end]:
            self.block(element, "abstract")
            element.clear(keep_tail=True)

    def _paragraph(self, element: Element) -> None:
        """A paragraph's first words tell an abstract, caption or footnote."""
        emphasised = len(element) and not element.text and element[0].tag in ("strong", "em")
        opening = self.plain(element[0]) if emphasised else element.text or ""
        lead = _LEAD.match(opening)
        kind = _KINDS[lead.lastgroup] if lead else "text"
        if lead and emphasised:
            element[0].clear(keep_tail=True)
            element[0].tail = (element[0].tail or "").lstrip(".:—– ")
            self.block(element, kind, None if kind == "abstract" else opening.strip(" .:"))
        elif lead and opening[lead.end() : lead.end() + 1] in (".", ":", "—"):
            element.text = opening[lead.end() + 1 :]
            self.block(element, kind, None if kind in ("abstract", "footnote") else lead[0])
        else:
            self.block(element)

    def _raised_text(self, element: Element) -> str:
        piece = self._piece(element) if element.tag == "piece" else None
        return piece.tex if isinstance(piece, Maths) else "" if piece else f"^{text_of(element)}"

    def _piece(self, element: Element) -> Piece:
        return self._lexer.pieces[int(element.attrib["n"])]

    def _leads_to_display(self, element: Element) -> bool:
        """Converters write each row of an alignment as a display of its own, with nothing between them."""
        following = element.getnext()
        if following is None or following.tag != "piece" or (element.tail or "").strip():
            return False
        return all(
            isinstance(piece, Maths) and piece.form == "display" for piece in map(self._piece, (element, following))
        )

    def _write(self, piece: Piece | str) -> None:
        match piece:
            case str():
                self.text(piece)
            case Verbatim():
                self.builder.text(piece.text)
            case Maths(form="inline"):
                self.builder.math(piece.tex)
            case Maths() if piece.is_display:
                self._display(piece)
            case MarkdownLink():
                self._link(piece)
            case Keys():
                self._keys(piece)
            case StatementStart() | ProofStart():
                self._begin(piece)
            case Marker(kind="end_statement"):
                self.paragraph()
                self.builder.end_statement()
            case Marker(kind="warning"):
                self.builder.warn(piece.text)
            case Marker(kind="page"):
                self.builder.page = int(piece.text)
            case Marker(kind="begin_group"):
                self._numbering.begin_subequations()
                self._group = piece.text or None
            case Marker(kind="end_group"):
                self._numbering.end_subequations()
                self._group = None

    def _printed(self, piece: Piece | str) -> str:
        """A piece as it stands in a heading or a name."""
        match piece:
            case str():
                return piece
            case Verbatim():
                return piece.text
            case Maths() if piece.form != "definition":
                return f"${piece.tex}$"
            case MarkdownLink():
                return self._labels.printed(piece)
            case Keys():
                links = list(self._links_in([piece]))
                return ", ".join(map(self._labels.printed, links)) or self._bibliography.citation(piece).text
        return ""

    def _links_in(self, parts: list[Piece | str]) -> Iterator[MarkdownLink]:
        for part in parts:
            if isinstance(part, MarkdownLink):
                yield part
            elif isinstance(part, Keys):
                keys = (cited for cited in part.keys if cited.key not in self._bibliography.entries)
                yield from filter(None, (self._labels.link_of(cited, part.form) for cited in keys))

    def _begin(self, piece: StatementStart | ProofStart) -> None:
        parts = self._lexer.pieces.split((piece.heading if isinstance(piece, ProofStart) else piece.name) or "")
        title = "".join(map(self._printed, parts)).replace("*", "").replace("~", " ").strip()
        targets = [self._labels.find(link.target) or link.target for link in self._links_in(parts)]
        self.paragraph()
        if isinstance(piece, ProofStart):
            self.builder.begin_proof(title, targets)
            return
        cited = [part for part in parts if isinstance(part, Keys) and not any(self._links_in([part]))]
        citations = [citation for keys in cited for citation in self._bibliography.citations(keys)]
        self.builder.begin_statement(
            piece.kind, piece.number, title, labels=piece.labels, targets=targets, citations=citations
        )

    def _link(self, link: MarkdownLink) -> None:
        label = self._labels.find(link.target)
        if label in self._labels.statements:
            self.builder.reference(label, self._labels.printed(link))
        elif label or (link.to_equation and ("%s" in link.text or not link.text)):
            before, number, after = link.text.partition("%s")
            self.text(before if number else "")
            self.builder.reference(
                label or link.target, (label or "??") if number or not before else before, to_equation=True
            )
            self.text(after)
        else:
            self.text(self._labels.printed(link))

    def _keys(self, piece: Keys) -> None:
        links = list(self._links_in([piece]))
        if len(links) == len(piece.keys):
            for at, (cited, link) in enumerate(zip(piece.keys, links, strict=True)):
                self.text(f"{', ' if at else ''}{cited.before}{' ' if cited.before else ''}")
                self._link(link)
                self.text(f" {cited.locator}" if cited.locator else "")
        elif (
            piece.form == "in_text"
            and not self._lexer.settings.bibliographies
            and piece.keys[0].key not in self._bibliography.entries
        ):
            self.text(f"@{piece.keys[0].key}")  # someone's handle, for all that the file shows
        else:
            for at, citation in enumerate(self._bibliography.citations(piece)):
                self.text(" " if at else "")
                self.builder.citation(citation.text, citation.keys, citation.locator)

    def _display(self, maths: Maths) -> None:
        self._written.add(id(maths))
        chapter = self._labels.chapters.get(id(maths), self._numbering.chapter)
        if self._lexer.settings.equations_by_chapter and chapter != self._numbering.chapter:
            self._numbering = _ChapterNumbering(chapter)
        # A label outside the formula names all of it, so it must not make its rows count one by one.
        wants_number = maths.labels or (self._lexer.settings.numbers_every_display and "\\label" not in maths.tex)
        is_counted = wants_number and maths.form == "display" and not (maths.is_unnumbered or has_number(maths))
        number = maths.number or (self._numbering.next() if is_counted else None)
        by_row = maths.form == "environment" or (
            self._labels.numbers_environments and not number and not has_number(maths)
        )
        parts = parts_of_display(maths.tex, None if number else self._numbering, bare=by_row)
        names = tuple(name for name in (*maths.labels, *maths.anchors) if name != "@")
        for part in numbered(parts, number) if number else parts:
            if isinstance(part, Row):
                self._rows.append(replace(part, aliases=(*part.aliases, *names)))
                names = ()
                continue
            self._end_display()
            for piece in self._lexer.pieces.split(self._lexer.lift(part)):
                self._write(piece)

    def _end_display(self) -> None:
        rows, self._rows = self._rows, []
        self.builder.display(rows, self._group)
