"""What the library's results are taken from: the stored papers, by citing article, and the absent works, by name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from mathkb.cypher import internal
from mathkb.kb.indexes import tallies
from mathkb.kb.indexes.tallies import Tally
from mathkb.model.graph import Graph
from mathkb.model.names import folded, surname
from mathkb.store.transaction import Reader, Transaction
from mathkb.support.batches import grouped
from mathkb.support.digest import digest


class Leaning(Struct, frozen=True, order=True, array_like=True, gc=False):
    """An entry that results rest on, and that refers to no article."""

    id: str
    article: str
    results: int
    names: tuple[str, ...]  # two entries that share one mean the same work


_DECODER = msgspec.msgpack.Decoder(list[Leaning])


def leaning_on(reader: Reader, names: Iterable[str]) -> dict[str, list[Leaning]]:
    """The entries that have each name."""
    return _decoded(tallies.read(reader, "absent", names))


def leaning_in(reader: Reader, article: str) -> list[Leaning]:
    return _leaning(reader.each(internal("entries-in-use"), [article]))


def links_from(reader: Reader, articles: Iterable[str]) -> dict[str, dict[str, int]]:
    """For each article, those that it cites, with the number of its results that are taken from each."""
    stored = tallies.read(reader, "citing", articles)
    return {id: msgspec.msgpack.decode(tally.details or b"", type=dict[str, int]) for id, tally in stored.items()}


def mend(transaction: Transaction, before: Sequence[Graph], after: Sequence[Graph], rejoined: Iterable[str]) -> None:
    entries = (node for graph in (*before, *after) for node in graph.nodes if node.label == "Reference")
    articles = {*rejoined, *(entry.properties["article"] for entry in entries)}
    rows = transaction.each(internal("entries-in-use"), sorted(articles))
    _mend_links(transaction, articles, rows)
    leaned_on = [row["reference"] for row in rows if row["results"]]
    for graph in before:
        taken = {edge.end for edge in graph.edges if edge.type == "TAKEN_FROM"}
        leaned_on += (node.properties for node in graph.nodes if node.key in taken)
    stored = tallies.read(transaction, "absent", (name for said in leaned_on for name in _names(said)))
    staying = ((name, one) for name, own in _decoded(stored).items() for one in own if one.article not in articles)
    now = grouped([*staying, *((name, one) for one in _leaning(rows) for name in one.names)])
    wanted = {
        name: Tally(len({one.article for one in own}), msgspec.msgpack.encode(sorted(own))) for name, own in now.items()
    }
    tallies.write(transaction, "absent", stored, wanted)


def _mend_links(transaction: Transaction, articles: set[str], rows: list[dict[str, Any]]) -> None:
    """An article's count is that of its weightiest link."""
    taken = grouped(((row["reference"]["article"], cited), row["results"]) for row in rows for cited in row["cited"])
    links = grouped((citing, (cited, len(set().union(*some)))) for (citing, cited), some in taken.items())
    wanted = {
        citing: Tally(max(results for _, results in own), msgspec.msgpack.encode(dict(sorted(own))))
        for citing, own in links.items()
    }
    tallies.write(transaction, "citing", tallies.read(transaction, "citing", articles), wanted)


def _leaning(rows: list[dict[str, Any]]) -> list[Leaning]:
    absent = ((row["reference"], set(row["results"])) for row in rows if not row["cited"])
    return [Leaning(said["id"], said["article"], len(results), _names(said)) for said, results in absent]


def _names(said: Mapping[str, Any]) -> tuple[str, ...]:
    """Its ids, its journal reference, and its title with its author; or else its text. Each begins with its kind."""
    titled = said.get("title") and folded(said["title"]) + "".join(map(surname, (said.get("authors") or [])[:1]))
    printed = (said.get("_printed") or "").partition(":")[2]
    names = {"arxiv": said.get("arxiv"), "doi": said.get("doi"), "printed": printed, "title": titled}
    names = {kind: name for kind, name in names.items() if name} or {"text": said.get("text") or ""}
    return tuple(f"{kind}:{digest(str(name), length=16)}" for kind, name in names.items())


def _decoded(stored: Mapping[str, Tally]) -> dict[str, list[Leaning]]:
    return {name: _DECODER.decode(tally.details or b"") for name, tally in stored.items()}
