"""A bounded cache for a function of one word or symbol.

A hit in `lru_cache` rewrites its neighbours in the order of use, which in a large cache costs more than the look-up.
"""

from collections.abc import Callable, Hashable
from typing import TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class _Memo(dict[K, V]):
    __slots__ = ("_function", "_size")

    def __init__(self, function: Callable[[K], V], size: int) -> None:
        self._function, self._size = function, size

    def __missing__(self, key: K) -> V:
        if len(self) >= self._size:
            self.clear()
        value = self[key] = self._function(key)
        return value


def memoized(size: int) -> Callable[[Callable[[K], V]], Callable[[K], V]]:
    """Keeps up to `size` results, and then starts afresh."""
    return lambda function: _Memo(function, size).__getitem__
