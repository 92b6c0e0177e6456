"""Ranks an article's equations by how likely each is its key equation."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from graphlib import TopologicalSorter
from math import log1p, prod

from mathkb.model import Article, Derivation, Equation
from mathkb.model.cycles import drop_cycles

Weights = dict[str, float]

_IF_LAST = 0.25
_IF_CITED = 0.2
_IF_IN_APPENDIX = -0.5


def rank_equations(
    equations: Sequence[Equation], derivations: Iterable[Derivation], cited: Mapping[str, float] | None = None
) -> tuple[str, ...]:
    """Anchors, the likeliest key equation first. Give a gold edge the score 1; the graph may hold cycles.

    Numbered equations come before the others. `cited` is how often the text refers to each.
    """
    edges = drop_cycles(derivations)
    numbered = [equation for equation in equations if equation.number is not None]
    others = [equation for equation in equations if equation.number is None]
    return (*_ranked(numbered, edges, cited or {}), *_ranked(others, edges, cited or {}))


def times_cited(article: Article) -> Mapping[str, float]:
    """A reference to a range of equations is shared out among them."""
    counts: defaultdict[str, float] = defaultdict(float)
    for sentence in article.sentences:
        for reference in sentence.references:
            for anchor in reference.anchors:
                counts[anchor] += 1 / len(reference.anchors)
    return counts


def _ranked(equations: list[Equation], edges: list[Derivation], cited: Mapping[str, float]) -> list[str]:
    graph = _Graph([equation.anchor for equation in equations], edges)
    from_starts, from_all = graph.flow(graph.starting_points()), graph.flow(dict.fromkeys(graph.order, 1.0))
    # One wrong edge makes or unmakes a starting point, so those count only as far as the edges are sure.
    sureness = (sum(min(edge.score, 1) for edge in edges) / max(len(edges), 1)) ** 2
    scores = {
        equation.anchor: sureness * from_starts[equation.anchor]
        + from_all[equation.anchor]
        + _IF_LAST * index / len(equations)
        + _IF_CITED * log1p(cited.get(equation.anchor, 0))
        + _IF_IN_APPENDIX * (equation.number or "")[:1].isalpha()
        for index, equation in enumerate(equations)
    }
    return sorted(scores, key=lambda anchor: -scores[anchor])


class _Graph:
    """An acyclic graph whose edges are there with some probability."""

    def __init__(self, anchors: list[str], edges: list[Derivation]) -> None:
        self._premises: dict[str, Weights] = {anchor: {} for anchor in anchors}
        self._results: dict[str, Weights] = {anchor: {} for anchor in anchors}
        for edge in edges:
            if edge.premise in self._results and edge.result in self._results and edge.score > 0:
                strength = min(edge.score, 1.0)
                self._results[edge.premise][edge.result] = self._premises[edge.result][edge.premise] = strength
        self.order = list(TopologicalSorter(self._premises).static_order())
        self._reach = {anchor: 1 + sum(results.values()) for anchor, results in self._results.items()}

    def starting_points(self) -> Weights:
        """Equations that have results and no premise, as in the rule of Prasad, Kim and Kani."""
        return {
            anchor: _none_of(self._premises[anchor]) * (1 - _none_of(self._results[anchor])) * self._reach[anchor]
            for anchor in self.order
        }

    def flow(self, weights: Weights) -> Weights:
        """Weight flows on to each equation's results, most to those that lead on. The highest total is scaled to 1."""
        totals = dict(weights)
        for anchor in self.order:
            pulls = {result: strength * self._reach[result] for result, strength in self._results[anchor].items()}
            passed_on = totals[anchor] * (1 - _none_of(self._results[anchor])) / (sum(pulls.values()) or 1)
            for result, pull in pulls.items():
                totals[result] += passed_on * pull
        highest = max(totals.values(), default=0) or 1
        return {anchor: total / highest for anchor, total in totals.items()}


def _none_of(probabilities: Weights) -> float:
    return prod(1 - probability for probability in probabilities.values())
