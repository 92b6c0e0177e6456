"""The learned choice among a symbol's candidate names, and the counts that it rests on."""

from functools import cached_property, lru_cache
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from mathkb.errors import InputError
from mathkb.linking.arrays import Floats, Integers
from mathkb.linking.identifiers.usage import Usage
from mathkb.linking.own_model import own_model_path, own_model_version

MODEL_PATH = Path(__file__).parent.parent / "data" / "identifiers.json"


class IdentifierModel(Struct, frozen=True, dict=True):
    """A network with one hidden layer scores each candidate. A use's candidates compete, and "none" scores 0."""

    usage: Usage
    hidden: list[list[float]] = []  # a row for each feature, and last the biases
    output: list[float] = []  # a weight for each hidden unit, and last the bias
    senses: dict[str, float] = {}  # the weights by which senses.py judges an item

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats]:
        return np.array(self.hidden, np.float32), np.array(self.output, np.float32)

    def probabilities(self, features: Floats, use_of: Integers) -> Floats:
        hidden, output = self._arrays
        return shares(np.maximum(features @ hidden[:-1] + hidden[-1], 0) @ output[:-1] + output[-1], use_of)


def shares(scores: Floats, use_of: Integers) -> Floats:
    """A softmax over the rows of each use, beside one more row that scores 0."""
    odds = np.exp(np.clip(scores, -30, 30))
    return np.asarray(odds / (1 + np.bincount(use_of, odds))[use_of], np.float32)


def identifier_model() -> IdentifierModel:
    """The user's own model, or else the shipped one. It is read again only after it has changed."""
    return _read(own_model_path() if (version := own_model_version()) else MODEL_PATH, version)


@lru_cache(maxsize=1)
def _read(path: Path, _version: str) -> IdentifierModel:
    try:
        model = msgspec.json.decode(path.read_bytes(), type=IdentifierModel)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}; remove it, or write it with `mathkb train identifiers`") from error
    if path != MODEL_PATH and np.shape(model.hidden) != np.shape(_read.__wrapped__(MODEL_PATH, "").hidden):
        raise InputError(f"{path} is another version's model; remove it, or run `mathkb train identifiers` again")
    return model
