"""Saves changed articles. Every write of an article, whatever its cause, goes through `save`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mathkb.cypher.schema import ARTICLE_NODES, BROADER_EDGES, NODES, SET_ASIDE
from mathkb.kb import indexes
from mathkb.kb.joining import joins, lent_names
from mathkb.kb.papers import set_aside_warning
from mathkb.kb.writing import projection
from mathkb.model import Concept
from mathkb.model.entry import Entry, StoredArticle
from mathkb.model.graph import Edge, Graph, Node
from mathkb.model.overlay import believed
from mathkb.model.paper import Paper
from mathkb.store import writer
from mathkb.store.transaction import Transaction

NODES_PER_TRANSACTION = 5000
_NODES_PER_ARTICLE = 20  # stands for its text and mentions, so that tiny papers do not make endless batches
_PRIVATE = set(ARTICLE_NODES) - {"MathKBKey"}

Change = tuple[StoredArticle, Sequence[str]]  # an article, and the ids of the stored ones that it takes the place of


class Begun(NamedTuple):
    """A new article, most of whose graph a transaction has made before its turn."""

    article: StoredArticle
    paper: Paper
    graph: Graph
    rest: Graph


def weight(entry: Entry) -> int:
    """About how many nodes it has."""
    return _NODES_PER_ARTICLE + len(entry.article.equations) + len(entry.analysis.identifiers)


def save(
    transaction: Transaction,
    changes: Sequence[Change],
    *,
    refresh_concepts: bool = True,
    new_keys: Mapping[tuple[str, str], str] = {},
) -> dict[str, Paper]:
    """Brings the graph into line with these articles, and returns the papers that it now holds for them."""
    stored = transaction.graphs((old for _, olds in changes for old in olds), to_change=True)
    papers = {article.id: believed(article) for article, _ in changes if not article.removed}
    graphs = []
    for article, olds in changes:
        nodes, edges = [n for old in olds for n in stored[old].nodes], [e for old in olds for e in stored[old].edges]
        graphs.append((article.id, Graph(nodes, edges), projection.graph_of(article, papers.get(article.id))))
    _write_and_join(
        transaction, [article for article, _ in changes], papers, graphs, graphs, refresh_concepts, new_keys
    )
    return papers


def begin(transaction: Transaction, articles: Sequence[StoredArticle]) -> list[Begun]:
    """Makes those nodes and edges of new articles that are theirs alone, and that no lookup by name finds."""
    begun, own = [], Graph()
    for article in articles:
        graph = projection.graph_of(article, paper := believed(article))
        rest = Graph()
        for node in graph.nodes:
            (own if node.label in _PRIVATE else rest).nodes.append(node)
        for edge in graph.edges:
            (own if edge.end_label in _PRIVATE else rest).edges.append(edge)
        begun.append(Begun(article, paper, graph, rest))
    transaction.connect(own.edges, transaction.create(own.nodes))
    return begun


def finish(transaction: Transaction, begun: Sequence[Begun]) -> dict[str, Paper]:
    """Does the rest of what `save` does."""
    papers = {one.paper.id: one.paper for one in begun}
    whole, rest = ([(one.paper.id, Graph(), getattr(one, part)) for one in begun] for part in ("graph", "rest"))
    _write_and_join(transaction, [one.article for one in begun], papers, whole, rest, True, {})
    return papers


def _write_and_join(
    transaction: Transaction,
    articles: Sequence[StoredArticle],
    papers: Mapping[str, Paper],
    graphs: Sequence[tuple[str, Graph, Graph]],
    unwritten: Sequence[tuple[str, Graph, Graph]],
    refresh_concepts: bool,
    new_keys: Mapping[tuple[str, str], str],
) -> None:
    """Writes the concepts, what is `unwritten` of the graphs, and all that joins them to the library."""
    labels = {qid: label for paper in papers.values() for qid, label in paper.concepts.items()}
    add_concepts(transaction, labels, refresh_concepts)
    for id, nodes in write(transaction, unwritten, new_keys).items():
        if id in papers:
            papers[id].warnings[:0] = (set_aside_warning(node.properties) for node in nodes)
    lent_names.mend(transaction, graphs)
    written = [(article, old, new) for article, (_, old, new) in zip(articles, graphs, strict=True)]
    indexes.mend(transaction, graphs, joins.mend(transaction, written))


def write(
    transaction: Transaction, graphs: Sequence[tuple[str, Graph, Graph]], new_keys: Mapping[tuple[str, str], str] = {}
) -> dict[str, list[Node]]:
    """Writes articles' graphs, after those of the library's nodes that they bring along."""
    shared = {
        repr(node): node for _, _, wanted in graphs for node in wanted.nodes if NODES[node.label].owner == "library"
    }
    # Papers spell a term differently, and their order must not decide its name.
    transaction.merge((shared[spelling] for spelling in sorted(shared)), plainest=True)
    own = [
        (id, stored, Graph([node for node in wanted.nodes if NODES[node.label].owner != "library"], wanted.edges))
        for id, stored, wanted in graphs
    ]
    renamed = {address: key for _, old, new in graphs for address, key in projection.renamed_meanings(old, new)}
    return writer.write_articles(transaction, own, {**renamed, **new_keys})


def save_one(transaction: Transaction, article: StoredArticle) -> Paper | None:
    """Saves a change to one stored article. Of a removed one, nothing is kept unless something of the user's is."""
    paper = save(transaction, [(article, [article.id])], refresh_concepts=False).get(article.id)
    if not paper and not article.assertions and not transaction.graphs([article.id], [SET_ASIDE])[article.id].nodes:
        erase(transaction, [article.id])
    return paper


def erase(transaction: Transaction, ids: Sequence[str]) -> None:
    """Deletes all that is kept of removed articles."""
    graphs = transaction.graphs(ids).values()
    transaction.delete(node for graph in graphs for node in graph.nodes)
    writer.prune(transaction, {(edge.end_label, edge.end) for graph in graphs for edge in graph.edges})


def write_concepts(transaction: Transaction, nodes: Sequence[Node], edges: Iterable[Edge]) -> None:
    """Adds or updates concepts, with their edges to broader ones."""
    stored = transaction.graph("Concept", (node.key for node in nodes), to_change=True)
    transaction.merge(map(projection.with_search_names, nodes))
    writer.write_edges(transaction, (edge for edge in stored.edges if edge.type in BROADER_EDGES), edges)


def add_concepts(transaction: Transaction, labels: Mapping[str, str], refresh: bool) -> None:
    """Stores these concepts and all broader ones as the vocabulary describes them; with `refresh`, stored ones too."""

    def versions(qids: Iterable[str]) -> dict[str, str | None]:
        return {row["qid"]: row["vocabulary"] for row in transaction.rows("concept-versions", qids=sorted(qids))}

    stored = versions(labels)
    wanted = {qid for qid in labels if refresh or qid not in stored}
    if not wanted:
        return
    from mathkb.linking.vocabulary import load_vocabulary

    vocabulary = load_vocabulary()
    known, seen = vocabulary.concepts, set(labels)
    nodes: list[Node] = []
    edges: list[Edge] = []
    while wanted:
        for qid in sorted(wanted):
            if qid in known and stored.get(qid) != vocabulary.version:
                nodes.append(projection.concept_node(known[qid], vocabulary.version))
                edges += (edge for edge in projection.broader_edges(known[qid]) if edge.end in known)
            elif qid not in stored:
                nodes.append(projection.concept_node(Concept(qid, labels[qid]), None))
        wanted = {edge.end for edge in edges} - seen
        seen |= wanted
        stored = versions(wanted) if wanted else {}
    write_concepts(transaction, nodes, edges)
