"""How far a statement or proof reaches when only its heading marks it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from mathkb.ingest.building.drafts import ASIDES, MarkedText
from mathkb.ingest.statements.blocks import Block
from mathkb.ingest.statements.headings import heading_at_start, heading_in_title, split_at_headings
from mathkb.ingest.statements.kinds import STEPS
from mathkb.ingest.statements.order import Item
from mathkb.model import DISPLAY, MATH, Section

_LISTED = frozenset({"assumption", "hypothesis", "condition", "property", "axiom", "definition"})
_BOX = re.compile(r"(?:\\(?:hfill|quad|qquad|[,; ])|[ ~{}])*\\(?:square|blacksquare|Box|qed|qedsymbol|diamond)[ }]*")
_SIGN = re.compile(r" ?(?:[□■◻◼▪▫☐]|\bQ\.? ?E\.? ?D\b)\.?$")
_SIGN_ALONE = re.compile(rf"(?:^|[.{DISPLAY}] ?)[□■◻◼▪▫☐{MATH}]$")  # after a sentence, so no operator
_SAYS_DONE = re.compile(
    r"(?:(?:complet|finish|conclud|end)(?:es|s|ing) (?:the|our) proof|proof is (?:now )?(?:complete|finished)d?"
    r"|(?:theorem|lemma|proposition|claim) is proved)(?: of [^.]{1,40})?\.$"
)
_GOES_ON = re.compile(
    rf"[a-z{DISPLAY}]|\(?(?:[ivx]+|[a-z]|[A-Z]?\d)[).] |(?:Then|Moreover|Furthermore|In particular|In addition"
    rf"|More generally|Here)\b"
)
_COMMENTS = re.compile(r"(?:Note|Before|We|This|The (?:proof|above|next|following)|Our|To|In (?:the|order|other))\b")
_PARAGRAPHS_TO_PROOF = 4


def with_typed_headings(items: Sequence[Item], sections: Sequence[Section]) -> list[Item]:
    """Add a block for each typed heading, and put into it the paragraphs that it heads."""
    typed: set[Block] = set()
    items = list(_with_headings(items, sections, typed))
    if typed:
        _fill(items, typed)
    for item in items:
        if isinstance(item, MarkedText) and item.block and item.block.is_proof and _SIGN_ALONE.search(item.text[-8:]):
            _take_sign(item)
    return items


def _fill(items: Sequence[Item], typed: set[Block]) -> None:
    opened: list[Block] = []  # the typed blocks that are open, the outermost first
    first = last = None  # the first and the latest paragraph of the innermost
    for at, item in enumerate(items):
        if isinstance(item, Block):
            if opened and not opened[-1].is_proof:
                opened.pop()
            follows_step = item.is_proof and _is_nested_step(items, at, opened)
            if item.kind not in STEPS and not follows_step and (item in typed or not item.parent):
                opened.clear()
            if opened and item.parent is opened[0].parent:
                item.parent = opened[-1]
            if item in typed:
                opened.append(item)
                first = last = None
            continue
        if opened and item.paragraph.section != opened[-1].section:
            opened.clear()
        if opened and item.paragraph.kind == "table" and not opened[-1].is_proof and first:
            opened.pop()
        if not opened or item.paragraph.kind in ASIDES:
            continue
        if first and last and not opened[-1].is_proof and not _continues(items, at, first, last):
            opened.pop()
        if opened and item.block is opened[0].parent:
            item.block = opened[-1]
            first, last = first or item, item
            if _ends_proof(item, opened[-1]):
                opened.pop()
        elif opened and not (item.block and opened[0] in item.block.lineage()):
            opened.clear()


def _with_headings(items: Sequence[Item], sections: Sequence[Section], typed: set[Block]) -> Iterator[Item]:
    section = None
    previous: Item | None = None
    for item in items:
        opens_block, previous = isinstance(previous, Block), item
        if isinstance(item, Block):
            section = item.section
            yield item
            continue
        title = item.paragraph.heading if item.paragraph.kind == "text" else None
        if item.paragraph.section not in (section, None):
            section = item.paragraph.section
            # A section that is a proof may hold lemmas and their proofs, and is dealt with as a whole elsewhere.
            if section is not None and not sections[section].title.lower().startswith("proof "):
                title = title or sections[section].title
        if item.paragraph.kind in (*ASIDES, "abstract") or (item.block and not item.block.is_proof):
            yield item
            continue
        for text in split_at_headings(item):
            block, rest = heading_at_start(text) or (heading_in_title(title, text) if title else None, text)
            title = None
            if block and item.paragraph.kind == "item" and block.kind not in _LISTED:
                block, rest = None, text
            if block and not (opens_block and block.is_proof):
                block.parent = item.block
                typed.add(block)
                yield block
                rest.paragraph = replace(rest.paragraph, heading=None)
            opens_block = False
            if rest.text:
                yield rest


def _is_nested_step(items: Sequence[Item], at: int, opened: Sequence[Block]) -> bool:
    """Whether the block before this proof is a claim inside the open proof."""
    while at and not isinstance(items[at - 1], Block):
        at -= 1
    before = items[at - 1] if at else None
    return bool(opened) and isinstance(before, Block) and before.kind in STEPS and before.parent is opened[-1]


def _continues(items: Sequence[Item], at: int, first: MarkedText, last: MarkedText) -> bool:
    """Whether a paragraph is still part of the statement that began with `first`."""
    text = items[at]
    assert isinstance(text, MarkedText)
    if last.text.endswith((":", ",", ";")) or last.text[-1].islower():
        return True
    if text.paragraph.kind == "item" or _GOES_ON.match(text.text):
        return True
    if _is_italic(first):
        return _is_italic(text)
    for ahead in islice(range(at, len(items)), _PARAGRAPHS_TO_PROOF):
        item = items[ahead]
        if isinstance(item, Block):
            return item.is_proof and item.section == text.paragraph.section
        if _COMMENTS.match(item.text):
            break
    return False


def _is_italic(text: MarkedText) -> bool:
    return 2 * sum(stop - start for start, stop in text.emphasised) > len(text.text)


def _ends_proof(text: MarkedText, block: Block) -> bool:
    says_done = block.is_proof and bool(_SAYS_DONE.search(text.text, max(0, len(text.text) - 90)))
    return _take_sign(text) or text.ends_proof or says_done


def _take_sign(text: MarkedText) -> bool:
    """Take a closing end-of-proof sign out of the text, and say whether there was one."""
    if sign := _SIGN.search(text.text, max(0, len(text.text) - 12)):
        text.text = text.text[: sign.start()]
        return True
    if text.text.rstrip(".").endswith(MATH) and _BOX.fullmatch(text.maths[-1]):
        text.text = text.text.rstrip(".")[:-1].rstrip()
        text.maths.pop()
        return True
    return False
