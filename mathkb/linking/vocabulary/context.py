"""Chooses among the senses of a word such as "density" by the words that a paper uses with it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from mathkb.linking.arrays import Integers, picked, ranges
from mathkb.linking.vocabulary.built_in import DATA
from mathkb.linking.vocabulary.spelling import lemma, name_key

_IN_NAME, _NEARBY, _FIRST_LISTED = 5.0, 1.5, 1.0  # log odds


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


class Context:
    """The words of one article, spelt as in the keys of names.

    `text` is the article, as indexes into its `distinct` words. `starts` has the first word of each sentence.
    """

    def __init__(self, distinct: list[str], text: Integers, starts: list[int]) -> None:
        self.words = picked(distinct, text)
        self._numbers = dict(zip(distinct, range(len(distinct)), strict=True))
        self._text, self._starts = text, [*starts, len(text)]
        self._uses = np.bincount(text, minlength=len(distinct) + 1).tolist()  # the last is for any other word
        self._in_paper: dict[str, list[float]] = {}

    def has(self, key: str) -> bool:
        """Whether the article has this word, or these words in a row."""
        return self._has_in_a_row(key) if " " in key else key in self._numbers

    def _has_in_a_row(self, phrase: str) -> bool:
        first, *rest = words = phrase.split(" ")
        if not all(map(self.has, words)):
            return False
        places = np.flatnonzero(self._text == self._numbers[first]).tolist()
        return any(self.words[at + 1 : at + len(words)] == rest for at in places)

    def sentences_with(self, pairs: Sequence[tuple[str, str]]) -> tuple[Integers, Integers]:
        """The sentences that have both words of a pair, by pair and then in order, and the index of each one's pair."""
        keys, count, absent = self._by_word, len(self._starts), len(self._numbers)
        first, second = (np.array([self._numbers.get(pair[n], absent) * count for pair in pairs]) for n in (0, 1))
        starts = keys.searchsorted(first)
        places, pair = ranges(starts, keys.searchsorted(first + count) - starts)
        sentences = keys[places] - first[pair]
        wanted = second[pair] + sentences
        has_both = keys.take(keys.searchsorted(wanted), mode="clip") == wanted
        return sentences[has_both], pair[has_both]

    @cached_property
    def _by_word(self) -> Integers:
        """One number for each word and sentence that has it, in that order. The title counts as the first sentence."""
        sentence = np.bincount(np.array(self._starts[1:-1], np.intp), minlength=len(self._text) + 1)[:-1].cumsum()
        keys = np.sort(self._text * len(self._starts) + sentence)
        return keys[np.diff(keys, prepend=-1) > 0]

    def likeliest(self, key: str, name: str = "", sentence: int | None = None) -> tuple[str | None, float]:
        """The sense of a key of the cue table, and its probability. `name` is the phrase that it stands in."""
        own = set(name_key(name).split())
        # The sentence and the one before it.
        starts = self._starts
        beside = () if sentence is None else self.words[starts[max(sentence - 1, 0)] : starts[sentence + 1]]
        senses = cue_table()[key]
        if key not in self._in_paper:
            # The commonest cues decide, so a sense gains nothing from a longer list.
            counts = (sorted([self._uses[self._numbers.get(cue, -1)] for cue in cues])[-3:] for _, cues in senses)
            self._in_paper[key] = [sum(map(math.log1p, top)) / 2 for top in counts]
        odds = []
        for rank, ((qid, cues), in_paper) in enumerate(zip(senses, self._in_paper[key], strict=True)):
            local = _IN_NAME * bool(cues & own) + _NEARBY * (not cues.isdisjoint(beside))
            odds.append((math.exp(in_paper + local + _FIRST_LISTED * (rank == 0)), qid))
        best, qid = max(odds, key=lambda pair: pair[0])
        return qid, best / sum(weight for weight, _ in odds)
