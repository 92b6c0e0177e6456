"""A trained classifier. However it was trained, it is one linear map, so its explanations are exact."""

import io
import os
import zipfile
import zlib
from collections.abc import Mapping
from itertools import compress, repeat
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from mathkb.classify.features import Features
from mathkb.classify.settings import Settings
from mathkb.errors import InputError
from mathkb.model import Article
from mathkb.support.files import replacing

Floats = NDArray[np.floating[Any]]

_FORMAT = 1
_LARGEST_MODEL = 2 << 30  # bytes, unpacked
_LABELS_SHOWN = 5
_REMEDY = "give a file that `mathkb classify train` wrote"


class Label(Struct, frozen=True):
    label: str
    score: float


class Header(Struct, frozen=True):
    settings: Settings
    classes: list[str]
    examples: list[int]  # for each class, the training papers that had it as their primary one
    features: list[str]
    format: int = _FORMAT


class Model:
    """Log-odds are `bias + x @ weights`, where `x` is `(1 + log count) * scale`, brought to length 1."""

    def __init__(self, header: Header, scale: Floats, weights: Floats, bias: Floats) -> None:
        self.header = header
        self.settings = header.settings
        self.classes = header.classes
        self.columns = dict(zip(header.features, range(len(header.features)), strict=True))
        self.scale = scale.astype(np.float32, copy=False)
        self.weights = weights.astype(np.float16, copy=False)
        self.bias = bias.astype(np.float32, copy=False)

    def predict(self, article: Article, top: int | None = None) -> list[Label]:
        """The likeliest classes, best first: five, or if multi-label the best and any more likely than not.

        There are none if the article has nothing that the model knows.
        """
        scores = self.scores(self.read(article))
        if scores is None:
            return []
        if top is None:
            top = max(1, int((scores >= 0.5).sum())) if self.settings.multi_label else _LABELS_SHOWN
        return [Label(self.classes[at], round(float(scores[at]), 4)) for at in np.argsort(-scores, kind="stable")[:top]]

    def read(self, article: Article) -> Features:
        return Features(article, full=self.settings.text == "full")

    def scores(self, features: Features) -> Floats | None:
        """The probability of each class."""
        known, values, weights = self.lookup(features.counts(self.settings.features))
        return self.probabilities(values, weights) if known else None

    def lookup(self, counts: Mapping[str, int]) -> tuple[list[str], Floats, Floats]:
        """The features that the model knows, their values before the length is set, and their rows of weights."""
        rows = np.fromiter(map(self.columns.get, counts, repeat(-1)), np.intp, len(counts))
        known = rows >= 0
        rows = rows[known]
        values = (1 + np.log(np.fromiter(counts.values(), np.float32, len(counts))[known])) * self.scale[rows]
        return list(compress(counts, known.tolist())), values, self.weights.take(rows, axis=0).astype(np.float32)

    def probabilities(self, values: Floats, weights: Floats) -> Floats:
        """For one vector of values, or for each row of several."""
        length = np.maximum(np.linalg.norm(values, axis=-1, keepdims=True), 1e-9)
        return squash(values / length @ weights + self.bias, multi_label=self.settings.multi_label)

    def save(self, path: str | os.PathLike[str]) -> None:
        header = np.frombuffer(msgspec.json.encode(self.header), dtype=np.uint8)
        with replacing(Path(path).expanduser()) as scratch, scratch.open("wb") as file:
            np.savez(file, header=header, scale=self.scale, weights=self.weights, bias=self.bias)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        try:
            with np.lib.npyio.NpzFile(io.BytesIO(Path(path).expanduser().read_bytes()), allow_pickle=False) as arrays:
                if arrays.zip is None or sum(part.file_size for part in arrays.zip.infolist()) > _LARGEST_MODEL:
                    raise InputError(f"{path}: it unpacks to more than {_LARGEST_MODEL >> 30} GB; {_REMEDY}")
                header = msgspec.json.decode(arrays["header"].tobytes(), type=Header)
                model = cls(header, arrays["scale"], arrays["weights"], arrays["bias"])
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise InputError(f"{path}: {error.strerror}; {_REMEDY}, or `default` for the shipped model") from error
        except _DAMAGE as error:
            raise InputError(f"{path}: this is no classifier, or it is damaged; {_REMEDY}") from error
        if header.format != _FORMAT:
            raise InputError(f"{path}: another version of mathkb wrote this model; train it again")
        if not model._is_sound():
            raise InputError(f"{path}: this model is damaged; train it again")
        return model

    def _is_sound(self) -> bool:
        features, classes = len(self.header.features), len(self.classes)
        arrays = self.scale, self.weights, self.bias
        fitting = [array.shape for array in arrays] == [(features,), (features, classes), (classes,)]
        return fitting and classes > 1 and all(np.isfinite(array).all() for array in arrays)


_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, msgspec.DecodeError),
    *(ValueError, KeyError, AttributeError, EOFError, MemoryError, RuntimeError, OSError),
)


def squash(logits: Floats, *, multi_label: bool) -> Floats:
    """Log-odds → probabilities, each class's own or summing to 1."""
    if multi_label:
        return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))
