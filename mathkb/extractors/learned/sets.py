"""Sets of symbols, tokens or words, one for each equation, held as arrays so that many pairs are compared at once."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from functools import cached_property
from itertools import chain, count
from typing import Self

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.intp]
Flags = NDArray[np.uint8]

_NEARBY = 20  # rarity is measured as if the article had no more equations than this
_PAIRS_AT_ONCE = 8192  # bounds the memory that a book takes
_OWNERS_AT_ONCE = 128  # bounds the look-up table, which would otherwise grow with the square of the paper


def numbered(groups: Sequence[Collection[Hashable]]) -> tuple[Indexes, Indexes]:
    """For each item of each group: the group's index, and a number that equal items share."""
    numbers: defaultdict[Hashable, int] = defaultdict(count().__next__)
    sizes = list(map(len, groups))
    items = np.fromiter(map(numbers.__getitem__, chain.from_iterable(groups)), np.intp, sum(sizes))
    return np.repeat(np.arange(len(groups)), sizes), items


class PairCounts:
    """How often each (later, earlier) pair of equations occurs in two lists."""

    def __init__(self, later: Indexes, earlier: Indexes, equations: int) -> None:
        self._equations = equations
        self._keys, self._counts = np.unique(later * equations + earlier, return_counts=True)
        self.totals = np.bincount(later, minlength=equations)

    def of(self, later: Indexes, earlier: Indexes) -> Indexes:
        return look_up(self._keys, self._counts, later * self._equations + earlier)

    def strongest(self, most: int) -> Indexes:
        """For each later equation its commonest pairs, as `later * equations + earlier`."""
        later = self._keys // self._equations
        order = np.lexsort((self._counts, later))
        from_end = np.searchsorted(later, later, side="right") - np.arange(len(later))
        return self._keys[order[from_end <= most]]


class Sets:
    """An entry for each item that an owner holds. Its flags say in which of the owner's sets the item is."""

    def __init__(self, size: int, owners: Indexes, items: Indexes, flags: Flags | None = None) -> None:
        self.size = size
        self._width = int(items.max(initial=0)) + 1
        keys = owners * self._width + items
        if flags is None:
            keys = np.sort(keys)
            self._keys = keys[np.diff(keys, prepend=-1) > 0]
            self.flags = np.ones(len(self._keys), dtype=np.uint8)
        else:
            self._keys, entries = np.unique(keys, return_inverse=True)
            self.flags = np.bincount(entries, flags).astype(np.uint8)
        self.owners, self.items = np.divmod(self._keys, self._width)
        self.holders = np.bincount(self.items, self.flags & 1, self._width)

    @classmethod
    def of(cls, *kinds: Sequence[Collection[Hashable]]) -> Self:
        """The k-th list of sets has the flag 2**k. Overlap and rarity are those of the first."""
        size = len(kinds[0])
        groups, items = numbered(list(chain.from_iterable(kinds)))
        kind, owners = np.divmod(groups, max(size, 1))
        return cls(size, owners, items, (1 << kind).astype(np.uint8) if len(kinds) > 1 else None)

    def count(self, chosen: NDArray[np.bool_]) -> Indexes:
        """How many of the chosen entries each owner has."""
        return np.bincount(self.owners[chosen], minlength=self.size)

    def entries_of(self, owners: Indexes, among: Indexes | None = None) -> tuple[Indexes, Indexes]:
        """Each entry of each of these owners, as (index into `owners`, entry)."""
        sizes = np.bincount(self.owners if among is None else self.owners[among], minlength=self.size)
        lengths = sizes[owners]
        rows = np.repeat(np.arange(len(owners)), lengths)
        entries = np.arange(len(rows)) + np.repeat(np.cumsum(sizes)[owners] - np.cumsum(lengths), lengths)
        return rows, entries if among is None else among[entries]

    def flags_in(self, owners: Indexes, entries: Indexes) -> Flags:
        """The flags that other owners, in ascending order, have for these entries' items."""
        wanted = owners * self._width + self.items[entries]
        found = np.zeros(len(wanted), dtype=np.uint8)
        for first in range(0, self.size, _OWNERS_AT_ONCE):
            bounds = first, first + _OWNERS_AT_ONCE
            asked, held = slice(*np.searchsorted(owners, bounds)), slice(*np.searchsorted(self.owners, bounds))
            if asked.start < asked.stop:
                table = np.zeros(min(_OWNERS_AT_ONCE, self.size) * self._width, dtype=np.uint8)
                table[self._keys[held] - first * self._width] = self.flags[held]
                found[asked] = table[wanted[asked] - first * self._width]
        return found

    def overlap(self, ones: Indexes, others: Indexes) -> NDArray[np.float64]:
        """The weight that each pair shares: as it is, and as a share of the one, of the other and of both.

        An item that few owners hold weighs more. `others` must be in ascending order.
        """
        weights, totals, common = self._weights
        shared = np.zeros(len(ones))
        for first in range(0, len(ones), _PAIRS_AT_ONCE):
            part = slice(first, first + _PAIRS_AT_ONCE)
            rows, entries = self.entries_of(ones[part], common)
            is_shared = self.flags_in(others[part][rows], entries) & 1
            shared[part] = np.bincount(rows, weights[entries] * is_shared, len(ones[part]))
        one, other = totals[ones], totals[others]
        return np.column_stack(
            [shared / 100, shared / one, shared / other, shared / np.maximum(one + other - shared, 1)]
        )

    def last_holders(self, sought: int = 1, offered: int = 1) -> PairCounts:
        """For each item that an owner has under the flags `sought`, the last owner before it to have it `offered`."""
        order = np.argsort(self.items * self.size + self.owners)
        items, owners, flags = self.items[order], self.owners[order], self.flags[order]
        latest = np.maximum.accumulate(np.where(flags & offered, items * self.size + owners, -1))[:-1]
        before = latest - items[1:] * self.size
        found = (before >= 0) & (flags[1:] & sought > 0)
        return PairCounts(owners[1:][found], before[found], self.size)

    @cached_property
    def _weights(self) -> tuple[NDArray[np.float64], NDArray[np.float64], Indexes]:
        """Each entry's weight, each owner's total, and the entries whose item another owner holds too."""
        rarity = np.round(100 * np.log(1 + min(self.size, _NEARBY) / np.maximum(self.holders, 1)))
        weights = rarity[self.items] * (self.flags & 1)
        totals = np.maximum(np.bincount(self.owners, weights, self.size), 1)
        return weights, totals, np.flatnonzero(self.holders[self.items] > 1)


def look_up(keys: Indexes, values: np.ndarray, wanted: Indexes) -> np.ndarray:
    """The value of each wanted key, or 0 where the sorted `keys` lack it."""
    if not len(keys):
        return np.zeros(wanted.shape, dtype=values.dtype)
    at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[at] == wanted, values[at], 0)
