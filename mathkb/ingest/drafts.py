"""Paragraphs while they are being written, and where one runs on into the next."""

from collections.abc import Iterable

from msgspec import Struct

from mathkb.ingest.references import Pointer
from mathkb.ingest.statements.blocks import Block
from mathkb.model import DISPLAY, MATH, REFERENCE, Citation, Paragraph


class OpenParagraph(Struct):
    """A paragraph that is still being written."""

    paragraph: Paragraph
    block: Block | None = None  # the innermost statement or proof that holds it
    page: int | None = None
    pieces: list[str | Pointer] = []
    maths: list[str] = []
    equations: list[int] = []
    citations: list[Citation] = []
    emphasised: list[tuple[int, int]] = []  # the start and stop in `pieces` of each bold or italic run
    ends_proof: bool = False  # it holds an end-of-proof sign

    def closing_formula(self) -> str | None:
        """The inline formula that the text so far ends with."""
        return self.maths[-1] if _edge(reversed(self.pieces)) == MATH else None

    def is_blank(self) -> bool:
        return not _edge(self.pieces)


def joined_around_displays(drafts: Iterable[OpenParagraph]) -> list[OpenParagraph]:
    """A blank line before or after a display is layout: the sentence runs on, even past a float or a footnote."""
    joined: list[OpenParagraph] = []
    running: OpenParagraph | None = None
    for draft in drafts:
        if draft.is_blank():
            continue
        if draft.paragraph.kind in ("footnote", "caption", "table"):
            running = None if draft.equations else running
        elif running and _runs_on(running, draft):
            shift = len(running.pieces) + 1
            running.emphasised += [(start + shift, stop + shift) for start, stop in draft.emphasised]
            running.ends_proof = draft.ends_proof
            running.pieces += [" ", *draft.pieces]
            running.maths += draft.maths
            running.equations += draft.equations
            running.citations += draft.citations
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


def _edge(pieces: Iterable[str | Pointer]) -> str:
    """The first piece that is not blank."""
    return next(filter(None, (piece.strip() if isinstance(piece, str) else REFERENCE for piece in pieces)), "")
