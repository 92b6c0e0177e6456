"""Paragraphs while they are being written, and where one runs on into the next."""

import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from mathkb.ingest.building.references import WrittenLink
from mathkb.ingest.statements.blocks import Block
from mathkb.model import CITATION, DISPLAY, MATH, Citation, Paragraph

# Marks that never leave the builder.
LINK = "\ue005"
EMPHASIS_ON, EMPHASIS_OFF = "\ue006", "\ue007"
ASIDES = ("footnote", "caption", "table")

_EMPHASIS = re.compile(f"([{EMPHASIS_ON}{EMPHASIS_OFF}])")
_NAMED = re.compile(f"[{MATH}{LINK}{CITATION}{DISPLAY}]")


def single_spaced(text: str) -> str:
    """For text whose only white space is the plain space. This is far quicker than splitting it into words."""
    while "  " in text:
        text = text.replace("  ", " ")
    return text.strip(" ")


class MarkedText(Struct):
    """A paragraph as one string. The n-th mark of a kind stands for the n-th item of that kind's list."""

    paragraph: Paragraph
    block: Block | None  # the innermost statement or proof that holds it
    page: int | None
    ends_proof: bool  # it holds an end-of-proof sign
    text: str
    maths: list[str]
    equations: list[int]
    citations: list[Citation]
    links: list[WrittenLink]
    emphasised: list[tuple[int, int]]  # the start and stop of each bold or italic run

    def part(self, start: int, stop: int | None = None) -> "MarkedText":
        stop = len(self.text) if stop is None else stop

        def within(mark: str) -> slice:
            return slice(self.text.count(mark, 0, start), self.text.count(mark, 0, stop))

        runs = ((max(first, start) - start, min(last, stop) - start) for first, last in self.emphasised)
        return replace(
            self,
            text=self.text[start:stop],
            maths=self.maths[within(MATH)],
            equations=self.equations[within(DISPLAY)],
            citations=self.citations[within(CITATION)],
            links=self.links[within(LINK)],
            emphasised=[(first, last) for first, last in runs if first < last],
        )

    def mark_citations(self, found: Iterable[tuple[int, int, Citation]]) -> None:
        """Put a mark in place of each citation that was typed as text, given in order with its start and stop."""
        for start, stop, citation in reversed(list(found)):
            if _NAMED.search(self.text, start, stop):
                continue
            self.citations.insert(self.text.count(CITATION, 0, start), citation)
            self.text = self.text[:start] + CITATION + self.text[stop:]
            shift = stop - start - 1
            self.emphasised = [
                (min(first, max(start, first - shift)), min(last, max(start + 1, last - shift)))
                for first, last in self.emphasised
            ]

    def plain(self) -> str:
        """The text for people to read, with maths as `$TeX$`."""
        items = {
            MATH: (f"${latex}$" for latex in self.maths),
            LINK: (link.text for link in self.links),
            CITATION: (citation.text for citation in self.citations),
            DISPLAY: ("" for _ in self.equations),
        }
        return _NAMED.sub(lambda mark: next(items[mark[0]]), self.text).strip()


class OpenParagraph(Struct):
    """A paragraph that is still being written."""

    paragraph: Paragraph
    block: Block | None = None
    page: int | None = None
    ends_proof: bool = False
    pieces: list[str] = []
    maths: list[str] = []
    equations: list[int] = []
    citations: list[Citation] = []
    links: list[WrittenLink] = []

    def closing_formula(self) -> str | None:
        """The inline formula that the text so far ends with."""
        return self.maths[-1] if _edge(reversed(self.pieces)) == MATH else None

    def is_blank(self) -> bool:
        return not _edge(self.pieces)

    def finished(self) -> MarkedText:
        text, runs = _without_emphasis(single_spaced("".join(self.pieces)))
        marked = (self.maths, self.equations, self.citations, self.links)
        return MarkedText(self.paragraph, self.block, self.page, self.ends_proof, text, *marked, runs)


def joined_around_displays(drafts: Iterable[OpenParagraph]) -> list[OpenParagraph]:
    """A blank line before or after a display is layout: the sentence runs on, even past a float or a footnote."""
    joined: list[OpenParagraph] = []
    running: OpenParagraph | None = None
    for draft in drafts:
        if draft.is_blank():
            continue
        if draft.paragraph.kind in ASIDES:
            running = None if draft.equations else running
        elif running and _runs_on(running, draft):
            running.ends_proof = draft.ends_proof
            running.pieces += [" ", *draft.pieces]
            running.maths += draft.maths
            running.equations += draft.equations
            running.citations += draft.citations
            running.links += draft.links
            continue
        else:
            running = draft
        joined.append(draft)
    return joined


def _runs_on(before: OpenParagraph, draft: OpenParagraph) -> bool:
    first, second = before.paragraph, draft.paragraph
    if second.heading or second.section != first.section or second.kind == "item":
        return False
    if draft.block is not before.block or before.ends_proof:
        return False
    start, end = _edge(draft.pieces)[0], _edge(reversed(before.pieces))
    if start == DISPLAY:
        return second.kind == first.kind or (second.kind == "text" and not end.endswith("."))
    return end.startswith(DISPLAY) and start.islower() and second.kind in (first.kind, "text")


def _edge(pieces: Iterable[str]) -> str:
    """The first piece that is not blank."""
    for piece in pieces:
        if piece != EMPHASIS_ON and piece != EMPHASIS_OFF and (text := piece.strip()):
            return text
    return ""


def _without_emphasis(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text without its marks of emphasis, and the runs that they enclosed. An unclosed run goes to the end."""
    if EMPHASIS_ON not in text and EMPHASIS_OFF not in text:
        return text, []
    kept: list[str] = []
    starts: list[int] = []
    runs = []
    length = 0
    for piece in _EMPHASIS.split(text):
        if piece == EMPHASIS_ON:
            starts.append(length)
        elif piece == EMPHASIS_OFF:
            runs.append((starts.pop() if starts else 0, length))
        elif piece := (piece if kept and not kept[-1].endswith(" ") else piece.lstrip()):
            kept.append(piece)
            length += len(piece)
    text = "".join(kept).rstrip()
    runs += ((start, length) for start in starts)
    trimmed = (
        (start + text.startswith(" ", start), min(stop - text.endswith(" ", 0, stop), len(text)))
        for start, stop in runs
    )
    return text, sorted((start, stop) for start, stop in trimmed if start < stop)
