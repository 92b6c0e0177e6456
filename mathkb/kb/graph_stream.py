"""The public nodes and edges of articles, and once each the nodes elsewhere that those edges reach."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, repeat
from typing import TypeVar

from msgspec.structs import replace

from mathkb.cypher import generated
from mathkb.cypher.schema import ARTICLE_NODES, EDGES, NODES, edges_from
from mathkb.export.columns import EdgeTable, NodeTable, Table, columns_of, edges_in, nodes_in
from mathkb.model.graph import Edge, Graph, Node
from mathkb.store.store import Store
from mathkb.store.transaction import Reader
from mathkb.support.batches import batches, grouped, read_ahead

Address = tuple[str, str]  # a node's label and key
Element = TypeVar("Element", Node, Edge)

_ARTICLES_PER_READ = 16
_TERMS_PER_READ = 2000
_EXPORTED = [label for label in ARTICLE_NODES if NODES[label].public and label != "Assertion"]


class GraphStream:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._given: set[Address] = set()  # of the library's nodes

    def library(self, ids: Iterable[str]) -> Iterator[Table | Node | Edge]:
        """Every article and term, in no order. So only concepts and categories, which are few, are remembered."""
        articles = (table for _, tables in self._tables(ids) for table in tables)
        for table in chain(articles, self._terms()):
            yield table
            if isinstance(table, EdgeTable) and table.end_label in ("Concept", "Category"):
                yield from self.shared(zip(repeat(table.end_label), table.ends))

    def articles(self, ids: Iterable[str], choose: Callable[[str, Graph], Graph]) -> Iterator[Node | Edge]:
        """A node comes before the edges that touch it. Edges between papers come last, after any ends still lacking."""
        crossing: list[Edge] = []
        parts: dict[str, set[Address] | None] = {}  # what was given of each article; None means all
        for some, tables in self._tables(ids):
            nodes: list[Node] = []
            edges: list[Edge] = []
            for article, whole in _by_article(some, tables).items():
                graph = choose(article, whole)
                own = {(node.label, node.key) for node in graph.nodes}
                parts[article] = None if len(own) == len(whole.nodes) else own
                nodes += graph.nodes
                for edge in graph.edges:
                    is_near = (edge.end_label, edge.end) in own or NODES[edge.end_label].owner == "library"
                    (edges if is_near else crossing).append(edge)
            yield from chain(nodes, self.edges(edges))
        ends = grouped(sorted({(edge.end_label, edge.end) for edge in crossing}))
        far = [node for label, keys in ends.items() for node in self._store.graph(label, keys).nodes]
        homes = {(node.label, node.key): node.properties.get("article", node.key) for node in far}
        far += self._store.graph("Article", set(homes.values()) - set(ends.get("Article", ()))).nodes
        for node in far:
            given = parts.get(homes.get(address := (node.label, node.key), node.key), set())
            if given is not None and address not in given:
                yield _public(node)
        yield from (edge for edge in crossing if (edge.end_label, edge.end) in homes)

    def edges(self, edges: list[Edge]) -> Iterator[Node | Edge]:
        """The edges, after those of the library's nodes that they touch."""
        ends = {end for edge in edges for end in ((edge.start_label, edge.start), (edge.end_label, edge.end))}
        yield from chain(self.shared(end for end in ends if NODES[end[0]].owner == "library"), map(_public, edges))

    def shared(self, addresses: Iterable[Address]) -> Iterator[Node | Edge]:
        graph = self.with_broader(addresses)
        yield from chain(map(_public, graph.nodes), map(_public, graph.edges))

    def with_broader(self, addresses: Iterable[Address]) -> Graph:
        """Those of the library's nodes that have not been given yet, with all broader concepts."""
        found, wanted = Graph(), set(addresses)
        while wanted := wanted - self._given:
            self._given |= wanted
            graphs = [self._store.graph(label, keys) for label, keys in grouped(sorted(wanted)).items()]
            upwards = [
                e for graph in graphs for e in graph.edges if _is_public(e) and EDGES[e.type].owner != "statistics"
            ]
            found.nodes += (node for graph in graphs for node in graph.nodes)
            found.edges += upwards
            wanted = {(edge.end_label, edge.end) for edge in upwards}
        return found

    def _tables(self, ids: Iterable[str]) -> Iterator[tuple[list[str], list[Table]]]:
        """A few articles at a time. The server reads the next ones while these are written."""

        def read(some: list[str]) -> tuple[list[str], list[Table]]:
            return some, self._store.read(partial(_read, _EXPORTED, some))

        return read_ahead(read, batches(ids, _ARTICLES_PER_READ))

    def _terms(self) -> Iterator[Table]:
        ids = [""]
        while ids := self._store.column("term-ids", after=ids[-1], limit=_TERMS_PER_READ):
            yield from self._store.read(partial(_read, ["Term"], ids))


def _read(labels: Sequence[str], ids: list[str], reader: Reader) -> list[Table]:
    """The nodes of these articles, or the library's nodes with these keys, and the edges that leave them."""
    tables: list[Table] = []
    for label in labels:
        if nodes := reader.run(generated.read_public(label), {"values": ids})[0]["nodes"]:
            values, count = list(zip(*nodes, strict=True)), len(NODES[label].public_properties)
            tables.append(NodeTable(label, keys := values[0], columns_of(NODES[label], values[:count])))
            for (declared, end_label), edges in zip(edges_from(label), values[count:], strict=True):
                if starts := list(chain.from_iterable(map(repeat, keys, map(len, edges)))):
                    ends, *said = zip(*chain.from_iterable(edges), strict=True)
                    tables.append(EdgeTable(declared.type, label, starts, end_label, ends, columns_of(declared, said)))
    return tables


def _by_article(ids: list[str], tables: list[Table]) -> dict[str, Graph]:
    graphs = {id: Graph() for id in ids}
    homes = {}
    for table in tables:
        if isinstance(table, NodeTable):
            for node in nodes_in(table):
                homes[node.label, node.key] = graph = graphs[node.properties[NODES[node.label].article_property]]
                graph.nodes.append(node)
        else:
            for edge in edges_in(table):
                homes[edge.start_label, edge.start].edges.append(edge)
    return graphs


def _is_public(edge: Edge) -> bool:
    """Whether the schema declares such an edge. A user's own counts too."""
    declared = EDGES.get(edge.type)
    return declared is not None and edge.start_label in declared.starts and edge.end_label in declared.ends


def _public(element: Element) -> Element:
    """A node or edge with its public, declared properties alone."""
    declared = NODES[element.label] if isinstance(element, Node) else EDGES[element.type]
    values = declared.declared(element.properties).items()
    return replace(element, properties={name: value for name, value in values if name[0] != "_"})
