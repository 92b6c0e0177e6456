"""Counts that are stored by kind and key, and can be read from the largest down."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Struct

from mathkb.cypher import internal
from mathkb.model.graph import Node
from mathkb.store.transaction import Reader, Transaction

Kind = Literal["categories", "term", "formula", "absent", "citing"]

_LABEL = "MathKBTally"
_LARGEST = 10**9 - 1
# The embedded server's scans step over every value that an index has held, so a large count seldom changes its rank.
_BITS_IN_A_RANK = 4


class Tally(Struct, frozen=True, gc=False):
    count: int
    details: bytes | None = None


def read(reader: Reader, kind: Kind, keys: Iterable[str]) -> dict[str, Tally]:
    rows = reader.each(internal("tallies"), [f"{kind} {key}" for key in sorted(set(keys))])
    return {_key(row["id"]): Tally(row["count"], row["details"]) for row in rows}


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


def ranked(reader: Reader, kind: Kind, first: int) -> Iterator[tuple[str, int]]:
    """Each key with its count, the largest first and then by key. About `first` are read before any is given."""
    after, limit = f"{kind} ", max(1, min(first, 10_000))
    while rows := reader.rows("ranked", after=after, before=f"{kind}!", limit=limit):
        is_last = len(rows) < limit
        if not is_last and (count := rows[-1]["count"]).bit_length() > _BITS_IN_A_RANK:
            end = _level(kind, count).rstrip() + "!"
            rows += reader.rows("ranked", after=rows[-1]["rank"], before=end, limit=_LARGEST)
        yield from sorted(((_key(row["id"]), row["count"]) for row in rows), key=lambda pair: (-pair[1], pair[0]))
        if is_last:
            return
        after, limit = rows[-1]["rank"], min(4 * limit, 10_000)


def _level(kind: Kind, count: int) -> str:
    dropped = max(0, count.bit_length() - _BITS_IN_A_RANK)
    return f"{kind} {_LARGEST - (count >> dropped << dropped):09} "


def _key(id: str) -> str:
    return id.partition(" ")[2]
