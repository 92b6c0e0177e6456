"""What can be read and written within one transaction."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from mathkb.cypher import internal, statements
from mathkb.cypher.schema import EDGES, NODES
from mathkb.model import Concept
from mathkb.model.graph import Edge, Node
from mathkb.store import projection
from mathkb.store.assertions import Assertion
from mathkb.store.connection import Run
from mathkb.store.entry import Entry
from mathkb.store.paper import Paper

# Bolt refuses a message over 16 MB.
_ROWS_A_STATEMENT = 4000
_BYTES_A_STATEMENT = 8_000_000

# Each label that holds an article's own nodes, and the property that names the article where the key does not.
_OWN_NODES = {
    "Identifier": "article",
    "Equation": "article",
    "Article": None,
    "MathKBText": None,
    "MathKBListing": None,
}
_BELIEF_EDGES = ("DERIVED_FROM", "DERIVATION_CLAIM", "EXPRESSES", "DENOTES", "MENTIONS")
_BROADER_EDGES = ("SUBCLASS_OF", "INSTANCE_OF", "PART_OF")


class Transaction:
    def __init__(self, run: Run) -> None:
        self.run = run

    def rows(self, query: str, **parameters: Any) -> list[dict[str, Any]]:
        """The rows of one of the files in `cypher/internal/`."""
        return self.run(internal(query), parameters)

    def column(self, query: str, **parameters: Any) -> list[Any]:
        return [next(iter(row.values())) for row in self.rows(query, **parameters)]

    def assertions(self, articles: Iterable[str]) -> dict[str, list[Assertion]]:
        found: dict[str, list[Assertion]] = {article: [] for article in articles}
        for data in self.column("assertions", ids=list(found)):
            assertion = msgspec.json.decode(data, type=Assertion)
            found[assertion.article].append(assertion)
        return found

    def papers(self, articles: Iterable[str]) -> dict[str, Paper]:
        """Those of the articles that are stored, in the order given."""
        ids = list(dict.fromkeys(articles))
        texts = {row["id"]: row["data"] for row in self.rows("texts", ids=ids)}
        asserted = self.assertions(texts) if texts else {}
        return {id: Paper(Entry.unpack(bytes(texts[id])), asserted[id]) for id in ids if id in texts}

    def concepts(self, qids: Iterable[str]) -> tuple[list[Node], list[Edge]]:
        """Stored concepts, and their edges to broader ones."""
        rows = self.rows("concepts", qids=list(qids))
        names = [found.name for found in NODES["Concept"].properties]
        stored = ({name: row["properties"].get(name) for name in names} for row in rows)
        nodes = [Node("Concept", properties["qid"], properties) for properties in stored]
        edges = [
            Edge(relation, "Concept", node.key, "Concept", qid)
            for node, row in zip(nodes, rows, strict=True)
            for relation, qid in sorted(row["broader"])
        ]
        return nodes, edges

    def concepts_upwards(self, qids: set[str], known: set[str]) -> tuple[list[Node], list[Edge]]:
        """The same, with all broader concepts, but without those that the caller already has."""
        nodes: list[Node] = []
        edges: list[Edge] = []
        asked: set[str] = set()
        while qids := qids - known - asked:
            asked |= qids
            level, upwards = self.concepts(sorted(qids))
            nodes += level
            edges += upwards
            qids = {edge.end for edge in upwards}
        return nodes, edges

    def add_papers(self, papers: Sequence[Paper]) -> None:
        """Their ids must be free, and their concepts stored."""
        categories = {projection.category_id(found) for paper in papers for found in paper.article.categories}
        self.merge(map(projection.category_node, sorted(categories)))
        nodes = [node for paper in papers for node in projection.own_nodes(paper)]
        self.create([*nodes, *map(projection.text_node, papers), *map(projection.listing_node, papers)])
        self.connect(edge for paper in papers for edge in projection.structure_edges(paper))
        self.connect(edge for paper in papers for edge in projection.belief_edges(paper))

    def delete_papers(self, articles: Iterable[str]) -> None:
        """Assertions stay."""
        ids = list(articles)
        for label, by in _OWN_NODES.items():
            self._each(statements.delete_nodes(label, by), "values", ids)

    def revise(self, before: Sequence[Paper], after: Sequence[Paper]) -> None:
        """Follow a change of assertions. The nodes stay, and with them whatever a user has attached."""
        old = {(given.id, given.time): given for paper in before for given in paper.assertions}
        new = {(given.id, given.time): given for paper in after for given in paper.assertions}
        self.delete("Assertion", [given.id for key, given in old.items() if key not in new])
        self.create(projection.assertion_node(given) for key, given in new.items() if key not in old)
        for was, now in zip(before, after, strict=True):
            nodes = zip(projection.own_nodes(was), projection.own_nodes(now), strict=True)
            self.merge([*(changed for node, changed in nodes if changed != node), projection.listing_node(now)])
        for edge_type in _BELIEF_EDGES:
            by = _OWN_NODES[EDGES[edge_type].start]
            self._each(statements.delete_edges(edge_type, by), "values", [paper.id for paper in after])
        self.connect(edge for paper in after for edge in projection.belief_edges(paper))

    def add_concepts(self, labels: Mapping[str, str], vocabulary: Mapping[str, Concept], version: str) -> None:
        """Store these concepts and all broader ones, as this vocabulary describes them."""
        seen: set[str] = set()
        nodes: list[Node] = []
        edges: list[Edge] = []
        wanted = set(labels)
        while wanted:
            seen |= wanted
            stored = {row["qid"]: row["vocabulary"] for row in self.rows("concept-versions", qids=sorted(wanted))}
            for qid in sorted(wanted):
                if qid in vocabulary and stored.get(qid) != version:
                    nodes.append(projection.concept_node(vocabulary[qid], version))
                    edges += (edge for edge in projection.broader_edges(vocabulary[qid]) if edge.end in vocabulary)
                elif qid not in stored:
                    nodes.append(projection.concept_node(Concept(qid, labels[qid]), None))
            wanted = {edge.end for edge in edges} - seen
        self.replace_concepts(nodes, edges)

    def replace_concepts(self, nodes: Sequence[Node], edges: Iterable[Edge]) -> None:
        self.merge(nodes)
        for edge_type in _BROADER_EDGES:
            self.disconnect(edge_type, [node.key for node in nodes])
        self.connect(edges)

    def replace_category_relations(self, edges: Sequence[Edge]) -> None:
        """Their concepts must be stored."""
        old = self.rows("category-relations")
        for edge_type in ("CORRESPONDS_TO", "MARKED_BY"):
            self.disconnect(edge_type, sorted({row["start"] for row in old}))
        categories = {edge.start for edge in edges} | {edge.end for edge in edges if edge.end_label == "Category"}
        self.merge(map(projection.category_node, sorted(categories)))
        self.connect(edges)
        ends = {row["end"] for row in old}
        self.prune(ends, ends | {row["start"] for row in old})

    def prune(self, qids: Iterable[str], categories: Iterable[str] = ()) -> None:
        """Delete those of these concepts and categories, and of the broader concepts, that nothing uses any more."""
        if doubtful := sorted(categories):
            self.delete("Category", self.column("unused-categories", ids=doubtful))
        doubtful = sorted(qids)
        while doubtful and (unused := self.column("unused-concepts", qids=doubtful)):
            doubtful = sorted({edge.end for edge in self.concepts(unused)[1]})
            self.delete("Concept", unused)

    def create(self, nodes: Iterable[Node]) -> None:
        for label, rows in _by_label(nodes).items():
            self._each(statements.create_nodes(label), "rows", rows)

    def merge(self, nodes: Iterable[Node]) -> None:
        for label, rows in _by_label(nodes).items():
            self._each(statements.merge_nodes(label), "rows", rows)

    def delete(self, label: str, keys: Sequence[str]) -> None:
        self._each(statements.delete_nodes(label), "values", keys)

    def connect(self, edges: Iterable[Edge]) -> None:
        rows: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
        for edge in edges:
            rows[edge.type, edge.end_label].append({"_start": edge.start, "_end": edge.end, **edge.properties})
        for (edge_type, end_label), alike in rows.items():
            self._each(statements.create_edges(edge_type, end_label), "rows", alike)

    def disconnect(self, edge_type: str, starts: Sequence[str]) -> None:
        self._each(statements.delete_edges(edge_type), "values", starts)

    def _each(self, statement: str, parameter: str, items: Sequence[Any]) -> None:
        for start in range(0, len(items), _ROWS_A_STATEMENT):
            for part in _small_enough(items[start : start + _ROWS_A_STATEMENT]):
                self.run(statement, {parameter: part})


def _by_label(nodes: Iterable[Node]) -> dict[str, list[dict[str, Any]]]:
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for node in nodes:
        rows[node.label].append(node.properties)
    return rows


def _small_enough(items: Sequence[Any]) -> Iterator[Sequence[Any]]:
    if len(items) > 1 and len(msgspec.msgpack.encode(items)) > _BYTES_A_STATEMENT:
        yield from _small_enough(items[: len(items) // 2])
        yield from _small_enough(items[len(items) // 2 :])
    else:
        yield items
