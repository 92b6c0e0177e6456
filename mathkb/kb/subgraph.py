"""A part of the graph as a stream of nodes and edges, in which a node comes before the edges that touch it."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from msgspec import Struct

from mathkb.cypher.schema import NODES
from mathkb.errors import NotFoundError, UsageError
from mathkb.kb.categories import relations
from mathkb.kb.concepts import Concepts, address_of, linked_articles, occurrences
from mathkb.kb.papers import ResultName
from mathkb.kb.walks import Walks
from mathkb.model.graph import Edge, Graph, Node
from mathkb.model.paper import Paper
from mathkb.support import progress
from mathkb.support.batches import batches, grouped
from mathkb.support.notebook import ShownInNotebook

if TYPE_CHECKING:
    from mathkb.export.columns import Table
    from mathkb.kb.graph_stream import GraphStream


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
        store, stream = self._kb.store, self._stream()
        if self._concept:
            narrower = store.column("narrower", qids=[self._concept.qid])
            yield from stream.shared(map(address_of, (self._concept.qid, *narrower)))
        yield from stream.articles(self._ids(), self._part_of)
        if self.selection == Selection():
            yield from stream.edges(relations(store))

    def in_any_order(self) -> "Iterator[Node | Edge | Table]":
        """The same, for RDF. Of the whole graph it takes far less time, and no more memory as the library grows."""
        if self.selection != Selection():
            return iter(self)
        stream = self._stream()
        return chain(stream.library(self._ids()), stream.edges(relations(self._kb.store)))

    def _stream(self) -> "GraphStream":
        from mathkb.kb.graph_stream import GraphStream

        return GraphStream(self._kb.store)

    def _ids(self) -> Iterator[str]:
        store, source, found = self._kb.store, self.selection.source, False
        if self._named:
            ids: Iterable[str] = self._named
        elif self._concept:
            ids = [*(self._anchors or ()), *linked_articles(store, [self._concept.qid], "DENOTES", "MENTIONS")]
        else:
            ids = store.column("article-ids")
        corrected = set(store.column("corrected-ids")) if self.selection.corrected else None
        chosen = [id for id in dict.fromkeys(ids) if corrected is None or id in corrected]
        for some in batches(progress.counted("Exporting articles", chosen, len(chosen)), 64):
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
