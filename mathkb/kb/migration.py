"""Brings a store of format 1 to the present format.

Each batch of articles is one transaction, and the format's marker is written last, so a killed migration goes on where
it stopped. Until then the store still holds all that the earlier mathkb reads.
"""

import logging
import zlib
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from mathkb.cypher.declarations import OWNER
from mathkb.cypher.schema import FORMAT_VERSION
from mathkb.kb import indexes
from mathkb.kb.backups.backup_file import UPGRADE_NOTICE, converted
from mathkb.kb.writing import projection, saving
from mathkb.model.graph import Edge, Graph, Node
from mathkb.model.overlay import believed
from mathkb.store.store import Store
from mathkb.store.transaction import Transaction
from mathkb.support import progress
from mathkb.support.batches import batches, grouped

_EQUATIONS_PER_TRANSACTION = 1500
_NOW_OURS = {"Article": "aliases", "Equation": "page", "Identifier": "type"}  # properties that format 2 adds
_NO_LONGER_USED = {"MathKBText": ["data"], "MathKBListing": ["least_score", *(f"words{at}" for at in range(8))]}
_LARGE_STORE = 20  # articles; its migration takes long enough to be announced

_log = logging.getLogger("mathkb")


def migrate(store: Store) -> None:
    store.create_schema()
    while pending := store.rows("format-1-ids"):
        if len(pending) >= _LARGE_STORE:
            _log.warning(f"Migrating {len(pending):,} articles to format {FORMAT_VERSION}. It is safe to interrupt.")
        for some in batches(
            progress.counted("Migrating articles", pending, len(pending)),
            _EQUATIONS_PER_TRANSACTION,
            lambda row: 20 + row["size"],
        ):
            rows = store.rows("format-1-articles", ids=[row["id"] for row in some])
            store.write(partial(_write, rows, {row["id"]: _graph(row) for row in rows}))
    while store.write(lambda transaction: transaction.column("format-1-library-edges")[0]):
        pass
    for qids in batches(store.column("format-1-concepts"), 2000):
        store.write(partial(_name_concepts, qids))
    store.mark_format()
    _log.warning(f"The store now has format {FORMAT_VERSION}. {UPGRADE_NOTICE}")
    for ids in batches(store.column("kept-ids"), 200):
        unused = [Node(label, id, dict.fromkeys(names)) for label, names in _NO_LONGER_USED.items() for id in ids]
        store.write(partial(Transaction.update, changes=unused))


def _name_concepts(qids: list[str], transaction: Transaction) -> None:
    named = map(projection.with_search_names, transaction.graph("Concept", qids).nodes)
    transaction.update(replace(node, properties={"_names": node.properties["_names"]}) for node in named)


def _graph(row: dict[str, Any]) -> Graph:
    entry = row["data"] and msgspec.json.decode(zlib.decompress(row["data"]))
    raw = {"id": row["id"], "entry": entry, "assertions": list(map(msgspec.json.decode, row["assertions"]))}
    stored = converted(raw, 1).stored()
    return projection.graph_of(stored, None if stored.removed else believed(stored))


def _write(rows: list[dict[str, Any]], wanted: dict[str, Graph], transaction: Transaction) -> None:
    # Another command may have migrated or changed some of them since they were read.
    ids = [row["id"] for row in transaction.rows("format-1-articles", ids=list(wanted)) if row in rows]
    keyed = (node for id in ids for node in wanted[id].nodes if "_key" in node.properties)
    transaction.update(replace(node, properties={"_key": node.properties["_key"]}) for node in keyed)
    transaction.update(Node("MathKBListing", id, {"stamp": None, "origin": None}) for id in ids)
    stored = transaction.graphs(ids, to_change=True)
    for node in (node for graph in stored.values() for node in graph.nodes):
        if (name := _NOW_OURS.get(node.label)) in node.properties:
            transaction.update([replace(node, properties={f"own_{name}": node.properties[name]})])
            _log.warning(f"Your property {name} of {node.key} is now own_{name}, since mathkb uses that name.")
    graphs = [(id, _adopted(stored[id], wanted[id]), wanted[id]) for id in ids]
    saving.write(transaction, graphs)
    indexes.mend(transaction, graphs)


def _adopted(stored: Graph, wanted: Graph) -> Graph:
    """Format 1 left its edges unmarked. Ours are those that its records give; the rest are a user's."""

    def ends(edge: Edge) -> tuple[str, str, str]:
        return edge.type, edge.start, edge.end

    unmarked = grouped((ends(edge), edge) for edge in stored.edges)
    edges = []
    for edge in wanted.edges:
        if alike := unmarked.get(ends(edge)):
            given = edge.properties.items()
            ours = max(
                alike, key=lambda old: (OWNER in old.properties, sum(old.properties.get(k) == v for k, v in given))
            )
            alike.remove(ours)
            edges.append(replace(ours, properties={OWNER: False} | ours.properties))
    # Where a pin has been put right, the edges that it used to give are still there, with our evidence.
    evidence = {edge.properties.get("evidence") for edge in wanted.edges} - {None, ""}
    for edge in (edge for alike in unmarked.values() for edge in alike):
        said = edge.properties.get("evidence")
        is_ours = isinstance(said, str) and said in evidence and "score" in edge.properties and "#" in edge.start
        is_ours = is_ours and edge.end.partition("#")[0] in (edge.start.partition("#")[0], edge.end)
        edges.append(replace(edge, properties={OWNER: False} | edge.properties) if is_ours else edge)
    return Graph(stored.nodes, edges)
