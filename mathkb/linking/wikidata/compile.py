"""Turns items into a vocabulary: guesses each one's kind and subject, and decides how far to trust each name."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from msgspec.structs import astuple

from mathkb.linking.vocabulary.senses import Reach, Sense, index_senses
from mathkb.linking.vocabulary.spelling import words
from mathkb.linking.vocabulary.stored import Imported
from mathkb.linking.vocabulary.subjects import archives
from mathkb.linking.wikidata import items as wd
from mathkb.linking.wikidata.items import Item
from mathkb.model import Concept

LONG_WORD = 8  # letters; any shorter word is taken to be an everyday one

_BRACKET = re.compile(r"\s+\(([^()]*)\)$")
_NO_NAME = re.compile(r"[\\$=^{<>#]")
_PLAIN_START = re.compile(
    r"an?|the|is|has|of|at|in|on|off|to|by|and|well|large|small|special|physical|mathematical|left|high|low|new|first"
    r"|second|third|general|present|future|self|multi"
)
_PLAIN_END = re.compile(r"an?|of|by|to|in|on|with")
_EPONYM = re.compile(r"[A-Z]\w+(?:['’]s?|[-–][A-Z]\w+) ")
_ADJECTIVE = re.compile(r"(?:ant|ic|al|ar|ive|ble|ous|like)$")
_LAW_NAME = re.compile(r"\b(?:laws?|equations?|formula|theorem|identity|inequality|relation|rule|principle)\b", re.I)
_LAW_CLASSES = {wd.THEOREM, wd.EQUATION, wd.INEQUALITY, wd.PHYSICAL_LAW}
# The first of these that an item's bracket or description matches gives its subjects.
_SUBJECT_WORDS = [
    (re.compile(pattern, re.I), archives(subjects))
    for pattern, subjects in (
        (r"astronom|cosmolog|galax|stellar", ("cosmos",)),
        (r"physic|mechanics|quantum|thermodynamic|relativity|optics|particle|electromagnet", ("all-physics",)),
        (r"statistic|probabilit", ("stat", "math", "cs", "economics")),
        (r"comput|software|programming|machine learning|signal|information theory", ("computing",)),
        (r"econom|financ", ("economics",)),
        (r"biolog|genetic|medic|disease|anatom|ecolog|protein|organism", ("q-bio",)),
        (r"sociolog|psycholog|philosoph|politic|linguist|music|business", ("economics",)),
        (r"mathemat|algebra|geometr|topolog|theor[ye]|logic|calculus|analysis|combinator", ("maths",)),
    )
]


def compile_items(items: Iterable[Item]) -> Imported:
    by_qid: dict[str, Item] = {}
    for item in items:
        by_qid[item.qid] = _merged(by_qid[item.qid], item) if item.qid in by_qid else item
    kept = (item for item in by_qid.values() if item.description != "Wikimedia disambiguation page")
    usual_first = sorted(kept, key=_prominence, reverse=True)
    concepts = {item.qid: _concept(item) for item in usual_first}
    ranked = [pair for item in usual_first for pair in _senses(item)]
    return Imported(
        concepts=concepts,
        index=index_senses(sense for _, sense in sorted(ranked, key=lambda pair: pair[0])),
        parts={item.qid: parts for item in usual_first if (parts := tuple(p for p in item.parts if p.symbol))},
    )


def _merged(earlier: Item, later: Item) -> Item:
    """An item that two lists hold. The earlier keeps what it says, and takes the rest from the later."""
    return Item(*(one or other for one, other in zip(astuple(earlier), astuple(later), strict=True)))


def _prominence(item: Item) -> tuple[int, int, int]:
    # Among equals the older item, which has the lower number, is the better known.
    return item.sitelinks + len(item.sources) + bool(item.enwiki), item.works, -int(item.qid[1:])


def _qualifier(item: Item) -> str:
    bracket = _BRACKET.search(item.enwiki or "") or _BRACKET.search(item.label)
    return item.qualifier or (bracket[1] if bracket else "")


def _concept(item: Item) -> Concept:
    classes = set(item.instance_of)
    about = f"{_qualifier(item)} {item.description} {'mathematics' * (wd.MATHEMATICAL_CONCEPT in classes)}"
    constant = classes & {wd.PHYSICAL_CONSTANT, wd.MATHEMATICAL_CONSTANT}
    law = classes & _LAW_CLASSES or (item.formulas and _LAW_NAME.search(item.label))
    return Concept(
        qid=item.qid,
        label=item.label,
        kind="constant" if constant else "law" if law else "quantity" if item.symbols else "concept",
        description=item.description,
        aliases=item.aliases,
        symbols=item.symbols,
        subjects=next((subjects for pattern, subjects in _SUBJECT_WORDS if pattern.search(about)), ()),
        formulas=item.formulas,
        enwiki=item.enwiki,
        subclass_of=item.subclass_of,
        instance_of=item.instance_of,
        part_of=item.part_of,
    )


def _senses(item: Item) -> Iterator[tuple[int, Sense]]:
    """Each usable name with its rank: Wikipedia's main sense of it, then other senses, then aliases."""
    qualified = bool(_qualifier(item))
    titles = [item.label, *filter(None, [item.enwiki])]
    for position, written in enumerate([*titles, *item.aliases]):
        name, is_alias = _BRACKET.sub("", written), position >= len(titles)
        if sum(character.isalpha() for character in name) < 3 or _NO_NAME.search(name):
            continue
        if is_alias and len(words(name)) == 1 and _is_everyday(name):
            continue
        # An alias is often a related thing ("gauge field" for gauge theory), unless it is named after someone.
        loose = is_alias and not _EPONYM.search(name)
        reach = Reach.DEFINITION if loose or _is_everyday(name) else Reach.IN_SUBJECT if qualified else Reach.ANYWHERE
        yield 2 if is_alias else int(qualified or not item.enwiki), Sense(item.qid, name, reach, chosen=False)


def _is_everyday(name: str) -> bool:
    """Whether prose may use these words without meaning the item: "state", "Debye", "covariant", "large set"."""
    first, *rest = words(name) or [""]
    if rest:
        return bool(_PLAIN_START.fullmatch(first) or _PLAIN_END.fullmatch(rest[-1]))
    return len(first) < LONG_WORD or name.isupper() or bool(_ADJECTIVE.search(first)) or first in _dictionary()


@cache
def _dictionary() -> frozenset[str]:
    """Made by scripts/learn_dictionary.py."""
    return frozenset((Path(__file__).parent.parent / "data" / "dictionary.txt").read_text(encoding="utf-8").split())
