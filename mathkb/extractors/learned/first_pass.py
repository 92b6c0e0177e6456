"""Describes each pair by the first pass's graph: its rival premises, paths between the two, and parallel edges."""

from functools import cached_property
from heapq import nlargest
from operator import itemgetter

import numpy as np
from msgspec import Struct

from mathkb.extractors.learned.context import EquationContext
from mathkb.extractors.learned.sets import Indexes, look_up
from mathkb.extractors.learned.wording import Matrix

PLAUSIBLE = 0.02  # a pair below this is not looked at again
_MOST_NEIGHBOURS = 8


class _Neighbours(Struct, frozen=True):
    """A column for each equation: its strongest neighbours and their probabilities, padded with zeros."""

    positions: Indexes
    strengths: Matrix

    @classmethod
    def of(cls, size: int, ends: Indexes, neighbours: Indexes, strengths: Matrix) -> "_Neighbours":
        order = np.lexsort((-strengths, ends))
        rank = np.arange(len(order)) - np.searchsorted(ends[order], ends[order])
        kept, rank = order[rank < _MOST_NEIGHBOURS], rank[rank < _MOST_NEIGHBOURS]
        found = cls(np.full((_MOST_NEIGHBOURS, size), -1), np.zeros((_MOST_NEIGHBOURS, size), dtype=np.float32))
        found.positions[rank, ends[kept]], found.strengths[rank, ends[kept]] = neighbours[kept], strengths[kept]
        return found

    def at(self, ends: Indexes) -> "_Neighbours":
        return _Neighbours(self.positions.take(ends, axis=1), self.strengths.take(ends, axis=1))

    def meeting(self, other: "_Neighbours") -> Matrix:
        """The strongest pair of edges to a neighbour that both have."""
        same = self.positions[:, None] == other.positions
        strongest: Matrix = ((same * other.strengths).max(axis=1) * self.strengths).max(axis=0)
        return strongest


class FirstPassGraph:
    def __init__(self, context: EquationContext, probabilities: Matrix) -> None:
        self.plausible = np.flatnonzero(np.maximum(*probabilities.T) > PLAUSIBLE)
        self._context, self._size = context, len(context.equations)
        self._earlier, self._later = context.earlier[self.plausible], context.later[self.plausible]
        self._forward, self._backward = probabilities[self.plausible].T
        premises, results = np.concatenate([self._earlier, self._later]), np.concatenate([self._later, self._earlier])
        strengths = np.concatenate([self._forward, self._backward])
        order = np.argsort(premises * self._size + results)
        self._keys, self._strengths = (premises * self._size + results)[order], strengths[order]
        drawn = strengths > PLAUSIBLE
        self._premises = _Neighbours.of(self._size, results[drawn], premises[drawn], strengths[drawn])
        self._results = _Neighbours.of(self._size, premises[drawn], results[drawn], strengths[drawn])

    def features(self, chosen: Indexes | slice = slice(None)) -> Matrix:
        """One row for each plausible pair, or for those `chosen` of them."""
        earlier, later = self._earlier[chosen], self._later[chosen]
        rivals = self._rivals(earlier, later, self._forward[chosen], self._backward[chosen])
        density = np.full(len(earlier), self._strengths.sum() / self._size)
        return np.array([*rivals, *self._surroundings(earlier, later), density], dtype=np.float32).T

    def bridges(self) -> dict[tuple[int, int], float]:
        """The pairs of numbered equations that unnumbered steps join more surely than an edge of their own."""
        equations = self._context.equations
        found = [
            (origin, result, strength)
            for result in self._context.numbered
            for origin, strength in self._indirect[result].items()
            if equations[origin].number is not None and origin != result
        ]
        origins, results = np.array([pair[:2] for pair in found], dtype=np.intp).reshape(-1, 2).T
        direct = self._edge(origins, results).tolist()
        return {
            (origin, result): strength
            for (origin, result, strength), own in zip(found, direct, strict=True)
            if strength > (own or PLAUSIBLE)
        }

    def _edge(self, premises: Indexes, results: Indexes) -> np.ndarray:
        inside = (results >= 0) & (results < self._size)
        return look_up(self._keys, self._strengths, np.where(inside, premises * self._size + results, -1))

    def _rivals(self, earlier: Indexes, later: Indexes, forward: Matrix, backward: Matrix) -> list[np.ndarray]:
        """The other edges of the two equations."""
        runs = self._context.runs
        premises, results = self._premises.at(later), self._results.at(earlier)
        onward, back = self._results.at(later), self._premises.at(earlier)
        into = premises.strengths * ((premises.positions < later) & (premises.positions != earlier))
        out_of = results.strengths * ((results.positions > earlier) & (results.positions != later))
        totals = [
            out_of * (results.positions < later),
            into * (premises.positions > earlier),
            into * (runs[premises.positions] == runs[earlier]),
            into * (runs[premises.positions] == runs[later]),
            out_of * (runs[results.positions] == runs[later]),
            onward.strengths * ((onward.positions < later) & (onward.positions != earlier)),
            onward.strengths * (onward.positions > later),
            results.strengths * (results.positions < earlier),
            premises.strengths * (premises.positions > later),
            back.strengths * (back.positions < earlier),
            back.strengths * ((back.positions > earlier) & (back.positions != later)),
        ]
        best_into, best_out_of = into.max(axis=0), out_of.max(axis=0)
        return [
            forward,
            backward,
            into.sum(axis=0),
            best_into,
            forward - best_into,
            (into > forward).sum(axis=0),
            out_of.sum(axis=0),
            best_out_of,
            forward - best_out_of,
            *np.sum(totals, axis=1),
        ]

    def _surroundings(self, earlier: Indexes, later: Indexes) -> list[np.ndarray]:
        """Paths between the two, relatives in common, and the edges between their neighbours."""
        premises, results = self._premises, self._results
        pairs = list(zip(earlier.tolist(), later.tolist(), strict=True))
        ones = np.array([earlier, earlier, earlier - 1, earlier + 1])
        others = np.array([later - 1, later + 1, later, later])
        return [
            results.at(earlier).meeting(premises.at(later)),
            results.at(later).meeting(premises.at(earlier)),
            premises.at(earlier).meeting(premises.at(later)),
            results.at(earlier).meeting(results.at(later)),
            np.array([self._indirect[other].get(one, 0) for one, other in pairs]),
            np.array([self._indirect[one].get(other, 0) for one, other in pairs]),
            *self._edge(ones, others),
            *self._edge(others, ones),
        ]

    @cached_property
    def _indirect(self) -> list[dict[int, float]]:
        """For each equation, how strongly others lead to it by way of unnumbered steps alone."""
        indirect: list[dict[int, float]] = [{} for _ in range(self._size)]
        is_step = [equation.number is None for equation in self._context.equations]
        if not any(is_step):
            return indirect
        columns = zip(self._premises.positions.T.tolist(), self._premises.strengths.T.tolist(), strict=True)
        premises = [[edge for edge in zip(*column, strict=True) if edge[1]] for column in columns]
        for result, edges in enumerate(premises):
            found: dict[int, float] = {}
            for step, last in edges:
                if is_step[step]:
                    for origin, first in (*premises[step], *indirect[step].items()):
                        if first * last > found.get(origin, 0):
                            found[origin] = first * last
            if len(found) > _MOST_NEIGHBOURS:
                found = dict(nlargest(_MOST_NEIGHBOURS, found.items(), key=itemgetter(1)))
            indirect[result] = found
        return indirect
