"""An excerpt → counts of features. A feature is a letter for its kind, then its text: `wquark`, `qQ6718`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from operator import add

from mathkb import formula, linking
from mathkb.classify.excerpts import excerpt, split_maths
from mathkb.linking.phrases import link_phrases
from mathkb.linking.vocabulary import load_vocabulary
from mathkb.model import Article, Identifier, Mention
from mathkb.support.plurals import singular

WORD, PAIR, TITLE, STEM, SYMBOL, NOTATION, NAME, CONCEPT = "wptrsmnq"
# How much each kind counts beside a word, as chosen on validation data.
EMPHASIS = {WORD: 1.0, PAIR: 0.8, TITLE: 0.6, STEM: 0.7, SYMBOL: 0.6, NOTATION: 0.6, NAME: 0.5, CONCEPT: 0.5}

# Numbers are left out: years and report numbers tell when and where a paper was written, not what it is about.
_WORD = re.compile(r"(?<![\w\\])(?:[^\W\d_][^\W_]{1,40}|\dd)\b")
_TEX_WORD = re.compile(r"\\?[A-Za-z]{2,40}")
_STEM_LETTERS = 5


class Features:
    """The features of a paper's excerpt, each kind found when first asked for.

    Links are made afresh, never taken from the store: stored links rest on the stated category, and so betray it.
    """

    def __init__(self, article: Article, full: bool = False) -> None:
        self.excerpt = excerpt(article, full=full)
        self._title, self._title_maths = split_maths(self.excerpt.title)

    def counts(self, groups: Collection[str]) -> Counter[str]:
        found: Counter[str] = Counter()
        if "words" in groups:
            found.update(word_features(self.words))
            found.update(TITLE + singular(word) for word in words_in(self._title))
        if "symbols" in groups:
            found.update(feature for latex in self.formulas() for feature in _formula_features(latex))
        if "names" in groups:
            found.update(NAME + meaning.name.lower() for meaning in self.identifiers if meaning.name)
        if "concepts" in groups:
            found.update({CONCEPT + mention.link.qid: mention.count for mention in self.mentions})
        return found

    @cached_property
    def words(self) -> list[str]:
        return words_in(" ".join([self._title, *(sentence.text for sentence in self.excerpt.sentences)]))

    @cached_property
    def mentions(self) -> tuple[Mention, ...]:
        return link_phrases(self.excerpt, load_vocabulary())

    @cached_property
    def identifiers(self) -> tuple[Identifier, ...]:
        return linking.link(self.excerpt, load_vocabulary()).identifiers if any(self.formulas()) else ()

    def formulas(self) -> Iterator[str]:
        yield from self._title_maths
        yield from (latex for sentence in self.excerpt.sentences for latex in sentence.maths)
        yield from (equation.latex for equation in self.excerpt.equations)


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def word_features(words: list[str]) -> list[str]:
    if not words:
        return []
    wholes, stems, firsts, seconds = zip(*map(_parts, words), strict=True)
    return [*wholes, *stems, *map(add, firsts, seconds[1:])]


@lru_cache(maxsize=1 << 16)
def _parts(word: str) -> tuple[str, str, str, str]:
    """A word's own two features, and what it gives to a pair as its first and as its second word."""
    base = singular(word)
    return WORD + base, STEM + base[:_STEM_LETTERS], f"{PAIR}{base} ", base


@lru_cache(maxsize=1 << 14)
def _formula_features(latex: str) -> tuple[str, ...]:
    symbols = formula.parse(latex).symbols
    notation = dict.fromkeys(word for word in _TEX_WORD.findall(latex) if word not in symbols)
    return (*(SYMBOL + symbol for symbol in symbols), *(NOTATION + word for word in notation))
