"""The paper as one list of paragraphs and of the blocks that begin between them."""

from collections.abc import Sequence

from mathkb.ingest.building.drafts import MarkedText, OpenParagraph, joined_around_displays
from mathkb.ingest.statements.blocks import Block
from mathkb.model import Section

Item = MarkedText | Block


def in_reading_order(
    drafts: Sequence[OpenParagraph], blocks: Sequence[Block], sections: Sequence[Section], warnings: list[str]
) -> list[Item]:
    """A block that was never closed is reported, and ends where the next block or section begins."""
    kept = set(map(id, joined_around_displays(drafts)))
    waiting = list(reversed(blocks))
    items: list[Item] = []
    latest: Block | None = None
    for at, draft in enumerate(drafts):
        while waiting and waiting[-1].opening <= at:
            latest = waiting.pop()
            if latest.parent and not latest.parent.is_closed:
                latest.parent = latest.parent.parent
            if not latest.is_closed:
                warnings.append(f"{latest.heading} is never closed ({latest.place(sections)})")
            items.append(latest)
        if id(draft) in kept:
            text = draft.finished()
            block = text.block
            if block and not block.is_closed and (block is not latest or block.section != text.paragraph.section):
                text.block = block.parent
            items.append(text)
    return items
