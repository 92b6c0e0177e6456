"""Counts that are stored by kind and key, and can be read from the largest down."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Struct

from mathkb.cypher import internal
from mathkb.model.graph import Node
from mathkb.store.transaction import Reader, Transaction

Kind = Literal["categories", "term", "formula", "absent", "citing"]

_LABEL = "MathKBTally"
_MOST_PER_READ = 10_000
_LARGEST = 10**9 - 1
# The embedded server's scans step over every value that an index has held, so a large count seldom changes its rank.
_BITS_IN_A_RANK = 4


class Tally(Struct, frozen=True, gc=False):
    count: int
    details: bytes | None = None


def read(reader: Reader, kind: Kind, keys: Iterable[str]) -> dict[str, Tally]:
    rows = reader.each(internal("tallies"), [f"{kind} {key}" for key in sorted(set(keys))])
    return {_key(id): Tally(count, details) for row in rows for id, count, details in row["tallies"]}


def write(transaction: Transaction, kind: Kind, stored: Mapping[str, Tally], wanted: Mapping[str, Tally]) -> None:
    """Makes the stored tallies into the wanted ones."""

    def node(key: str, tally: Tally) -> Node:
        id, rank = f"{kind} {key}", _level(kind, tally.count) + key
        return Node(_LABEL, id, {"id": id, "count": tally.count, "details": tally.details, "rank": rank})

    def changes(old: Node, new: Node) -> Node:
        return Node(_LABEL, old.key, {name: now for name, now in new.properties.items() if now != old.properties[name]})

    transaction.delete(node(key, tally) for key, tally in stored.items() if key not in wanted)
    transaction.update(changes(node(key, stored[key]), node(key, now)) for key, now in wanted.items() if key in stored)
    transaction.create(node(key, tally) for key, tally in wanted.items() if key not in stored)


def ranked(reader: Reader, kind: Kind, first: int | None) -> Iterator[tuple[str, int]]:
    """Each key with its count, the largest first and then by key. About `first` are read before any is given."""
    after, limit = f"{kind} ", min(first or _MOST_PER_READ, _MOST_PER_READ)
    while rows := _between(reader, after, f"{kind}!", limit):
        is_last, (rank, count) = len(rows) < limit, rows[-1]
        if not is_last and count.bit_length() > _BITS_IN_A_RANK:
            rows += _between(reader, rank, _level(kind, count).rstrip() + "!", _LARGEST)
        yield from sorted(((_key(_key(rank)), count) for rank, count in rows), key=lambda pair: (-pair[1], pair[0]))
        if is_last:
            return
        after, limit = rows[-1][0], min(4 * limit, _MOST_PER_READ)


def _between(reader: Reader, after: str, before: str, limit: int) -> list[tuple[str, int]]:
    return sorted(map(tuple, reader.column("ranked", after=after, before=before, limit=limit)[0]))


def _level(kind: Kind, count: int) -> str:
    dropped = max(0, count.bit_length() - _BITS_IN_A_RANK)
    return f"{kind} {_LARGEST - (count >> dropped << dropped):09} "


def _key(id: str) -> str:
    return id.partition(" ")[2]
