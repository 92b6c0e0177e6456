"""A paper's text as HTML. Written without a template, as this runs once for each of thousands of formulas."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from html import escape
from itertools import groupby

from markupsafe import Markup

from mathkb.display.maths import typeset_text
from mathkb.formula import parse
from mathkb.formula.mathml import to_mathml
from mathkb.model import CELL_SEPARATOR, CITATION, DISPLAY, MATH, Equation, Reference, Section
from mathkb.model.paper import Paper

_PUNCTUATION = re.compile(r"\s*([.,;:]?)")
_CLINGING = re.compile(r"[.,;:!?)\]’”-]+")  # a browser would let these begin a line after a formula
_GAP = '<div class="gap" role="separator" aria-label="Text left out"></div>'


def sentences_behind(paper: Paper, equations: Sequence[Equation]) -> list[int]:
    """Those that show the equations, that say how they follow, and that define their symbols."""
    article = paper.article
    kept = {equation.sentence for equation in equations}
    evidence = {(claim.result, claim.evidence) for claim in paper.claims if claim.kind == "predicted"}
    for equation in equations:
        kept |= {meaning.sentence for meaning in paper.symbols_of(equation) if meaning.sentence is not None}
        reasons = [reason for result, reason in evidence if result == equation.anchor]
        near = range(max(0, equation.sentence - 3), min(equation.sentence + 3, len(article.sentences)))
        kept |= {index for index in near if any(article.quote(index) in reason for reason in reasons)}
    return sorted(kept)


class Text:
    def __init__(self, paper: Paper, key: str | None, link: Callable[[str], str], shown: Collection[str]) -> None:
        self._paper, self._article = paper, paper.article
        self._key, self._link, self._shown = key, link, shown
        self._named = {meaning.symbol for meaning in paper.identifiers if meaning.name}
        self._in_tab_order: set[str] = set()

    def html(self, sentences: Sequence[int] | None = None) -> Markup:
        """The whole paper, or these sentences with a mark at each gap."""
        return Markup("".join(self._blocks(sentences)))

    def _blocks(self, kept: Sequence[int] | None) -> Iterator[str]:
        article = self._article
        headed, last, previous_kind = -1, -1, ""
        every = range(len(article.sentences)) if kept is None else kept
        runs = (
            (article.paragraphs[at], list(run)) for at, run in groupby(every, lambda i: article.sentences[i].paragraph)
        )
        for is_table, alike in groupby(runs, lambda run: run[0].kind == "table"):
            for at, (paragraph, indexes) in enumerate(alike):
                if not (is_table and at):
                    yield _GAP if indexes[0] > last + 1 else ""
                    if paragraph.section is not None and paragraph.section > headed:
                        first = headed + 1 if kept is None else paragraph.section
                        yield from (_heading(i, article.sections[i]) for i in range(first, paragraph.section + 1))
                        headed = paragraph.section
                    yield '<div class="table"><table>' if is_table else ""
                body = self._run(indexes)
                if is_table:
                    yield f"<tr><td>{body}</td></tr>"
                else:
                    opens_abstract = paragraph.kind == "abstract" != previous_kind
                    heading = paragraph.heading or ("Abstract" if opens_abstract else "")
                    lead = f"<b>{typeset_text(heading.rstrip('.'))}.</b> " if heading else ""
                    yield f'<div class="paragraph {paragraph.kind}">{lead}{body}</div>'
                last, previous_kind = indexes[-1], paragraph.kind
            yield "</table></div>" if is_table else ""

    def _run(self, indexes: list[int]) -> str:
        joints = (
            "" if not at else " " if index == indexes[at - 1] + 1 else " […] " for at, index in enumerate(indexes)
        )
        return "".join(joint + self._sentence(index) for joint, index in zip(joints, indexes, strict=True))

    def _sentence(self, index: int) -> str:
        sentence = self._article.sentences[index]
        in_table = self._article.paragraphs[sentence.paragraph].kind == "table"

        def prose(text: str) -> str:
            return escape(text).replace(CELL_SEPARATOR.strip(), "</td><td>") if in_table else escape(text)

        pieces, start = [], 0
        for offset, mark, at in sentence.marks():
            pieces.append(prose(sentence.text[start:offset]))
            start = offset + 1
            if mark == MATH:
                inline = self._inline(sentence.maths[at], f"{index}.{at}")
                if tail := _CLINGING.match(sentence.text, start):
                    inline, start = f'<span class="unbroken">{inline}{tail[0]}</span>', tail.end()
                pieces.append(inline)
            elif mark == CITATION:
                pieces.append(f"<cite>{escape(sentence.citations[at].text)}</cite>")
            elif mark != DISPLAY:
                pieces.append(self._reference(sentence.references[at]))
            elif (equation := self._article.equations[sentence.equations[at]]).anchor not in self._shown:
                pieces.append(f'<span class="left-out">{escape(equation.name)}</span>')
            elif stop := _PUNCTUATION.match(sentence.text, start):
                pieces.append(self._display(equation, stop[1]))
                start = stop.end()
        return "".join(pieces) + prose(sentence.text[start:])

    def _inline(self, tex: str, place: str) -> str:
        formula = parse(tex)
        if self._named.isdisjoint(formula.symbols) and not formula.head:
            return to_mathml(tex)
        # Only a symbol's first use stops the Tab key, or a keyboard would never get through a paper.
        is_first = formula.head in self._named and formula.head not in self._in_tab_order
        self._in_tab_order.add(formula.head or "")
        role = ' role="button" tabindex="0"' if is_first else ""
        known = " known" if formula.head in self._named else ""
        return f'<span class="symbol{known}" data-at="{place}"{role}>{to_mathml(tex)}</span>'

    def _reference(self, reference: Reference) -> str:
        anchor = next((anchor for anchor in reference.anchors if anchor in self._paper.by_anchor), None)
        if anchor is None:
            return escape(reference.text)
        return f'<a href="{escape(self._link(anchor))}" data-choose="{escape(anchor)}">{escape(reference.text)}</a>'

    def _display(self, equation: Equation, stop: str) -> str:
        anchor, name = escape(equation.anchor), escape(equation.name)
        is_key = equation.anchor == self._key
        unnumbered = "" if equation.number is not None else " unnumbered"
        return (
            f'<div class="equation{" key" if is_key else ""}{unnumbered}" data-eq="{anchor}">'
            f'<div class="formula">{to_mathml(equation.latex, True)}{stop}</div>'
            f'<a class="number" href="{escape(self._link(equation.anchor))}" '
            f'aria-label="{"Key equation" if is_key else "Equation"} {name}">{"○" if unnumbered else name}</a></div>'
        )


def _heading(index: int, section: Section) -> str:
    level = min(max(section.level, 1) + 1, 4)
    number = f'<span class="section-number">{escape(section.number)}</span> ' if section.number else ""
    return f'<h{level} id="section-{index}">{number}{typeset_text(section.title)}</h{level}>'
