"""What is learned: the classes of words, and the weights that rank a symbol's candidate names."""

import math
from functools import cache, cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from mathkb.linking.identifiers.candidates import Candidate
from mathkb.linking.identifiers.words import Tagger

MODEL_PATH = Path(__file__).parent.parent / "data" / "identifiers.json"


class IdentifierModel(Struct, frozen=True, dict=True):
    words: dict[str, str] = {}  # word class → its words, between spaces; only those that a suffix would misjudge
    heads: dict[str, int] = {}  # noun → how readily papers define a symbol as one, from -2 to 3
    weights: dict[str, float] = {}  # of a logistic regression, by feature

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self.words)

    def features(self, candidate: Candidate) -> list[str]:
        readiness = f"readiness {self.heads.get(candidate.name.head, 0)}"
        return [*candidate.features, f"{candidate.pattern} {readiness}", f"{readiness} {candidate.article}"]

    def probability(self, candidate: Candidate) -> float:
        return 1 / (1 + math.exp(-sum(filter(None, map(self.weights.get, self.features(candidate))))))


@cache
def shipped_model() -> IdentifierModel:
    return msgspec.json.decode(MODEL_PATH.read_bytes(), type=IdentifierModel)
