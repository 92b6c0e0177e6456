"""Chooses among the senses of a word such as "density" by the words that a paper uses with it."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from functools import cache, cached_property
from itertools import compress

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
    """The words of one article, spelt as in the keys of names. `starts` has the first word of each sentence."""

    def __init__(self, words: list[str], starts: list[int]) -> None:
        self._words, self._starts = words, [*starts, len(words)]
        self._in_paper: dict[str, list[float]] = {}

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(self._words)

    @cached_property
    def _text(self) -> str:
        return f" {' '.join(self._words)} "

    def has(self, key: str) -> bool:
        """Whether the article has this word, or these words in a row."""
        return f" {key} " in self._text if " " in key else key in self.uses

    def sentences_with(self, wanted: set[str]) -> dict[str, set[int]]:
        """Each of some words → the sentences that have it."""
        words, starts = self._words, self._starts
        found: dict[str, set[int]] = defaultdict(set)
        for at in compress(range(len(words)), map(wanted.__contains__, words)):
            found[words[at]].add(max(bisect_right(starts, at) - 1, 0))
        return found

    def likeliest(self, key: str, name: str = "", sentence: int | None = None) -> tuple[str | None, float]:
        """The sense of a key of the cue table, and its probability. `name` is the phrase that it stands in."""
        own = set(name_key(name).split())
        # The sentence and the one before it.
        starts = self._starts
        beside = () if sentence is None else self._words[starts[max(sentence - 1, 0)] : starts[sentence + 1]]
        senses = cue_table()[key]
        if key not in self._in_paper:
            # The commonest cues decide, so a sense gains nothing from a longer list.
            counts = (sorted(self.uses[cue] for cue in cues)[-3:] for _, cues in senses)
            self._in_paper[key] = [sum(map(math.log1p, top)) / 2 for top in counts]
        odds = []
        for rank, ((qid, cues), in_paper) in enumerate(zip(senses, self._in_paper[key], strict=True)):
            local = _IN_NAME * bool(cues & own) + _NEARBY * (not cues.isdisjoint(beside))
            odds.append((math.exp(in_paper + local + _FIRST_LISTED * (rank == 0)), qid))
        best, qid = max(odds, key=lambda pair: pair[0])
        return qid, best / sum(weight for weight, _ in odds)
