"""A part of the graph as a stream of nodes and edges, in which a node comes before the edges that touch it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from mathkb.cypher.schema import ARTICLE_NODES, EDGES, NODES
from mathkb.errors import NotFoundError, UsageError
from mathkb.kb.categories import relations
from mathkb.kb.concepts import Concepts, address_of, linked_articles, occurrences
from mathkb.kb.papers import ResultName
from mathkb.kb.walks import Walks
from mathkb.model.graph import Edge, Graph, Node
from mathkb.model.paper import Paper
from mathkb.store.store import Store
from mathkb.store.transaction import Reader
from mathkb.support.batches import batches, grouped
from mathkb.support.notebook import ShownInNotebook

Address = tuple[str, str]  # a node's label and key
Element = TypeVar("Element", Node, Edge)

_ARTICLES_PER_READ = 32
_EXPORTED = [label for label in ARTICLE_NODES if NODES[label].public and label != "Assertion"]


class Selection(Struct, frozen=True):
    """With nothing set, the whole graph."""

    articles: tuple[str, ...] = ()
    equation: ResultName | None = None  # this result of the one article, with its ancestors
    concept: str | None = None  # this concept, its neighbours, what links to it and what rests on it
    source: str | None = None  # this extractor's or label set's claims in place of DERIVED_FROM
    corrected: bool = False  # only the articles that a person has corrected


class Subgraphs(Walks, Concepts):
    def subgraph(
        self,
        *articles: str,
        equation: ResultName | None = None,
        concept: str | None = None,
        source: str | None = None,
        corrected: bool = False,
    ) -> "Subgraph":
        """Some articles, a result's ancestry, a concept's neighbourhood, or with no arguments the whole graph."""
        return Subgraph(self, Selection(articles, equation, concept, source, corrected))


class Subgraph(ShownInNotebook):
    """A wrong selection is refused when this is made, before anything is written."""

    def __init__(self, kb: Subgraphs, selection: Selection) -> None:
        if selection.equation is not None and (len(selection.articles) != 1 or selection.concept):
            raise UsageError("an equation's ancestry needs exactly one article, and no concept")
        self._kb, self.selection = kb, selection
        self._named = [kb.paper(article).according_to(selection.source).id for article in selection.articles]
        self._concept = kb.find_concept(selection.concept) if selection.concept else None
        self._anchors: dict[str, list[str]] | None = None  # by article; None means all
        if selection.equation is not None:
            steps = kb.ancestors(self._named[0], selection.equation, source=selection.source)
            self._anchors = grouped((result.article, result.anchor) for result in (steps.start, *steps))
            self._named = list(self._anchors)
        elif self._concept:
            found = chain(occurrences(kb.store, self._concept), kb.dependents(self._concept.qid))
            self._anchors = grouped((result.article, result.anchor) for result in found)

    def papers(self) -> Iterator[Paper]:
        for paper in self._kb.papers(self._ids()):
            yield paper.according_to(self.selection.source)

    def anchors_in(self, article: str) -> set[str] | None:
        """The selected results of a paper; None means all."""
        return None if self._anchors is None else set(self._anchors.get(article, ()))

    def __iter__(self) -> Iterator[Node | Edge]:
        store = self._kb.store
        stream = GraphStream(store)
        if self._concept:
            narrower = store.column("narrower", qids=[self._concept.qid])
            yield from stream.shared(map(address_of, (self._concept.qid, *narrower)))
        yield from stream.articles(self._ids(), self._part_of)
        if self.selection == Selection():
            yield from stream.edges(relations(store))

    def _ids(self) -> Iterator[str]:
        store, source, found = self._kb.store, self.selection.source, False
        if self._named:
            ids: Iterable[str] = self._named
        elif self._concept:
            ids = [*(self._anchors or ()), *linked_articles(store, [self._concept.qid], "DENOTES", "MENTIONS")]
        else:
            ids = store.column("article-ids")
        corrected = set(store.column("corrected-ids")) if self.selection.corrected else None
        for some in batches((id for id in dict.fromkeys(ids) if corrected is None or id in corrected), 1000):
            if source is not None:
                some = store.column("with-source", ids=some, source=source.lower())
            found = found or bool(some)
            yield from some
        if source is not None and not found:
            raise NotFoundError(
                f"no article has edges from {source!r}; `mathkb show ARTICLE` lists an article's sources"
            )

    def _part_of(self, article: str, graph: Graph) -> Graph:
        nodes, edges = graph.nodes, graph.edges
        if source := self.selection.source:
            claims = (e for e in edges if e.type == "DERIVATION_CLAIM" and e.properties.get("kind") != "rejected")
            own = [e for e in claims if str(e.properties.get("source")).casefold() == source.casefold()]
            edges = [edge for edge in edges if edge.type != "DERIVED_FROM"]
            edges += (Edge("DERIVED_FROM", e.start_label, e.start, e.end_label, e.end, e.properties) for e in own)
        if (anchors := self.anchors_in(article)) is None:
            return Graph(nodes, edges)
        qid = self._concept and address_of(self._concept.qid)[1]
        kept = {article, *(f"{article}#{anchor}" for anchor in anchors)}
        if qid:
            kept |= {edge.start for edge in edges if edge.start_label == "Identifier" and edge.end == qid}
        else:
            kept |= {edge.end for edge in edges if edge.type in ("USES", "TAKEN_FROM") and edge.start in kept}

        def is_kept(edge: Edge) -> bool:
            if NODES[edge.end_label].owner == "library":
                return edge.end_label == "Category" or (edge.end == qid if qid else edge.start_label != "Article")
            other, _, anchor = edge.end.partition("#")
            return edge.end in kept or anchor in (self.anchors_in(other) or ())

        return Graph([node for node in nodes if node.key in kept], [e for e in edges if e.start in kept and is_kept(e)])


class GraphStream:
    """Gives the public nodes and edges of articles, and once each the nodes elsewhere that those edges reach."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._given: set[Address] = set()  # of the library's nodes

    def articles(self, ids: Iterable[str], choose: Callable[[str, Graph], Graph]) -> Iterator[Node | Edge]:
        """Edges between papers come last, after those of their ends that no article brought."""
        crossing: list[Edge] = []
        parts: dict[str, set[Address] | None] = {}  # what was given of each article; None means all
        for some in batches(ids, _ARTICLES_PER_READ):
            nodes: list[Node] = []
            edges: list[Edge] = []
            for article, whole in self._store.read(partial(Reader.graphs, articles=some, labels=_EXPORTED)).items():
                graph = choose(article, Graph(whole.nodes, [edge for edge in whole.edges if _is_public(edge)]))
                own = {(node.label, node.key) for node in graph.nodes}
                parts[article] = None if len(own) == len(whole.nodes) else own
                nodes += graph.nodes
                for edge in graph.edges:
                    is_near = (edge.end_label, edge.end) in own or NODES[edge.end_label].owner == "library"
                    (edges if is_near else crossing).append(edge)
            yield from chain(map(public, nodes), self.edges(edges))
        ends = grouped(sorted({(edge.end_label, edge.end) for edge in crossing}))
        far = [node for label, keys in ends.items() for node in self._store.graph(label, keys).nodes]
        homes = {(node.label, node.key): node.properties.get("article", node.key) for node in far}
        far += self._store.graph("Article", set(homes.values()) - set(ends.get("Article", ()))).nodes
        for node in far:
            given = parts.get(homes.get(address := (node.label, node.key), node.key), set())
            if given is not None and address not in given:
                yield public(node)
        yield from (public(edge) for edge in crossing if (edge.end_label, edge.end) in homes)

    def edges(self, edges: list[Edge]) -> Iterator[Node | Edge]:
        """The edges, after those of the library's nodes that they touch."""
        ends = {end for edge in edges for end in ((edge.start_label, edge.start), (edge.end_label, edge.end))}
        yield from chain(self.shared(end for end in ends if NODES[end[0]].owner == "library"), map(public, edges))

    def shared(self, addresses: Iterable[Address]) -> Iterator[Node | Edge]:
        graph = self.with_broader(addresses)
        yield from chain(map(public, graph.nodes), map(public, graph.edges))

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


def _is_public(edge: Edge) -> bool:
    """Whether the schema declares such an edge. A user's own counts too."""
    declared = EDGES.get(edge.type)
    return declared is not None and edge.start_label in declared.starts and edge.end_label in declared.ends


def public(element: Element) -> Element:
    """A node or edge with its public, declared properties alone."""
    declared = NODES[element.label] if isinstance(element, Node) else EDGES[element.type]
    values = declared.declared(element.properties).items()
    return replace(element, properties={name: value for name, value in values if name[0] != "_"})
