"""Headings that an author typed by hand, such as "**Lemma 3** (Gronwall)." and "*Proof of Theorem 2.*"."""

import re
from collections.abc import Iterator

from mathkb.ingest.building.drafts import LINK, MarkedText
from mathkb.ingest.statements.blocks import PROOF, Block
from mathkb.ingest.statements.kinds import KINDS, PROOF_WORDS, PROVABLE, STATEMENT_NUMBER, kind_of
from mathkb.model import CITATION, DISPLAY, MATH

_WORDS = "|".join(sorted([*KINDS, "remarks"], key=len, reverse=True))
_NAME = rf" ?(?:\((?P<name>(?:[^(){DISPLAY}]|\([^()]{{0,40}}\)){{1,160}})\)|\[(?P<square>[^\[\]{DISPLAY}]{{1,160}})\])"
_STATEMENT = re.compile(
    rf"(?:(?P<before>\d+(?:\.\d+)+)\.? )?(?P<word>(?=[^\Wa-z])(?i:(?:main |key )?(?:{_WORDS}))(?![^\W\d]))"
    rf"(?:\.? ?(?P<number>(?:{STATEMENT_NUMBER})[a-z]?(?![\w])|{LINK}))?"
    rf"(?:(?:\.(?= ?[(\[][^\W\d][^\W\d]{{3}}))?{_NAME}| ?(?P<cited>{CITATION}))?"
    r"(?P<stop> ?(?:[.:](?!\d)(?: ?[—–])?|[—–]))? ?"
)
_PROOF = re.compile(
    rf"(?P<word>(?=[^\Wa-z])(?i:{PROOF_WORDS}))(?i: sketch| outline| idea)?"
    rf"(?P<of> (?:of|for|du|de|von) (?:[^.:{DISPLAY}]|\.(?=\d| ?{LINK}| \d)){{1,100}}?(?=[.:](?!\d| ?{LINK}| \d)|$)"
    rf"| ?\([^(){DISPLAY}]{{1,80}}\))?(?P<stop> ?[.:](?: ?[—–])?| ?[—–])? ?"
)
_SETS_OUT = re.compile(rf"(?:Let|If|Suppose|Assume|For|Given|There|Under|Every) |[{MATH}{DISPLAY}]")
_OPENS_STATEMENT = re.compile(r"(?:Let|If|Suppose|Assume|For|Given|There|The|Under|Consider|We|An?|Every) ")
_ENDS_SENTENCE = re.compile(rf"[.:!?□■◻{DISPLAY}{MATH}][)”]? ?$")
_NUMBER_FIRST = re.compile(r"\d+(?:\.\d+)+\.? ")
_HAS_VERB = re.compile(r"\b(?:is|are|was|can|will|may|follows|uses|relies|appears|goes)\b")


def heading_at_start(text: MarkedText) -> tuple[Block, MarkedText] | None:
    """The block that a paragraph's first words begin, and the paragraph without them."""
    if not text.text or not (match := _PROOF.match(text.text) or _STATEMENT.match(text.text)):
        return None
    run = max((stop for start, stop in text.emphasised if start <= match.start("word") < stop), default=0)
    # With no full stop, as in "*Proof of Lemma 2* Let", only the emphasis shows where the heading ends.
    overshot = not match["stop"] or (run < match.end() - 2 and text.text[run + 1 : run + 2].isupper())
    if match.re is _PROOF and match.end("word") <= run and overshot:
        match = _PROOF.match(text.text, 0, run) or match
    if not _is_heading(match, text.text[match.end() :].lstrip(), run):
        return None
    block, end = _block(match, text), match.end()
    # "**Theorem 2: Convergence.**" has its name inside the emphasis.
    if not block.is_proof and not block.name and 0 < run - end < 60 and run < len(text.text) - 20:
        title = text.part(end, run)
        if not title.equations and not _OPENS_STATEMENT.match(title.text) and not _HAS_VERB.search(title.text):
            block.name, end = title.plain().strip(" .:") or None, run + text.text.startswith((".", ":"), run)
            block.heading += f" ({block.name})" if block.name else ""
    return block, text.part(end + text.text.startswith(" ", end))


def heading_in_title(title: str, text: MarkedText) -> Block | None:
    """The block that a title begins, if that is no more than a heading: "Theorem 2.1 (Main)", "Proof"."""
    match = _PROOF.fullmatch(title) or _STATEMENT.fullmatch(title)
    if not match:
        return None
    # A section called "Main theorem" or "Notation" is prose, unless it opens as a statement does.
    is_bare = match.re is _STATEMENT and not match["number"]
    if is_bare and not (kind_of(match["word"]) in PROVABLE and _SETS_OUT.match(text.text)):
        return None
    return _block(match, MarkedText(text.paragraph, None, text.page, False, title, [], [], [], [], []))


def split_at_headings(text: MarkedText) -> Iterator[MarkedText]:
    """An emphasised heading begins a paragraph, though the author left no blank line before it."""
    starts = (start for start, _ in text.emphasised if _ENDS_SENTENCE.search(text.text, max(0, start - 3), start))
    starts = (start for start in starts if not _NUMBER_FIRST.fullmatch(text.text, 0, start))
    matches = (_PROOF.match(text.text, start) or _STATEMENT.match(text.text, start) for start in starts)
    return _split(text, sorted({match.start() for match in matches if match and match["stop"]}))


def _split(text: MarkedText, cuts: list[int]) -> Iterator[MarkedText]:
    """By halves, since each cut costs as much as the text is long."""
    if not cuts:
        yield text
        return
    middle = len(cuts) // 2
    cut = cuts[middle]
    before = text.part(0, cut - text.text.endswith(" ", 0, cut))
    before.ends_proof = False
    yield from _split(before, cuts[:middle])
    yield from _split(text.part(cut), [later - cut for later in cuts[middle + 1 :]])


def _is_heading(match: re.Match[str], rest: str, emphasised_until: int) -> bool:
    """Whether the words head a block: "Lemma 3. Let" and "**Lemma 3** Let" do, but "**Lemma 3** shows" does not."""
    if match.re is _PROOF:
        return not _HAS_VERB.search(match["of"] or "") and bool(
            match["stop"] or not rest or (emphasised_until and not rest[0].islower())
        )
    if emphasised_until:
        return bool(match["stop"]) or not rest or not (rest[0].islower() or rest[0] in ",;)’'-")
    if not (match["number"] or match["before"]):
        return bool(match["stop"]) and kind_of(match["word"]) in (
            "theorem",
            "lemma",
            "proposition",
            "corollary",
            "definition",
        )
    return bool(_OPENS_STATEMENT.match(rest) or (match["stop"] and not rest[:1].islower()))


def _block(match: re.Match[str], text: MarkedText) -> Block:
    head = text.part(0, match.end())
    heading = head.plain().strip(" .:—–")
    block = Block(PROOF, heading, page=text.page, section=text.paragraph.section, is_closed=True)
    block.targets, block.citations = tuple(link.target for link in head.links), tuple(head.citations)
    if match.re is _STATEMENT:

        def first(*groups: str) -> str | None:
            return next((text.part(*match.span(group)).plain() for group in groups if match[group]), None)

        block.kind, block.number = kind_of(match["word"]), first("number", "before")
        block.name = first("name", "square", "cited")
    return block
