"""Turns an article's labels into training targets for the default extractor. NaN means that they do not say."""

from collections import Counter
from collections.abc import Iterable
from math import isnan, nan

import numpy as np

from mathkb.evaluation.edges.examples import LabelledArticle
from mathkb.extractors.learned.context import EquationContext
from mathkb.extractors.learned.wording import Matrix

_LEAD_IN = 2  # sentences before its lead-in, from which a reference may still speak of a display


class Targets:
    def __init__(self, example: LabelledArticle) -> None:
        position = {equation.anchor: equation.position for equation in example.article.equations}
        self._labelled = [{position.get(anchor) for anchor in graph.equations} for graph in example.graphs]
        self._silent = Counter(
            (position.get(a), position.get(b)) for graph in example.graphs for a, b in graph.unjudged
        )
        self._votes = Counter(
            (position[premise], position[result])
            for graph in example.graphs
            for premise, result in graph.edges
            if premise in position and result in position and premise != result
        )

    def edge(self, premise: int, result: int) -> float:
        """The share of the label sets that draw this edge, of those that label both its ends."""
        voters = sum(premise in labelled and result in labelled for labelled in self._labelled)
        voters -= self._silent[premise, result]
        return self._votes[premise, result] / voters if voters > 0 else nan

    def pairs(self, context: EquationContext) -> Matrix:
        return _matrix([(self.edge(one, other), self.edge(other, one)) for one, other in context.pairs], 2)

    def displays(self, context: EquationContext) -> Matrix:
        """Whether each display comes from an earlier or a later one, leads to either, or comes from the one before."""
        roles = _matrix([[self.edge(at, at)] * 5 for at in range(len(context.equations))], 5)
        for premise, result in self._votes:
            cells = [result, premise], [0, 1] if premise < result else [2, 3]
            roles[cells] = np.maximum(roles[cells], self.edge(premise, result))
        roles[:, 4] = [self.edge(passage.run - 1, at) for at, passage in enumerate(context.passages)]
        return roles

    def citings(self, context: EquationContext) -> Matrix:
        """Whether what each reference cites leads to the display after it, and to the one before."""
        rows = []
        for citing in context.citings:
            after = citing.next_display
            leads_in = (
                after < len(context.passages) and context.passages[after].lead.sentence - citing.sentence <= _LEAD_IN
            )
            rows.append((self._any(citing.cited, after) if leads_in else nan, self._any(citing.cited, after - 1)))
        return _matrix(rows, 2)

    def _any(self, premises: Iterable[int], result: int) -> float:
        shares = (self.edge(premise, result) for premise in premises if premise != result)
        return max((share for share in shares if not isnan(share)), default=nan)


def _matrix(rows: Iterable[Iterable[float]], width: int) -> Matrix:
    return np.array(rows, dtype=np.float32).reshape(-1, width)
