"""References to statements in words: "Lemmas 2–4", "the previous lemma", "the main theorem", "(A1)"."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Literal

from mathkb.ingest.statements.blocks import Block
from mathkb.ingest.statements.index import StatementIndex
from mathkb.ingest.statements.kinds import KINDS, PLURALS, STATEMENT_NUMBER, STEPS
from mathkb.model import CITATION

FoundReference = tuple[int, int, list[Block], Literal["link", "number", "words"]]  # with its start and end in the text

TAG = re.compile(r"\(([A-Z]{1,3}[.-]?\d{0,2}['′]?)\)")

_KIND = KINDS | PLURALS
_PART = r"(?: ?\((?:[ivx]+|[a-z]|\d)\))?"
_ITEM = re.compile(
    rf"(?P<dash> ?(?:[-–—]{{1,2}}|to|through) ?)?\(?(?P<number>{STATEMENT_NUMBER})(?:[a-z]\b)?\)?{_PART}"
)
_ONE = rf"(?:\((?:{STATEMENT_NUMBER})\)|(?:{STATEMENT_NUMBER})(?:[a-z]\b)?){_PART}"
_LIST = re.compile(rf"\.? ?({_ONE}(?:(?: ?(?:[-–—]{{1,2}}|to|through) ?|, (?:and |or )?| and | or | & ){_ONE})*)")
# "Theorem 2 of [7]" and "[7, Theorem 2]" are another paper's.
_ELSEWHERE_AFTER = re.compile(
    rf",? (?:(?:of|in|from) (?:(?i:refs?\.?) ?|the (?:paper|book) |"
    rf"(?:[A-Z][\w’'-]+,? (?:and |& |et al\.? )?){{1,3}})?)?"
    rf"(?:{CITATION}|\[\w|\(\d{{4}})| (?:of|in|from) [A-Z][\w-]+ et al| therein| there\b"
)
_ELSEWHERE_BEFORE = re.compile(rf"(?:{CITATION},? ?\(?|\[[^\[\]]{{1,24}}, ?|\], ?|\d{{4}}[a-z]?\)?, |[Tt]heir )$")
_RELATIVE = re.compile(
    r"\b(?i:(?P<back>previous|preceding|last|above|foregoing|former|this|these)|(?P<on>next|following)"
    r"|(?P<main>main)|the)"
    r" (?:(?P<count>two|three) )?$"
)
_AFTERWARDS = re.compile(r" (?:(?P<back>above)|(?P<on>below))\b")
_COUNTS = {None: 1, "two": 2, "three": 3}
_LONGEST_RANGE = 30
_LOOK_BEHIND = 32
_FURTHEST = 150  # sentences between "the previous lemma" and that lemma


def mentions_in(
    text: str, sentence: int, index: StatementIndex, own: Collection[Block] = (), tags: Mapping[str, Block] = {}
) -> Iterator[FoundReference]:
    """`own` are the statements that the text states or proves, which "the previous lemma" is not."""
    for word in _word_pattern(index.kinds).finditer(text):
        if not text[max(0, word.start() - 1) : word.start()].isalpha() and (kind := _KIND.get(word[0].lower())):
            if numbers := _LIST.match(text, word.end()):
                yield from _by_number(word, numbers, kind, sentence, index)
            else:
                yield from _by_place(word, kind, sentence, index, own)
    if tags:
        yield from ((*tag.span(), [tags[tag[1]]], "number") for tag in TAG.finditer(text) if tag[1] in tags)


@lru_cache(maxsize=256)
def _word_pattern(kinds: frozenset[str]) -> re.Pattern[str]:
    """The words for these kinds. Grouping them by first letter, with no flag for case, makes the search far quicker."""
    words = sorted((word for word, kind in _KIND.items() if kind in kinds), key=len, reverse=True)
    branches = [
        f"{letter}(?:{'|'.join(word[1:] for word in words if word[0] == first)})"
        for first in sorted({word[0] for word in words})
        for letter in (first, first.upper())
    ]
    return re.compile(rf"(?:{'|'.join(branches) or '(?!)'})(?![^\W\d_])")


def _by_number(
    word: re.Match[str], numbers: re.Match[str], kind: str, sentence: int, index: StatementIndex
) -> Iterator[FoundReference]:
    text = word.string
    if _ELSEWHERE_AFTER.match(text, numbers.end()):
        return
    if _ELSEWHERE_BEFORE.search(text, max(0, word.start() - _LOOK_BEHIND), word.start()):
        return
    found: list[Block] = []
    for item in _ITEM.finditer(numbers[1]):
        if block := index.by_number(kind, item["number"], sentence):
            found += between(found[-1], block, index) if item["dash"] and found else []
            found.append(block)
        if word[0].lower() not in PLURALS and not numbers[1].startswith((" and", "-", "–"), item.end()):
            break
    if found:
        yield word.start(), numbers.end(), found, "number"


def between(first: Block, last: Block, index: StatementIndex) -> list[Block]:
    """The statements inside a range such as "Lemmas 2–4"."""
    start, stop = index.position[first] + 1, index.position[last]
    inside = index.statements[start:stop] if stop - start <= _LONGEST_RANGE else []
    return [block for block in inside if block.kind == first.kind == last.kind and block.number]


def _by_place(
    word: re.Match[str], kind: str, sentence: int, index: StatementIndex, own: Collection[Block]
) -> Iterator[FoundReference]:
    before = _RELATIVE.search(word.string, max(0, word.start() - _LOOK_BEHIND), word.start())
    after = _AFTERWARDS.match(word.string, word.end())
    if not before or word.string.startswith((" of ", " that "), word.end()):
        return
    blocks = index.of_kind(kind)
    at = bisect_left(blocks, sentence + 1, key=lambda block: block.start)
    count = _COUNTS[before["count"] and before["count"].lower()] + (word[0].lower() in PLURALS and not before["count"])
    if before["main"]:
        found = [block for block in blocks[:_LONGEST_RANGE] if "main" in block.heading.lower()][:1] or [*blocks[:1]]
    elif before["on"] or (after and after["on"]):
        found = [block for block in blocks[at : at + count] if block.start - sentence < _FURTHEST]
    elif before["back"] or after or kind in STEPS:
        near = [block for block in blocks[max(0, at - count - 2) : at] if sentence - block.stop < _FURTHEST]
        if not after and before[0].lower().startswith("th") and any(block.kind == kind for block in own):
            return  # "this lemma", in its own proof
        found = [block for block in near if block not in own][-count:]
    else:
        return
    if found:
        yield before.start(), after.end() if after else word.end(), found, "words"
