"""Gives each candidate a probability: the mean of boosted trees' and a logistic regression's."""

from collections.abc import Sequence
from functools import cache
from typing import Self

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from mathkb.extractors.dependencies.candidates import PremiseCandidate
from mathkb.extractors.learned.scorers import Forest, compressed
from mathkb.extractors.learned.wording import Matrix
from mathkb.extractors.model_file import Arrays, ModelFile, pack_words, unpack_words

# A text that cites few premises for each statement leaves more of them to be understood from its terms.
_LEANING = 0.55  # the fall in an implicit pair's log odds for each such citation
_USUALLY_CITED, _MOST_CITED = 0.65, 2


class DependencyModel(Struct, frozen=True):
    features: list[str]
    commonness: dict[str, float]  # the share of papers that hold each word or sign
    forest: Forest
    weights: Matrix  # the intercept, then one for each feature

    def probabilities(self, candidates: Sequence[PremiseCandidate], statements: int) -> list[float]:
        if not candidates:
            return []
        rows = as_rows(candidates, self.features)
        linear = 1 / (1 + np.exp(-self.weights[0] - np.einsum("ij,j->i", compressed(rows), self.weights[1:])))
        mean = (linear + self.forest.probabilities(np.asfortranarray(rows))) / 2
        cited = mean[[one.joins_statements and not one.is_implicit for one in candidates]].sum() / statements
        factor = np.exp(_LEANING * (_USUALLY_CITED - min(cited, _MOST_CITED)))
        odds = np.where([one.is_implicit for one in candidates], factor, 1) * mean
        probabilities: list[float] = (odds / (odds + 1 - mean)).tolist()
        return probabilities

    def to_arrays(self) -> Arrays:
        return {
            "names": pack_words(self.features),
            "words": pack_words(list(self.commonness)),
            "commonness": np.array(list(self.commonness.values()), dtype=np.float32),
            "weights": self.weights,
            **asdict(self.forest),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        commonness = dict(zip(unpack_words(arrays["words"]), arrays["commonness"].tolist(), strict=True))
        forest = Forest(arrays["features"], arrays["thresholds"], arrays["leaves"])
        return cls(unpack_words(arrays["names"]), commonness, forest, arrays["weights"])


@cache
def shipped_model() -> DependencyModel:
    return DependencyModel.from_arrays(ModelFile("dependencies").arrays)


def as_rows(candidates: Sequence[PremiseCandidate], features: Sequence[str]) -> Matrix:
    column = {name: at for at, name in enumerate(features)}
    rows = np.zeros((len(candidates), len(features) + 1), dtype=np.float32)  # the last takes unknown features
    owners = np.repeat(np.arange(len(candidates)), [len(one.features) for one in candidates])
    columns = [column.get(name, -1) for one in candidates for name in one.features]
    rows[owners, columns] = [value for one in candidates for value in one.features.values()]
    return rows[:, :-1]
