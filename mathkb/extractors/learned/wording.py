"""Predicts the role of a display or a reference from the words around it, with linear models."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from mathkb.extractors.learned.passages import EquationPassage, ReferenceInText
from mathkb.extractors.model_file import unpack_words
from mathkb.model import REFERENCE

Matrix = NDArray[np.float32]

_STEM = 6  # letters: "substituting" and "substitution" are one word
_NAMES_AN_EQUATION = frozenset({"eq", "eqs", "eqn", "eqns", "equati", "formul", "and", "the", REFERENCE})


class WordingModel(Struct, frozen=True, dict=True):
    """Each term has one weight for each question. A bag of terms answers with log-odds."""

    packed_terms: NDArray[np.uint8]
    weights: Matrix  # the intercepts, then a row for each term

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(unpack_words(self.packed_terms), 1)}

    def scores(self, bags: Iterable[Iterable[str]]) -> Matrix:
        rows: list[int] = []
        starts = []
        for bag in bags:
            starts.append(len(rows))
            rows += 0, *filter(None, map(self._rows.get, bag))
        return np.add.reduceat(self.weights.take(np.array(rows), axis=0), starts) if starts else self.weights[:0]


def display_terms(passage: EquationPassage) -> list[str]:
    lead, before, follow = map(_stems, (passage.lead.words, passage.before.words[:12], passage.follow.words[:12]))
    opening = "new" if before else "stop" if passage.after_stop else "on"
    terms = [
        "opening " + opening,
        f"first {opening} {' '.join(lead[:1])}",
        *["start " + " ".join(lead[:length]) for length in (1, 2, 3)],
        *["end " + " ".join(lead[-length:]) for length in (1, 2, 3)],
        *map("near ".__add__, lead[-6:]),
        *lead,
        *map(" ".join, pairwise(lead)),
        *map("before ".__add__, before),
        *["then " + " ".join(follow[:length]) for length in (1, 2)],
        *map("after ".__add__, follow),
    ]
    return list(dict.fromkeys(terms))


def citing_terms(citing: ReferenceInText) -> list[str]:
    left, right = _stems(citing.left), _stems(citing.right)
    while left and left[-1] in _NAMES_AN_EQUATION:
        left.pop()
    while right and right[0] in _NAMES_AN_EQUATION:
        right.pop(0)
    terms = [
        *(f"left {' '.join(left[-length:])}" for length in (1, 2)),
        *(f"right {' '.join(right[:length])}" for length in (1, 2)),
        f"around {' '.join(left[-1:])} | {' '.join(right[:1])}",
        f"start {' '.join(left[:1])}",
        f"end {' '.join(right[-1:])}",
        *map("before ".__add__, left[-8:]),
        *map("after ".__add__, right[:8]),
        *left,
        *right,
    ]
    return list(dict.fromkeys(terms))


def _stems(words: Iterable[str]) -> list[str]:
    return [word[:_STEM] for word in words]
