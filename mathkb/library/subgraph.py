"""A part of the graph as a stream of nodes and edges, in which a node comes before the edges that touch it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from mathkb.errors import NotFoundError, UsageError
from mathkb.library import concepts
from mathkb.library.batches import batches
from mathkb.model.graph import Edge, Node
from mathkb.store import lineage, projection
from mathkb.store.paper import Paper
from mathkb.store.store import Store

_PAPERS_A_CONCEPT_LOOKUP = 32


class Selection(Struct, frozen=True):
    """With nothing set, the whole graph."""

    articles: tuple[str, ...] = ()
    equation: str | int | None = None  # this equation of the one article, with its ancestors
    concept: str | None = None  # this concept, its neighbours, and what links to it
    source: str | None = None  # this extractor's or label set's claims in place of DERIVED_FROM
    corrected: bool = False  # only the articles that a person has corrected


class Subgraph:
    """A wrong selection is refused when this is made, before anything is written."""

    def __init__(self, store: Store, selection: Selection) -> None:
        if selection.equation is not None and (len(selection.articles) != 1 or selection.concept):
            raise UsageError("an equation's ancestry needs exactly one article, and no concept")
        self._store = store
        self.selection = selection
        self._qid = concepts.find_concept(store, selection.concept).qid if selection.concept else None
        self._named = []
        for article in selection.articles:
            paper = store.paper(article).according_to(selection.source)
            self._named.append(paper.id)
            self.anchors_in(paper)

    def papers(self) -> Iterator[Paper]:
        source, found = self.selection.source, False
        for paper in self._store.papers(self._ids()):
            has_source = source is None or source.casefold() in map(str.casefold, paper.sources)
            if has_source and (paper.corrections or not self.selection.corrected):
                found = True
                yield paper.according_to(source)
        if source is not None and not found:
            raise NotFoundError(
                f"no article has edges from {source!r}; `mathkb show ARTICLE` lists an article's sources"
            )

    def anchors_in(self, paper: Paper) -> set[str] | None:
        """The selected equations of a paper; None means all."""
        if self.selection.equation is not None:
            start = paper.equation(self.selection.equation).anchor
            return {step.anchor for step in lineage.walk(paper, [start], to_premises=True)}
        return {found.anchor for found in concepts.occurrences(paper, {self._qid})} if self._qid else None

    def __iter__(self) -> Iterator[Node | Edge]:
        shared = SharedNodes(self._store)
        if self._qid:
            narrower = (row["qid"] for row in self._store.rows("narrower", qids=[self._qid]))
            yield from shared.concepts([self._qid, *narrower])
        for papers in batches(self.papers(), _PAPERS_A_CONCEPT_LOOKUP):
            parts = [self._part_of(paper) for paper in papers]
            yield from shared.ends_of([edge for _, edges in parts for edge in edges])
            for nodes, edges in parts:
                yield from chain(map(public, nodes), edges)
        if self.selection == Selection():
            relations = category_relations(self._store)
            yield from chain(shared.ends_of(relations), relations)

    def _repr_html_(self) -> str:
        from mathkb.display.notebook import graphs_html

        return graphs_html((paper.analysis, self.anchors_in(paper)) for paper in self.papers())

    def _ids(self) -> Iterable[str]:
        if self._named:
            return dict.fromkeys(self._named)
        if self._qid:
            return concepts.linked_articles(self._store, [self._qid], "expressing", "denoting", "mentioning")
        return self._store.column("asserted-articles" if self.selection.corrected else "article-ids")

    def _part_of(self, paper: Paper) -> tuple[list[Node], list[Edge]]:
        nodes = list(projection.own_nodes(paper))
        edges = [*projection.structure_edges(paper), *projection.belief_edges(paper)]
        anchors = self.anchors_in(paper)
        if anchors is None:
            return nodes, edges
        kept = {paper.id, *(projection.equation_id(paper.id, anchor) for anchor in anchors)}
        if self._qid:
            kept |= {edge.start for edge in edges if edge.type == "DENOTES" and edge.end == self._qid}
        else:
            kept |= {edge.end for edge in edges if edge.type == "USES" and edge.start in kept}

        def is_kept(edge: Edge) -> bool:
            if edge.end_label == "Concept":
                return edge.end == self._qid if self._qid else edge.type != "MENTIONS"
            return edge.end in kept or edge.end_label == "Category"

        return [node for node in nodes if node.key in kept], [e for e in edges if e.start in kept and is_kept(e)]


class SharedNodes:
    """Gives each concept and category once, however many articles point to it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._given: set[str] = set()

    def ends_of(self, edges: Sequence[Edge]) -> Iterator[Node | Edge]:
        ends = {end for edge in edges for end in ((edge.start_label, edge.start), (edge.end_label, edge.end))}
        categories = sorted({key for label, key in ends if label == "Category"} - self._given)
        self._given.update(categories)
        yield from map(projection.category_node, categories)
        yield from self.concepts(key for label, key in ends if label == "Concept")

    def concepts(self, qids: Iterable[str]) -> Iterator[Node | Edge]:
        wanted = set(qids)
        nodes, edges = self._store.read(lambda transaction: transaction.concepts_upwards(wanted, self._given))
        self._given.update(node.key for node in nodes)
        yield from chain(map(public, nodes), edges)


def category_relations(store: Store) -> list[Edge]:
    ends = {"CORRESPONDS_TO": "Category", "MARKED_BY": "Concept"}
    return [
        Edge(row["type"], "Category", row["start"], ends[row["type"]], row["end"], {"weight": row["weight"]})
        for row in store.rows("category-relations")
    ]


def public(node: Node) -> Node:
    known = node.properties.items()
    return replace(node, properties={name: value for name, value in known if name[0] != "_" and value is not None})
