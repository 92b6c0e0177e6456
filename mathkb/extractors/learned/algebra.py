"""The features that say whether one equation of a pair gives what the other uses."""

from operator import attrgetter, contains

import numpy as np
from numpy.typing import NDArray

from mathkb.extractors.learned.context import DEFINED, HELD, LEFT, NAMED, RIGHT, SUBJECT, EquationContext
from mathkb.extractors.learned.sets import Indexes, Sets
from mathkb.extractors.learned.wording import Matrix

FAR = 30  # distances are cut off here, and an absent thing is this far away


class _Meeting:
    """Each item of each pair's earlier equation, with its flags there (`one`) and in the later equation (`other`)."""

    def __init__(self, sets: Sets, earlier: Indexes, later: Indexes) -> None:
        self.pairs = len(earlier)
        self.rows, self.entries = sets.entries_of(earlier)
        self.one, self.other = sets.flags[self.entries], sets.flags_in(later[self.rows], self.entries)

    def where(self, in_one: int, in_other: int) -> NDArray[np.bool_]:
        return (self.one & in_one > 0) & (self.other & in_other > 0)

    def total(self, chosen: NDArray[np.bool_]) -> Indexes:
        return np.bincount(self.rows[chosen], minlength=self.pairs)

    def count(self, in_one: int, in_other: int) -> Indexes:
        return self.total(self.where(in_one, in_other))

    def least(self, values: np.ndarray, chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
        least = np.full(self.pairs, np.inf)
        np.minimum.at(least, self.rows[chosen], values[chosen])
        return np.where(least < np.inf, least, FAR)


def first_holders(symbols: Sets) -> Indexes:
    """For each symbol, the first equation that holds it."""
    first = np.full(len(symbols.holders), symbols.size)
    held = symbols.flags & HELD > 0
    np.minimum.at(first, symbols.items[held], symbols.owners[held])
    return first


def algebra_features(context: EquationContext) -> Matrix:
    earlier, later, sets = context.earlier, context.later, context.symbols
    symbols, letters = _Meeting(sets, earlier, later), _Meeting(context.letters, earlier, later)
    held, left, right, named = (sets.count(sets.flags & flag > 0) for flag in (HELD, LEFT, RIGHT, NAMED))
    shared, both_right = symbols.where(HELD, HELD), symbols.count(RIGHT, RIGHT)
    items, in_both = sets.items[symbols.entries], symbols.total(shared)
    holders, introduced = sets.holders[items], shared & (first_holders(sets)[items] == earlier[symbols.rows])
    in_previous = sets.flags_in(later[symbols.rows] - 1, symbols.entries)
    sources = context.symbol_sources.of(later, earlier)
    columns = [
        symbols.count(SUBJECT, RIGHT),
        symbols.count(RIGHT, SUBJECT),
        symbols.count(SUBJECT, SUBJECT),
        symbols.count(DEFINED, RIGHT),
        symbols.count(HELD, DEFINED),
        symbols.least(holders, shared),
        symbols.least(holders, symbols.where(SUBJECT, HELD)),
        symbols.least(holders, symbols.where(HELD, SUBJECT)),
        symbols.total(introduced),
        symbols.total(introduced & (symbols.other & SUBJECT > 0)),
        held[earlier] - in_both,
        held[later] - in_both,
        sets.count(sets.flags & (HELD | NAMED) == HELD)[later] - symbols.total(shared & (symbols.other & NAMED == 0)),
        _length_ratio(context),
        letters.count(SUBJECT, HELD) > 0,
        letters.count(HELD, SUBJECT) > 0,
        letters.count(SUBJECT, SUBJECT) > 0,
        *_shared_sides(context),
        _share(symbols.count(LEFT, HELD), left[earlier]),
        _share(symbols.count(HELD, LEFT), left[later]),
        _share(symbols.count(RIGHT, HELD), right[earlier]),
        _share(both_right, right[earlier] + right[later] - both_right),
        # It was substituted away.
        symbols.total((symbols.one & SUBJECT > 0) & (in_previous & RIGHT > 0) & (symbols.other & HELD == 0)) > 0,
        symbols.count(SUBJECT, NAMED) > 0,
        _share(symbols.count(HELD, NAMED), named[later]),
        context.definers.of(later, earlier),
        sources,
        _share(sources, held[later]),
        _share(context.phrase_sources.of(later, earlier), context.phrases.count(context.phrases.flags > 0)[later]),
        *_proof_steps(context),
    ]
    return np.array(columns, dtype=np.float32).T


def _share(part: np.ndarray, whole: np.ndarray) -> NDArray[np.float64]:
    share: NDArray[np.float64] = part / np.maximum(whole, 1)
    return share


def _length_ratio(context: EquationContext) -> np.ndarray:
    lengths = np.array([len(part.text) for part in context.parts])
    return _share(lengths[context.later], lengths[context.earlier])


def _shared_sides(context: EquationContext) -> list[np.ndarray]:
    """Whether the left sides are the same, and the length of each side that recurs in the other equation."""
    texts, lefts, rights = (
        np.array(list(map(attrgetter(side), context.parts)), object) for side in ("text", "left", "right")
    )
    earlier, later = context.earlier, context.later
    columns = [(lefts[earlier] == lefts[later]) & (lefts != "")[earlier]]
    for sides in lefts, rights:
        lengths = np.array(list(map(len, sides)))
        for one, other in (earlier, later), (later, earlier):
            recurs = np.fromiter(map(contains, texts[other].tolist(), sides[one].tolist()), bool, len(one))
            columns.append(lengths[one] * recurs)
    return columns


def _proof_steps(context: EquationContext) -> list[np.ndarray]:
    """Whether the later equation is in the proof of the earlier, and whether it is the last of a proof."""
    claims, earlier, later = context.claims, context.earlier, context.later
    starts, stops = np.array([(claim.start, claim.stop) for claim in claims]).T
    is_last = np.array([bool(claim) and claims[at + 1 : at + 2] != [claim] for at, claim in enumerate(claims)])
    return [(starts[later] <= earlier) & (earlier < stops[later]), is_last[later]]
