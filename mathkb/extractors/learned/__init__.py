"""The default extractor: a small model of wording, references and algebra, trained on labelled graphs.

Each equation is paired with a bounded number of others, so cost grows in step with the paper. Boosted trees score each
pair, and a second pass scores the promising ones again, knowing their rivals. Numbered equations that unnumbered steps
join get a direct edge too.
"""

from functools import cached_property

import numpy as np
from msgspec import Struct

from mathkb.errors import InputError
from mathkb.extractors.base import Extraction, Share
from mathkb.extractors.learned.context import EquationContext
from mathkb.extractors.learned.explain import explain
from mathkb.extractors.learned.first_pass import FirstPassGraph
from mathkb.extractors.learned.model import VERSION, EdgeModel
from mathkb.extractors.learned.outright import outright_premises
from mathkb.extractors.learned.sets import look_up
from mathkb.extractors.learner import Learner
from mathkb.model import Article, Derivation
from mathkb.model.cycles import drop_cycles

_OUTRIGHT = 0.55  # the least for a premise that the text names, however many rivals it has
_RULED_OUT = 0.02  # below this, a model has learnt that such wording names no premise
_DOUBTFUL = 0.1  # an edge this likely still counts towards the key equation


class EdgeProbabilities(Struct, frozen=True):
    probabilities: dict[tuple[int, int], float]  # by (premise, result), as positions
    bridged: frozenset[tuple[int, int]]  # the pairs that are joined by way of unnumbered steps


class Learned(Learner, frozen=True):
    name = model_kind = "default"

    model: str | None = None
    threshold: Share = 0.35  # F1 is highest at about half its own value, not at 0.5

    @cached_property
    def _model(self) -> EdgeModel:
        if self.model_file.arrays.get("version") != VERSION:
            raise InputError(f"{self.model_file.path}: another version of mathkb trained this model; train it again")
        return EdgeModel.from_arrays(self.model_file.arrays)

    def extract(self, article: Article) -> Extraction:
        context = EquationContext(article)
        return self.decide(context, self.edge_probabilities(context, min(self.threshold, _DOUBTFUL)))

    def edge_probabilities(self, context: EquationContext, least: float = 0) -> EdgeProbabilities:
        if not len(context.keys):
            return EdgeProbabilities({}, frozenset())
        probabilities = self._model.probabilities(context)
        is_mixed = 1 < len(context.numbered) < len(context.equations)
        bridges = FirstPassGraph(context, probabilities).bridges() if is_mixed else {}
        at, backward = np.nonzero(probabilities >= least)
        ends = np.column_stack([context.earlier, context.later])
        pairs = zip(ends[at, backward].tolist(), ends[at, 1 - backward].tolist(), strict=True)
        direct = dict(zip(pairs, probabilities[at, backward].tolist(), strict=True))
        found = {pair: p * context.discount(*pair) for pair, p in direct.items()} | bridges
        named = [pair for pair in outright_premises(context) if found.get(pair, 0) < _OUTRIGHT]
        keys = np.array([context.key(*pair) for pair in named], dtype=np.intp)
        learnt = look_up(context.keys, probabilities[:, 0], keys)
        found |= {pair: _OUTRIGHT for pair, p in zip(named, learnt, strict=True) if p > _RULED_OUT}
        return EdgeProbabilities(found, frozenset(bridges))

    def decide(self, context: EquationContext, scored: EdgeProbabilities) -> Extraction:
        """Draw the edges that pass the threshold and close no cycle."""
        drawn, doubtful = [], []
        for (premise, result), probability in scored.probabilities.items():
            if probability >= min(self.threshold, _DOUBTFUL):
                ends = context.equations[premise].anchor, context.equations[result].anchor
                if probability >= self.threshold:
                    evidence = explain(context, premise, result, bridged=(premise, result) in scored.bridged)
                    drawn.append(Derivation(*ends, round(probability, 3), evidence))
                else:
                    doubtful.append(Derivation(*ends, probability, ""))
        return Extraction.of(context.article, drop_cycles(drawn), doubtful=doubtful)
