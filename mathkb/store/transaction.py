"""Reading and writing nodes and edges within one transaction. It knows the schema's declarations, and nothing more."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import msgspec

from mathkb.cypher import generated, internal
from mathkb.cypher.schema import ARTICLE_NODES, EDGES, NODES
from mathkb.model.graph import Edge, Graph, Node
from mathkb.store.connection import Run
from mathkb.support.batches import grouped

ElementIds = Mapping[tuple[str, str], str]  # by a node's label and key; they hold within one transaction

# Bolt refuses a message over 16 MB.
_ROWS_PER_STATEMENT = 4000
_BYTES_PER_STATEMENT = 8_000_000


class Reader:
    """Whatever can run a statement: the store itself, or one of its transactions."""

    def __init__(self, run: Run) -> None:
        self.run = run

    def rows(self, query: str, **parameters: Any) -> list[dict[str, Any]]:
        """The rows of one of the files in `cypher/internal/`."""
        return self.run(internal(query), parameters)

    def column(self, query: str, **parameters: Any) -> list[Any]:
        return [next(iter(row.values())) for row in self.rows(query, **parameters)]

    def graphs(
        self, articles: Iterable[str], labels: Iterable[str] = ARTICLE_NODES, *, to_change: bool = False
    ) -> dict[str, Graph]:
        """Each article's nodes, with the edges that leave them for any node of mathkb's."""
        found = {article: Graph() for article in articles}
        for label in labels:
            for article, nodes in self._nodes(label, NODES[label].article_property, list(found), to_change):
                _add(found[article], label, nodes)
        return found

    def graph(self, label: str, keys: Iterable[str], *, to_change: bool = False) -> Graph:
        """The nodes with these keys, with the edges that leave them."""
        found = Graph()
        for _, nodes in self._nodes(label, NODES[label].key, sorted(set(keys)), to_change):
            _add(found, label, nodes)
        return found

    def each(self, statement: str, values: Sequence[Any]) -> list[dict[str, Any]]:
        """Runs a statement over $values, in parts that Bolt takes."""
        runs = (values[start : start + _ROWS_PER_STATEMENT] for start in range(0, len(values), _ROWS_PER_STATEMENT))
        return [row for run in runs for part in _small_enough(run) for row in self.run(statement, {"values": part})]

    def _nodes(self, label: str, by: str, values: list[str], to_change: bool) -> list[tuple[str, list[Any]]]:
        rows = self.each(generated.read_nodes(label, by, to_change=to_change), values)
        return sorted(((row["value"], row["nodes"]) for row in rows), key=lambda row: row[0])


class Transaction(Reader):
    def create(self, nodes: Iterable[Node]) -> ElementIds:
        return self._element_ids(generated.create_nodes, ((node.label, node.properties) for node in nodes))

    def merge(self, nodes: Iterable[Node], *, plainest: bool = False) -> None:
        for label, rows in grouped((node.label, node.properties) for node in nodes).items():
            self.each(generated.merge_nodes(label, plainest=plainest), rows)

    def update(self, changes: Iterable[Node]) -> None:
        """Sets these properties on the nodes that now have these keys. None removes one."""
        for label, rows in grouped((n.label, [n.key, n.properties]) for n in changes if n.properties).items():
            self.each(generated.update_nodes(label), rows)

    def delete(self, nodes: Iterable[Node]) -> None:
        for label, keys in grouped((node.label, node.key) for node in nodes).items():
            self.each(generated.delete_nodes(label), keys)

    def connect(self, edges: Sequence[Edge], known: ElementIds) -> None:
        """Makes edges of ours, where both ends exist. The `known` ends need not be looked up."""
        self._connect(generated.create_edges, edges, known, lambda e: map(e.properties.get, EDGES[e.type].by_name))

    def connect_as_given(self, edges: Iterable[Edge]) -> None:
        """Makes edges of any type with just these properties, so that they are ours only if they say so."""
        self._connect(generated.create_edges_as_given, list(edges), {}, lambda edge: [edge.properties])

    def change_edges(self, edges: Iterable[Edge], *, delete: bool = False) -> None:
        """Sets these properties on edges that were read `to_change`, or deletes the edges."""
        changes = (((e.start_label, e.start), (e.element_id, True if delete else e.properties)) for e in edges)
        rows = ((label, [start, dict(ids)]) for (label, start), ids in grouped(changes).items())
        for label, alike in grouped(rows).items():
            self.each(generated.change_edges(label, delete=delete), alike)

    def _connect(
        self,
        statement: Callable[[str], str],
        edges: Sequence[Edge],
        known: ElementIds,
        values: Callable[[Edge], Iterable[Any]],
    ) -> None:
        ends = [((edge.start_label, edge.start), (edge.end_label, edge.end)) for edge in edges]
        unknown = sorted(set(chain.from_iterable(ends)).difference(known))
        ids = {**known, **self._element_ids(generated.element_ids, unknown)}
        rows = (
            (edge.type, [ids[start], ids[end], *values(edge)])
            for edge, (start, end) in zip(edges, ends, strict=True)
            if start in ids and end in ids
        )
        for edge_type, alike in grouped(rows).items():
            self.each(statement(edge_type), alike)

    def _element_ids(self, statement: Callable[[str], str], labelled: Iterable[tuple[str, Any]]) -> ElementIds:
        return {
            (label, key): element
            for label, values in grouped(labelled).items()
            for row in self.each(statement(label), values)
            for key, element in row["elements"]
        }


def _add(graph: Graph, label: str, nodes: list[Any]) -> None:
    name = NODES[label].key
    for labels, properties, edges in nodes:
        key = properties[name]
        graph.nodes.append(Node(label, key, properties, tuple(sorted({*labels} - {label})) if labels[1:] else ()))
        graph.edges += (Edge(kind, label, key, our_label(ends), *rest) for kind, ends, *rest in edges)


def our_label(labels: list[str]) -> str:
    return labels[0] if labels[0] in NODES else next((label for label in labels if label in NODES), labels[0])


def _small_enough(items: Sequence[Any]) -> Iterator[Sequence[Any]]:
    if len(items) > 1 and len(msgspec.msgpack.encode(items, enc_hook=str)) > _BYTES_PER_STATEMENT:
        yield from _small_enough(items[: len(items) // 2])
        yield from _small_enough(items[len(items) // 2 :])
    else:
        yield items
