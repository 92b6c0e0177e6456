"""Grouping, batching and paging."""

import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

K = TypeVar("K", bound=Hashable)
S = TypeVar("S")
T = TypeVar("T")

_LONGEST_WAIT = 5.0  # seconds, so that slow work is saved and shown as it comes


def grouped(pairs: Iterable[tuple[K, T]]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups


def batches(items: Iterable[T], size: int, weight: Callable[[T], int] = lambda _: 1) -> Iterator[list[T]]:
    """Lists that weigh `size` each, or less if the items are slow to come."""
    batch: list[T] = []
    total, began = 0, time.monotonic()
    for item in items:
        batch.append(item)
        total += weight(item)
        if total >= size or time.monotonic() - began > _LONGEST_WAIT:
            yield batch
            batch, total, began = [], 0, time.monotonic()
    if batch:
        yield batch


def growing_batches(items: Iterable[T], size: int = 2, largest: int = 32) -> Iterator[list[T]]:
    """Lists that double in size. They are small at first, since most callers want one page."""
    pending = iter(items)
    while batch := list(islice(pending, size)):
        yield batch
        size = min(2 * size, largest)


def read_ahead(read: Callable[[S], T], items: Iterable[S], threads: int = 3) -> Iterator[T]:
    """The result for each item, in order. Threads fetch the next few while the caller is busy with one."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        started = (pool.submit(read, item) for item in items)
        ahead = deque(islice(started, threads))
        while ahead:
            result = ahead.popleft().result()
            ahead.extend(islice(started, 1))
            yield result


def page(rows: Iterable[T], limit: int | None, offset: int) -> list[T]:
    return list(islice(rows, offset, None if limit is None else offset + limit))
