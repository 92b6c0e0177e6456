"""Trained models on disk: named plain arrays in an `.npz` file, so that loading one runs no code."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mathkb.errors import InputError
from mathkb.support.files import replacing

Arrays = Mapping[str, NDArray[Any]]

SHIPPED = Path(__file__).parent / "data"
_REMEDY = "give a file that `mathkb train edges` wrote"


class ModelFile:
    """The model of one extractor: the user's file if a path is given, or else the shipped one."""

    def __init__(self, extractor: str, path: str | None = None) -> None:
        self.extractor = extractor
        self.path = Path(path).expanduser() if path else SHIPPED / f"{extractor}.npz"
        try:
            self._data = self.path.read_bytes()
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}; {_REMEDY}") from error
        self.checksum = hashlib.sha256(self._data).hexdigest()[:12]

    @cached_property
    def arrays(self) -> Arrays:
        try:
            arrays = dict(np.lib.npyio.NpzFile(io.BytesIO(self._data), allow_pickle=False))
            trained_for = str(arrays["extractor"])
        except (zipfile.BadZipFile, zlib.error, ValueError, KeyError) as error:
            raise InputError(f"{self.path}: this is not a model file; {_REMEDY}") from error
        if trained_for != self.extractor:
            raise InputError(f"{self.path}: this model is for the {trained_for} extractor; name that with --extractor")
        return arrays

    @property
    def articles(self) -> list[str]:
        """The ids of the articles that it was trained on."""
        return unpack_words(self.arrays["articles"])


def write_model(path: Path, extractor: str, articles: list[str], arrays: Arrays) -> None:
    contents: dict[str, Any] = {"extractor": np.array(extractor), "articles": pack_words(articles), **arrays}
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **contents)


def pack_words(words: list[str]) -> NDArray[np.uint8]:
    """Text as bytes: an array of strings would pad each to the longest."""
    return np.frombuffer("\n".join(words).encode(), dtype=np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n") if len(packed) else []
