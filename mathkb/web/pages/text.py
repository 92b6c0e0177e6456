"""A paper's text as HTML. Written without a template, as this runs once for each of thousands of formulas."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from html import escape
from itertools import groupby, takewhile

from markupsafe import Markup
from msgspec import Struct

from mathkb.display.maths import typeset_text
from mathkb.formula import parse
from mathkb.formula.mathml import to_mathml
from mathkb.model import CELL_SEPARATOR, CITATION, DISPLAY, MARK, MATH, Citation, Equation, Section, Statement
from mathkb.model.paper import Paper
from mathkb.support.batches import grouped

_PUNCTUATION = re.compile(r"\s*([.,;:]?)")
_CLINGING = re.compile(r"[.,;:!?)\]’”-]+")  # a browser would let these begin a line after a formula
_GAP = '<div class="gap" role="separator" aria-label="Text left out"></div>'
_OPENS = 'role="button" tabindex="0"'


class _Frame(Struct, frozen=True):
    """A statement or one of its proofs, as a box round paragraphs."""

    statement: Statement
    extent: tuple[int, int]

    @property
    def is_proof(self) -> bool:
        return self.extent != self.statement.sentences


class Text:
    def __init__(self, paper: Paper, key: str | None, link: Callable[[str], str], shown: Collection[str]) -> None:
        self._paper, self._article = paper, paper.article
        self._key, self._link, self._shown = key, link, shown
        self._named = {meaning.symbol for meaning in paper.identifiers if meaning.name or meaning.type}
        frames = (_Frame(one, extent) for one in paper.article.statements for extent in (one.sentences, *one.proofs))
        outer_first = sorted(frames, key=lambda frame: (frame.extent[0], -frame.extent[1]))
        self._frames = grouped((at, frame) for frame in outer_first for at in range(*frame.extent))
        self._page: int | None = None

    def html(self, sentences: Sequence[int] | None = None) -> Markup:
        """The whole paper, or these sentences with a mark at each gap."""
        return Markup("".join(self._blocks(sentences)))

    def _blocks(self, kept: Sequence[int] | None) -> Iterator[str]:
        article = self._article

        def block_of(index: int) -> tuple[int | None, int | None, list[_Frame]]:
            """The rows of a table are one block."""
            paragraph = article.paragraphs[at := article.sentences[index].paragraph]
            return None if paragraph.kind == "table" else at, paragraph.section, self._frames.get(index, [])

        headed, last = -1, -1
        opened: list[_Frame] = []
        every = range(len(article.sentences)) if kept is None else kept
        for (paragraph, section, frames), run in groupby(every, block_of):
            indexes = list(run)
            staying = len(list(takewhile(lambda pair: pair[0] is pair[1], zip(opened, frames, strict=False))))
            yield "</section>" * (len(opened) - staying) + (_GAP if indexes[0] > last + 1 else "")
            if section is not None and section > headed:
                first = headed + 1 if kept is None else section
                yield from (_heading(at, article.sections[at]) for at in range(first, section + 1))
                headed = section
            yield from map(self._opening, frames[staying:])
            yield self._table(indexes) if paragraph is None else self._paragraph(indexes, frames[staying:])
            opened, last = frames, indexes[-1]
        yield "</section>" * len(opened)

    def _opening(self, frame: _Frame) -> str:
        anchor = escape(frame.statement.anchor)
        if frame.is_proof:
            return f'<section class="proof" data-proves="{anchor}">'
        return f'<section class="statement" data-eq="{anchor}">{self._page_mark(frame.statement)}'

    def _paragraph(self, indexes: list[int], begun: list[_Frame]) -> str:
        sentences, first = self._article.sentences, indexes[0]
        paragraph = self._article.paragraphs[at := sentences[first].paragraph]
        heading = paragraph.heading if not first or sentences[first - 1].paragraph != at else None
        if paragraph.kind == "abstract" and (not at or self._article.paragraphs[at - 1].kind != "abstract"):
            heading = heading or "Abstract"
        lead = f"<b>{typeset_text(heading.rstrip('.'))}.</b> " if heading else ""
        if begun:
            statement = begun[-1].statement
            heading = heading or ("Proof" if begun[-1].is_proof else statement.heading)
            words = f"{typeset_text(heading.rstrip('.'))}."
            lead = self._choice(statement.anchor, words, "lead") + " "
        return f'<div class="paragraph {paragraph.kind}">{lead}{self._run(indexes)}</div>'

    def _table(self, indexes: list[int]) -> str:
        rows = groupby(indexes, lambda index: self._article.sentences[index].paragraph)
        body = "".join(f"<tr><td>{self._run(list(row))}</td></tr>" for _, row in rows)
        return f'<div class="table"><table>{body}</table></div>'

    def _run(self, indexes: list[int]) -> str:
        joints = (
            "" if not at else " " if index == indexes[at - 1] + 1 else " […] " for at, index in enumerate(indexes)
        )
        return "".join(joint + self._sentence(index) for joint, index in zip(joints, indexes, strict=True))

    def _sentence(self, index: int) -> str:
        sentence = self._article.sentences[index]
        pieces: list[str] = []
        start = 0
        for found in sorted(sentence.statement_references, key=lambda found: found.start):
            # A link cannot hold another thing to click on.
            if found.statements and found.start >= start and not MARK.search(sentence.text, found.start, found.end):
                anchor = self._article.statements[found.statements[0]].anchor
                words = escape(sentence.text[found.start : found.end])
                pieces += self._stretch(index, start, found.start), self._choice(anchor, words)
                start = found.end
        return "".join(pieces) + self._stretch(index, start, len(sentence.text))

    def _stretch(self, index: int, start: int, end: int) -> str:
        sentence = self._article.sentences[index]
        in_table = self._article.paragraphs[sentence.paragraph].kind == "table"

        def prose(text: str) -> str:
            return escape(text).replace(CELL_SEPARATOR.strip(), "</td><td>") if in_table else escape(text)

        pieces = []
        for offset, mark, at in sentence.marks(start, end):
            pieces.append(prose(sentence.text[start:offset]))
            start = offset + 1
            if mark == MATH:
                inline = self._inline(sentence.maths[at], f"{index}.{at}")
                if tail := _CLINGING.match(sentence.text, start, end):
                    inline, start = f'<span class="unbroken">{inline}{tail[0]}</span>', tail.end()
                pieces.append(inline)
            elif mark == CITATION:
                pieces.append(_citation(sentence.citations[at], f"c{index}.{at}"))
            elif mark != DISPLAY:
                reference = sentence.references[at]
                anchor = next((anchor for anchor in reference.anchors if anchor in self._paper.by_anchor), None)
                pieces.append(self._choice(anchor, escape(reference.text)) if anchor else escape(reference.text))
            elif (equation := self._article.equations[sentence.equations[at]]).anchor not in self._shown:
                pieces.append(self._choice(equation.anchor, f" [{escape(equation.name)}] ", "left-out"))
            elif stop := _PUNCTUATION.match(sentence.text, start, end):
                pieces.append(self._display(equation, stop[1]))
                start = stop.end()
        return "".join(pieces) + prose(sentence.text[start:end])

    def _inline(self, tex: str, place: str) -> str:
        formula = parse(tex)
        if self._named.isdisjoint(formula.symbols) and not formula.head:
            return to_mathml(tex)
        known = " known" if formula.head in self._named else ""
        return f'<span class="symbol{known}" data-at="{place}" {_OPENS}>{to_mathml(tex)}</span>'

    def _choice(self, anchor: str, html: str, style: str = "") -> str:
        classes = f' class="{style}"' if style else ""
        return f'<a{classes} href="{escape(self._link(anchor))}" data-choose="{escape(anchor)}">{html}</a>'

    def _display(self, equation: Equation, stop: str) -> str:
        anchor, name = escape(equation.anchor), escape(equation.name)
        is_key = equation.anchor == self._key
        unnumbered = "" if equation.number is not None else " unnumbered"
        return (
            f'<div class="equation{" key" if is_key else ""}{unnumbered}" data-eq="{anchor}">'
            f'{self._page_mark(equation)}<div class="formula">{to_mathml(equation.latex, True)}{stop}</div>'
            f'<a class="number" href="{escape(self._link(equation.anchor))}" title="{name}" '
            f'aria-label="{"Key equation" if is_key else "Equation"} {name}">{"○" if unnumbered else name}</a></div>'
        )

    def _page_mark(self, result: Equation | Statement) -> str:
        """The first result on each page of a PDF says which page that is."""
        is_new, self._page = result.page not in (None, self._page), result.page or self._page
        return f'<span class="page-mark">p. {result.page}</span>' if is_new else ""


def _citation(citation: Citation, place: str) -> str:
    opens = f' data-at="{place}" {_OPENS}' if citation.keys else ""
    return f"<cite{opens}>{typeset_text(citation.text)}</cite>"


def _heading(index: int, section: Section) -> str:
    level = min(max(section.level, 1) + 1, 4)
    number = f'<span class="section-number">{escape(section.number)}</span> ' if section.number else ""
    return f'<h{level} id="section-{index}">{number}{typeset_text(section.title)}</h{level}>'
