"""The default extractor's probabilities, raised or lowered by what a language model answers."""

import hashlib
from functools import cached_property
from math import exp, log

import msgspec
from msgspec.structs import replace

from mathkb.extractors.base import Extraction, Share
from mathkb.extractors.learned import Learned
from mathkb.extractors.learned.context import EquationContext
from mathkb.extractors.learner import Learner
from mathkb.extractors.llm import LanguageModel, UnusableReplyError
from mathkb.extractors.predictions import read_predictions
from mathkb.model import Article

# A logistic regression of the public labels on the default's log-odds and GPT-5's answers.
_TRUST, _IF_DRAWN, _IF_NOT_DRAWN = 0.85, 0.65, -0.8
_LEAST, _MOST = 0.002, 0.998


class Hybrid(LanguageModel, Learner, frozen=True):
    name = "hybrid"
    model_kind = "default"
    model_option = "edge_model"

    edge_model: str | None = None
    threshold: Share = 0.35
    answers: str | None = None  # a file of stored answers, used in place of an endpoint

    @cached_property
    def _learned(self) -> Learned:
        return Learned(self.edge_model, self.threshold)

    @cached_property
    def _stored(self) -> dict[str, Extraction]:
        return read_predictions(self.answers) if self.answers else {}

    @property
    def settings(self) -> dict[str, object]:
        if self.answers:
            return self._learned.settings | {"answers": hashlib.sha256(msgspec.json.encode(self._stored)).hexdigest()}
        return {"edge_model": self.model_file.checksum, "threshold": self.threshold} | super().settings

    def extract(self, article: Article) -> Extraction:
        try:
            answer = self._answer_for(article)
        except UnusableReplyError as error:
            alone = Learned(self.edge_model).extract(article)
            return replace(alone, warnings=(f"these edges are the default extractor's alone, as {error}",))
        context = EquationContext(article)
        position = {equation.anchor: equation.position for equation in article.equations}
        drawn = {
            (position[edge.premise], position[edge.result])
            for edge in answer.derivations
            if edge.premise in position and edge.result in position and edge.premise != edge.result
        }
        scored = self._learned.edge_probabilities(context)
        probabilities = dict.fromkeys(sorted(drawn), 0.0) | scored.probabilities
        # Stored answers speak of numbered equations alone, so their silence on other pairs says nothing.
        asked = set(context.numbered if self.answers else position.values())
        for pair, probability in probabilities.items():
            if pair in drawn or asked.issuperset(pair):
                probabilities[pair] = _combined(probability, pair in drawn)
        extraction = self._learned.decide(context, replace(scored, probabilities=probabilities))
        edges = [
            replace(edge, evidence=f"{edge.evidence} (the language model agrees)")
            if (position[edge.premise], position[edge.result]) in drawn
            else edge
            for edge in extraction.derivations
        ]
        return Extraction(tuple(edges), extraction.ranking, answer.warnings)

    def _answer_for(self, article: Article) -> Extraction:
        if not self.answers:
            return super().extract(article)
        if article.id not in self._stored:
            raise UnusableReplyError(f"{self.answers} holds no answer for this article")
        return self._stored[article.id]


def _combined(probability: float, drawn: bool) -> float:
    probability = min(max(probability, _LEAST), _MOST)
    log_odds = _TRUST * log(probability / (1 - probability)) + (_IF_DRAWN if drawn else _IF_NOT_DRAWN)
    return 1 / (1 + exp(-log_odds))
