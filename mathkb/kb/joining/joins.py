"""Mends the edges between papers after some articles were written. The work is in step with the citations touched."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from mathkb.kb.joining.lookups import Library
from mathkb.kb.joining.resolving import Resolution
from mathkb.kb.writing.projection import addresses
from mathkb.kb.writing.reference_nodes import CITES, WORK, believed_claims, reference_id
from mathkb.linking.citations.targets import find_targets, target_rank
from mathkb.linking.citations.works import WorkMatch
from mathkb.model import Article
from mathkb.model.assertions import USER, Pin
from mathkb.model.entry import StoredArticle
from mathkb.model.graph import Edge, Graph
from mathkb.model.paper import Claim
from mathkb.model.results import as_result
from mathkb.store import writer
from mathkb.store.transaction import Transaction, our_label
from mathkb.support.batches import grouped


def mend(transaction: Transaction, changes: Sequence[tuple[StoredArticle, Graph, Graph]]) -> list[str]:
    """Each change is an article that was just written, as it was and is. Returns those whose edges were looked at."""
    library = Library(transaction, (article for article, _, _ in changes))
    changes = [(article, old, new) for article, old, new in changes if _joined_by(old) != _joined_by(new)]
    written = {article.id for article, _, _ in changes}
    replaced = written | {node.key for _, old, _ in changes for node in old.nodes if node.label == "MathKBText"}
    rewritten = [(article, old, new) for article, old, new in changes if _texts(old) != _texts(new)]
    graphs = [graph for _, old, new in rewritten for graph in (old, new)]
    keys = {key.removeprefix(WORK) for key in _keys(graphs) if key.startswith(WORK)}
    places, whole = library.citing(library.telling(keys))
    present = [article.id for article, old, _ in rewritten if old.nodes and not article.removed]
    places.update((row["article"], row["key"]) for row in library.rows("referring", present))
    named = {key.rpartition(":")[2] for key in _keys(graphs) if key.removeprefix(CITES).startswith("named:")}
    resolution = Resolution(library)
    resolution.add(places, whole | written)
    matches = grouped((article, (key, found)) for (article, key), found in resolution.settle(replaced, named).items())
    citing = library.load([*matches, *resolution.whole])
    fresh = {article.id for article, old, _ in changes if not old.nodes}
    edges = grouped((row["article"], _edge(row)) for row in library.rows("joins", citing.keys() - fresh))
    plans = [
        _Joins(library, stored, edges.get(id, []), dict(matches.get(id, ())), is_whole=id in resolution.whole)
        for id, stored in citing.items()
    ]
    library.load(cited for plan in plans for cited in plan.to_search)
    writer.write_edges(
        transaction, [edge for plan in plans for edge in plan.stored()], [e for plan in plans for e in plan.wanted()]
    )
    return list(citing)


def _texts(graph: Graph) -> list[tuple[object, ...]]:
    kept = (node.properties for node in graph.nodes if node.label == "MathKBText")
    return [(said.get("text"), said.get("removed")) for said in kept]


def _joined_by(graph: Graph) -> tuple[object, ...]:
    """All of an article's own that its edges into others depend on. Most corrections leave it as it is."""
    entries = [node.properties.get("entry") for node in graph.nodes if node.label == "MathKBText"]
    said = (node.properties.get("data", "") for node in graph.nodes if node.label == "Assertion")
    return _texts(graph), entries, {data for data in said if '"elsewhere":' in data}


def _keys(graphs: Iterable[Graph]) -> Iterator[str]:
    for node in (node for graph in graphs for node in graph.nodes):
        if key := node.properties.get({"MathKBKey": "key", "Reference": "_printed"}.get(node.label, "")):
            yield key


def _edge(row: dict[str, Any]) -> tuple[Edge, str]:
    """A stored edge, with the article that it ends in."""
    kind, starts, start, ends, end, properties, element, cited = row["edge"]
    return Edge(kind, our_label(starts), start, our_label(ends), end, properties, element), cited


class _Joins:
    """The edges from one article into others, as far as some of its entries have been matched anew."""

    def __init__(
        self,
        library: Library,
        citing: StoredArticle,
        edges: list[tuple[Edge, str]],
        matches: dict[str, list[WorkMatch]],
        *,
        is_whole: bool,
    ) -> None:
        self._library, self._citing, self._edges, self._is_whole = library, citing, edges, is_whole
        self._matches = {reference_id(citing.id, key): found for key, found in matches.items()}
        referred = grouped((edge.start, cited) for edge, cited in edges if edge.type == "REFERS_TO")
        self._touched = {cited for id in self._matches for cited in referred.get(id, ())}
        self._referred = referred | {id: [match.article for match in found] for id, found in self._matches.items()}
        self._touched |= {cited for id in self._matches for cited in self._referred[id]}
        self._claims = grouped((reference_id(citing.id, claim.key), claim) for claim in believed_claims(citing))
        self.to_search = {cited for id in self._claims for cited in self._referred.get(id, ())} & self._touched

    def stored(self) -> Iterator[Edge]:
        for edge, cited in self._edges:
            if self._is_whole or (edge.start in self._matches if edge.type == "REFERS_TO" else cited in self._touched):
                yield edge

    def wanted(self) -> Iterator[Edge]:
        for id, found in self._matches.items():
            for match in found:
                said = {"score": match.score, "evidence": match.evidence}
                yield Edge("REFERS_TO", "Reference", id, "Article", match.article, said)
        for id in sorted({cited for some in self._referred.values() for cited in some} & self._touched):
            yield Edge("CITES", "Article", self._citing.id, "Article", id)
        verdicts = self._verdicts()
        for cited in self._library.load([*self.to_search, *verdicts]).values():
            claims = {(c.premise, c.result): c for c in (*self._found(cited), *verdicts.get(cited.id, ()))}
            ours, theirs = addresses(self._citing.entry.article), addresses(cited.entry.article)
            for claim in (claim for claim in claims.values() if claim.kind != "rejected"):
                start, end = ours[claim.result], theirs[claim.premise]
                said = {"kind": claim.kind, "source": claim.source, "score": claim.score, "evidence": claim.evidence}
                yield Edge("DERIVED_FROM" if start[0] == end[0] == "Equation" else "DEPENDS_ON", *start, *end, said)

    def _found(self, cited: StoredArticle) -> list[Claim]:
        """The edges that its citations of one paper give, the best last."""
        article = self._citing.entry.article
        targets = []
        for entry in {entry.key: entry for entry in article.bibliography}.values():
            id = reference_id(article.id, entry.key)
            if id in self._claims and cited.id in self._referred.get(id, ()):
                # In an entry of several works, a locator does not say which of them it is in.
                claims = [replace(c, locator=None) if entry.further else c for c in self._claims[id]]
                targets += find_targets(article, entry, claims, self._library.searchable(cited))
        ranked = sorted(targets, key=target_rank, reverse=True)
        return [Claim(one.premise, one.result, "predicted", one.source, one.score, one.evidence) for one in ranked]

    def _verdicts(self) -> dict[str, list[Claim]]:
        """By cited article, what a person has said of edges into it, the latest last."""
        verdicts: dict[str, list[Claim]] = {}
        for given in self._citing.assertions:
            far = given.elsewhere
            cited = far and far.article and far.result and self._library.named(far.article)
            if far and far.result and cited and cited != self._citing.id and (self._is_whole or cited in self._touched):
                premise = pinned(self._library.load([cited])[cited].entry.article, far.result)
                if premise and (result := pinned(self._citing.entry.article, given.pins[0])):
                    verdicts.setdefault(cited, []).append(Claim(premise, result, given.kind, USER, 1.0, given.evidence))
        return verdicts


def pinned(article: Article, pin: Pin) -> str | None:
    """The anchor of a pinned result. A paper that was removed and added again may have new keys, but has its text."""
    found = [item for item in article.results if item.key == pin.key]
    found = found or [item for item in article.results if as_result(article, item).latex == pin.latex]
    return found[0].anchor if len(found) == 1 else None
