"""Lists as numpy arrays. A paper repeats its words and symbols, so work is done once for each and then spread."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]
Column = NDArray[Any]  # a feature's value for each row
T = TypeVar("T", bound=Hashable)


def numbered(items: Iterable[T]) -> tuple[list[T], Integers]:
    """The distinct items in order, and for each item its index among them."""
    numbers: dict[T, int] = defaultdict(count().__next__)
    indexes = np.fromiter(map(numbers.__getitem__, items), np.intp)
    return list(numbers), indexes


def picked(items: Sequence[T], indexes: Integers) -> list[T]:
    """`items[index]` for each index."""
    found: list[T] = np.fromiter(items, object, len(items))[indexes].tolist()
    return found


def flag_columns(rows: Sequence[bytes]) -> Column:
    """Rows of flags, a byte each, as one column a flag."""
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1).T


def starts_of(sizes: Integers) -> Integers:
    """Where each of some runs starts, if they follow one another."""
    return np.asarray(sizes.cumsum() - sizes)


def ranges(starts: Integers, sizes: Integers) -> tuple[Integers, Integers]:
    """The numbers of some ranges, one range after another, and for each number the index of its range."""
    owner = np.arange(len(sizes)).repeat(sizes)
    return np.arange(len(owner)) + (starts - starts_of(sizes))[owner], owner
