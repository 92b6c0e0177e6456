"""For each fingerprint that several articles have, the equations that have it, and which of them are twins."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from mathkb.kb.indexes import tallies
from mathkb.kb.indexes.tallies import Tally
from mathkb.model.entry import Traits
from mathkb.model.graph import Graph
from mathkb.model.ids import first_appeared
from mathkb.store.transaction import Reader, Transaction
from mathkb.support.batches import grouped

UNDATED = "9"  # sorts after every date

_CENTRES = 50  # of the notations that one fingerprint has, these many are tried as the one that most papers share


class Holder(Struct, frozen=True, order=True, array_like=True, gc=False):
    """An equation. The earliest sorts first."""

    date: str
    article: str
    position: int
    anchor: str


Alike = tuple[Traits, list[Holder]]  # the equations with the same traits, the earliest first
_Held = tuple[Traits, Holder]


class Twins(Struct, frozen=True, array_like=True, gc=False):
    """Some parts of a fingerprint's equations that are believably the same formula as the first of one of them."""

    centre: int
    parts: list[int]
    articles: int


class Holders(Struct, frozen=True, array_like=True, gc=False):
    """The equations that have one fingerprint and say enough to have twins. The commonest traits come first."""

    parts: list[Alike]
    formulas: list[Twins]  # those in several articles, the commonest first


_DECODER = msgspec.msgpack.Decoder(Holders)


def holders(reader: Reader, fingerprints: Iterable[str]) -> dict[str, Holders]:
    """A fingerprint that only one article has is left out."""
    return _decoded(tallies.read(reader, "formula", fingerprints))


def mend(transaction: Transaction, before: Sequence[Graph], after: Sequence[Graph]) -> None:
    old, new = (grouped(pair for graph in graphs for pair in _held_in(graph)) for graphs in (before, after))
    changed = sorted(key for key in old.keys() | new.keys() if set(old.get(key, ())) != set(new.get(key, ())))
    if not changed:
        return
    written = {node.key for graph in (*before, *after) for node in graph.nodes if node.label == "Article"}
    stored = tallies.read(transaction, "formula", changed)
    others = {
        key: [(traits, one) for traits, alike in own.parts for one in alike] for key, own in _decoded(stored).items()
    }
    # Without a tally, at most one other article has it.
    untallied = [key for key in changed if key not in stored]
    rows = transaction.rows("with-fingerprints", fingerprints=untallied, written=sorted(written))
    others |= grouped(_held(row["equation"], row["date"]) for row in rows)
    now = {
        key: [*(held for held in others.get(key, ()) if held[1].article not in written), *new.get(key, ())]
        for key in changed
    }
    wanted = {key: _tally(held) for key, held in now.items() if len({holder.article for _, holder in held}) > 1}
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


def _tally(held: list[_Held]) -> Tally:
    """Its count is that of the articles with its commonest formula."""
    from mathkb.linking.citations.twins import twin_score

    parts: list[Alike] = []
    centres = []
    by_traits = grouped(sorted(held, key=lambda pair: pair[1]))
    for traits, alike in sorted(by_traits.items(), key=lambda group: -len(group[1])):
        centres.append(len(parts))
        # Equal traits may be too few to make twins. Then only the first equation is a centre's own.
        parts += [(traits, alike)] if twin_score(traits, traits) else [(traits, alike[:1]), (traits, alike[1:])]
    formulas = list(_formulas_among(parts, centres[:_CENTRES]))
    return Tally(formulas[0].articles if formulas else 0, msgspec.msgpack.encode(Holders(parts, formulas)))


def _formulas_among(parts: list[Alike], centres: list[int]) -> Iterator[Twins]:
    """Each time, the centre with twins in most articles takes those."""
    from mathkb.linking.citations.twins import twin_places

    articles = [{one.article for one in alike} for _, alike in parts]

    @cache  # many centres have the same twins
    def size(some: frozenset[int]) -> int:
        return len(set().union(*map(articles.__getitem__, some)))

    found = twin_places([traits for traits, _ in parts], centres)
    twins = {centre: frozenset([centre, *places]) for centre, places in zip(centres, found, strict=True)}
    sizes = {centre: size(own) for centre, own in twins.items()}
    while sizes and sizes[centre := max(sizes, key=sizes.__getitem__)] > 1:
        yield Twins(centre, sorted(taken := twins[centre]), sizes[centre])
        sizes = {other: count for other, count in sizes.items() if other not in taken}
        for other in (other for other in sizes if not taken.isdisjoint(twins[other])):
            twins[other] -= taken
            sizes[other] = size(twins[other])


def _decoded(stored: Mapping[str, Tally]) -> dict[str, Holders]:
    return {key: _DECODER.decode(tally.details or b"") for key, tally in stored.items()}
