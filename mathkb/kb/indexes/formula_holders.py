"""For each fingerprint that several articles have, the equations that have it and say enough to have twins."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from mathkb.cypher import internal
from mathkb.kb.indexes import tallies
from mathkb.kb.indexes.tallies import Tally
from mathkb.model.entry import Traits
from mathkb.model.graph import Graph
from mathkb.model.ids import first_appeared
from mathkb.store.transaction import Reader, Transaction
from mathkb.support.batches import grouped

UNDATED = "9"  # sorts after every date


class Holder(Struct, frozen=True, order=True, array_like=True, gc=False):
    """An equation. The earliest sorts first."""

    date: str
    article: str
    position: int
    anchor: str


Alike = tuple[Traits, list[Holder]]  # the equations with the same traits, the earliest first
_Held = tuple[Traits, Holder]

_DECODER = msgspec.msgpack.Decoder(list[Alike])


def holders(reader: Reader, fingerprints: Iterable[str]) -> dict[str, list[Alike]]:
    """The commonest traits come first. A fingerprint that only one article has is left out."""
    return _decoded(tallies.read(reader, "formula", fingerprints))


def mend(transaction: Transaction, before: Sequence[Graph], after: Sequence[Graph]) -> None:
    old, new = (grouped(pair for graph in graphs for pair in _held_in(graph)) for graphs in (before, after))
    changed = sorted(key for key in old.keys() | new.keys() if set(old.get(key, ())) != set(new.get(key, ())))
    if not changed:
        return
    written = {node.key for graph in (*before, *after) for node in graph.nodes if node.label == "Article"}
    # Most fingerprints are one paper's alone, and cost only this look-up.
    elsewhere = set(transaction.column("held-elsewhere", fingerprints=changed, articles=sorted(written)))
    shared = [
        key for key in changed if key in elsewhere or any(_articles(held.get(key, ())) > 1 for held in (old, new))
    ]
    stored = tallies.read(transaction, "formula", shared)
    others = {
        key: [(traits, one) for traits, alike in groups for one in alike] for key, groups in _decoded(stored).items()
    }
    rows = transaction.each(internal("with-fingerprints"), sorted(elsewhere - stored.keys()))
    others |= grouped(_held(row["equation"], row["date"]) for row in rows)
    now = {
        key: [*(held for held in others.get(key, ()) if held[1].article not in written), *new.get(key, ())]
        for key in shared
    }
    wanted = {key: Tally(count, _encoded(held)) for key, held in now.items() if (count := _articles(held)) > 1}
    tallies.write(transaction, "formula", stored, wanted)


def _held_in(graph: Graph) -> Iterator[tuple[str, _Held]]:
    dates = {node.key: node.properties.get("date") for node in graph.nodes if node.label == "Article"}
    for said in (node.properties for node in graph.nodes if node.label == "Equation" and "_needs" in node.properties):
        yield _held(said, dates.get(said["article"]))


def _held(equation: Mapping[str, Any], date: str | None) -> tuple[str, _Held]:
    marks, offsets = (tuple(equation.get(name) or ()) for name in ("_marks", "_offsets"))
    date = first_appeared(equation["article"], date) or UNDATED
    holder = Holder(date, equation["article"], equation["position"], equation["anchor"])
    return equation["fingerprint"], (Traits(round(equation["_needs"], 2), marks, offsets), holder)


def _articles(held: Iterable[_Held]) -> int:
    return len({holder.article for _, holder in held})


def _encoded(held: Iterable[_Held]) -> bytes:
    alike = grouped(sorted(held, key=lambda pair: pair[1]))
    return msgspec.msgpack.encode(sorted(alike.items(), key=lambda group: -len(group[1])))


def _decoded(stored: Mapping[str, Tally]) -> dict[str, list[Alike]]:
    return {key: _DECODER.decode(tally.details or b"") for key, tally in stored.items()}
