"""Chooses among the senses of a word such as "density" by the words that a paper uses with it."""

import math
from collections import defaultdict
from functools import cache, cached_property, lru_cache

from mathkb.linking.vocabulary.built_in import DATA
from mathkb.linking.vocabulary.spelling import lemma, name_key
from mathkb.model import Article

_IN_NAME, _IN_SENTENCE, _FIRST_LISTED = 5.0, 1.5, 1.0  # log odds


@cache
def cue_table() -> dict[str, list[tuple[str | None, frozenset[str]]]]:
    """A name's key → its senses, each a QID or None for one that has no item, with the words that bear it out."""
    table = defaultdict(list)
    for line in (DATA / "senses.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            name, qid, cues = map(str.strip, line.split("|"))
            table[name_key(name)].append((qid if qid != "-" else None, frozenset(map(lemma, cues.split()))))
    return dict(table)


def cue_words(key: str, qid: str) -> frozenset[str]:
    return dict(cue_table()[key])[qid]


@lru_cache(maxsize=1 << 17)
def _words(token: str) -> list[str]:
    return name_key(token.strip(".,;:()")).split()


class Context:
    """The words of one article."""

    def __init__(self, article: Article) -> None:
        self._article = article

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        """Each word → the sentences that have it."""
        by_token = defaultdict(list)
        for index, sentence in enumerate(self._article.sentences):
            for token in sentence.text.split():
                by_token[token].append(index)
        places: dict[str, list[int]] = defaultdict(list)
        for token, found in by_token.items():
            for word in _words(token):
                places[word] += found
        return places

    def uses(self, word: str) -> int:
        """How often the paper has a word, in any of its spellings."""
        return len(self._places.get(lemma(word), ()))

    def sentences_with(self, word: str) -> set[int]:
        return set(self._places.get(lemma(word), ()))

    def likeliest(self, key: str, name: str = "", sentence: int | None = None) -> tuple[str | None, float]:
        """The sense of a key of the cue table, and its probability. `name` is the phrase that it stands in."""
        own = set(name_key(name).split())
        text = "" if sentence is None else self._article.sentences[sentence].text
        beside = {word for token in text.split() for word in _words(token)}
        odds = []
        for rank, (qid, cues) in enumerate(cue_table()[key]):
            # The commonest cues decide, so a sense gains nothing from a longer list.
            in_paper = sum(map(math.log1p, sorted(map(self.uses, cues))[-3:])) / 2
            local = _IN_NAME * bool(cues & own) + _IN_SENTENCE * bool(cues & beside)
            odds.append((math.exp(in_paper + local + _FIRST_LISTED * (rank == 0)), qid))
        best, qid = max(odds, key=lambda pair: pair[0])
        return qid, best / sum(weight for weight, _ in odds)
