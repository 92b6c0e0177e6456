"""How alike a result and the statements or equations of another paper are, in words and symbols."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import chain, pairwise, repeat
from math import fsum, log, sqrt

_PIECE = re.compile(r"\$\$?([^$]+)\$\$?|([^\W\d_]{4,})")
_TOKEN = re.compile(r"\\[a-zA-Z]+|[^\s{}\\,.;&~]")
_LAYOUT = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?|q?quad|(?:math|text)[a-z]*|boldsymbol|displaystyle|limits|cdot|rm)(?![a-zA-Z])"
)
_STEM = 6  # letters
_LONGEST = 3000  # characters of a text that are compared


def content_terms(text: str) -> frozenset[str]:
    """The stems of its words, and the pairs of tokens in its `$TeX$`."""
    terms: set[str] = set()
    for formula, word in _PIECE.findall(text[:_LONGEST]):
        if word:
            terms.add(word[:_STEM].casefold())
        else:
            terms.update(map(" ".join, pairwise(["", *_TOKEN.findall(_LAYOUT.sub(" ", formula))])))
    return frozenset(terms)


class ContentIndex:
    """The texts of one paper. A term counts for more the fewer of them hold it."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._terms = {anchor: content_terms(text) for anchor, text in texts.items()}
        counts = Counter(chain.from_iterable(self._terms.values()))
        self._weights = {term: log(2 + len(texts) / count) for term, count in counts.items()}
        self._unseen = log(2 + len(texts))
        self._sizes = {anchor: self._size(terms) for anchor, terms in self._terms.items()}

    def likeness(self, text: str) -> dict[str, float]:
        """For each anchor, a cosine from 0 to 1."""
        terms = content_terms(text)
        size = self._size(terms)
        return {
            anchor: round(self._size(terms & own) / (sqrt(size * self._sizes[anchor]) or 1), 3)
            for anchor, own in self._terms.items()
        }

    def _size(self, terms: frozenset[str]) -> float:
        return fsum(map(self._weights.get, terms, repeat(self._unseen)))
