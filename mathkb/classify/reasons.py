"""A model's features, gathered into things that a reader knows: words, identifiers and concepts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from mathkb.classify import features as kinds
from mathkb.classify.features import Features, word_features, words_in
from mathkb.support.plurals import singular

Kind = Literal["word", "identifier", "notation", "concept"]


class Reason(Struct, frozen=True):
    kind: Kind
    text: str  # TeX, for a symbol or notation
    weight: float = 0.0
    qid: str | None = None
    name: str | None = None  # what the paper says that the symbol means


def gather(features: Features, known: Sequence[str]) -> tuple[list[Reason], list[int]]:
    """The reasons, and for each of the known features the one that it belongs to."""
    owners: dict[str, Reason] = {}
    for reason, claimed in _claims(features, known):
        for feature in claimed:
            owners.setdefault(feature, reason)
    places = {reason: place for place, reason in enumerate(dict.fromkeys(owners[feature] for feature in known))}
    return list(places), [places[owners[feature]] for feature in known]


def _claims(features: Features, known: Sequence[str]) -> Iterator[tuple[Reason, Iterable[str]]]:
    """The first claim wins: a concept takes the words of its name, and longer names go first."""
    for mention in sorted(features.mentions, key=lambda mention: -mention.text.count(" ")):
        concept = Reason("concept", mention.link.label, qid=mention.link.qid)
        yield concept, [kinds.CONCEPT + mention.link.qid, *_of_words(words_in(mention.text))]
    for meaning in features.identifiers:
        qid = meaning.link.qid if meaning.link else None
        identifier = Reason("identifier", meaning.symbol, qid=qid, name=meaning.name)
        yield identifier, [kinds.SYMBOL + meaning.symbol, kinds.NAME + (meaning.name or "").lower()]
    for word in dict.fromkeys(features.words):
        yield Reason("word", word), _of_words([word])
    for first, second in dict.fromkeys(pairwise(features.words)):
        yield Reason("word", f"{first} {second}"), [f"{kinds.PAIR}{singular(first)} {singular(second)}"]
    for feature in known:
        yield Reason("identifier" if feature[0] == kinds.SYMBOL else "notation", feature[1:]), [feature]


def _of_words(words: list[str]) -> list[str]:
    return [*word_features(words), *(kinds.TITLE + singular(word) for word in words)]
