"""Describes each pair by the first pass's graph: its rival premises, paths between the two, and parallel edges."""

from heapq import nlargest
from operator import itemgetter

import numpy as np

from mathkb.extractors.learned.context import EquationContext
from mathkb.extractors.learned.wording import Matrix

Strengths = dict[int, float]

PLAUSIBLE = 0.02  # a pair below this is not looked at again
_MOST_NEIGHBOURS = 8


class FirstPassGraph:
    def __init__(self, context: EquationContext, probabilities: Matrix) -> None:
        self.plausible = np.flatnonzero(probabilities.max(axis=1) > PLAUSIBLE)
        self._layout = context
        self._pairs = [context.pairs[at] for at in self.plausible]
        self._edges: dict[tuple[int, int], float] = {}
        for (earlier, later), (forward, backward) in zip(
            self._pairs, probabilities[self.plausible].tolist(), strict=True
        ):
            self._edges[earlier, later], self._edges[later, earlier] = forward, backward
        premises: list[Strengths] = [{} for _ in context.equations]
        results: list[Strengths] = [{} for _ in context.equations]
        for (premise, result), probability in self._edges.items():
            if probability > PLAUSIBLE:
                premises[result][premise] = results[premise][result] = probability
        self._premises, self._results = list(map(_strongest, premises)), list(map(_strongest, results))
        self._indirect = self._through_unnumbered()

    def features(self) -> Matrix:
        """One row for each plausible pair."""
        density = sum(self._edges.values()) / len(self._layout.equations)
        rows = [(*self._rivals(*pair), *self._surroundings(*pair), density) for pair in self._pairs]
        return np.array(rows, dtype=np.float32)

    def bridges(self) -> dict[tuple[int, int], float]:
        """The pairs of numbered equations that unnumbered steps join more surely than an edge of their own."""
        return {
            (origin, result): strength
            for result in self._layout.numbered
            for origin, strength in self._indirect[result].items()
            if self._layout.equations[origin].number is not None
            and origin != result
            and strength > self._edges.get((origin, result), PLAUSIBLE)
        }

    def _rivals(self, earlier: int, later: int) -> tuple[float, ...]:
        """The other edges of the two equations."""
        forward, runs = self._edges[earlier, later], self._layout.passages
        into = {one: p for one, p in self._premises[later].items() if one < later and one != earlier}
        out_of = {one: p for one, p in self._results[earlier].items() if one > earlier and one != later}
        best_into, best_out_of = max(into.values(), default=0), max(out_of.values(), default=0)
        return (
            forward,
            self._edges[later, earlier],
            sum(into.values()),
            best_into,
            forward - best_into,
            sum(p > forward for p in into.values()),
            sum(out_of.values()),
            best_out_of,
            forward - best_out_of,
            sum(p for one, p in out_of.items() if one < later),
            sum(p for one, p in into.items() if one > earlier),
            sum(p for one, p in into.items() if runs[one].run == runs[earlier].run),
            sum(p for one, p in into.items() if runs[one].run == runs[later].run),
            sum(p for one, p in out_of.items() if runs[one].run == runs[later].run),
            sum(p for one, p in self._results[later].items() if one < later and one != earlier),
            sum(p for one, p in self._results[later].items() if one > later),
            sum(p for one, p in self._results[earlier].items() if one < earlier),
            sum(p for one, p in self._premises[later].items() if one > later),
            sum(p for one, p in self._premises[earlier].items() if one < earlier),
            sum(p for one, p in self._premises[earlier].items() if one > earlier and one != later),
        )

    def _surroundings(self, earlier: int, later: int) -> tuple[float, ...]:
        """Paths between the two, relatives in common, and the edges between their neighbours."""
        edge, premises, results = self._edges.get, self._premises, self._results
        return (
            _meeting(results[earlier], premises[later]),
            _meeting(results[later], premises[earlier]),
            _meeting(premises[earlier], premises[later]),
            _meeting(results[earlier], results[later]),
            self._indirect[later].get(earlier, 0),
            self._indirect[earlier].get(later, 0),
            edge((earlier, later - 1), 0),
            edge((earlier, later + 1), 0),
            edge((earlier - 1, later), 0),
            edge((earlier + 1, later), 0),
            edge((later - 1, earlier), 0),
            edge((later + 1, earlier), 0),
            edge((later, earlier - 1), 0),
            edge((later, earlier + 1), 0),
        )

    def _through_unnumbered(self) -> list[Strengths]:
        """For each equation, how strongly others lead to it by way of unnumbered steps alone."""
        indirect: list[Strengths] = [{} for _ in self._premises]
        for result, premises in enumerate(self._premises):
            found: Strengths = {}
            for step, last in premises.items():
                if self._layout.equations[step].number is None:
                    for origin, first in (*self._premises[step].items(), *indirect[step].items()):
                        found[origin] = max(found.get(origin, 0), first * last)
            indirect[result] = _strongest(found)
        return indirect


def _strongest(strengths: Strengths) -> Strengths:
    if len(strengths) <= _MOST_NEIGHBOURS:
        return strengths
    return dict(nlargest(_MOST_NEIGHBOURS, strengths.items(), key=itemgetter(1)))


def _meeting(one: Strengths, other: Strengths) -> float:
    return max((one[shared] * other[shared] for shared in one.keys() & other.keys()), default=0)
