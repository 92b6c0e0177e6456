"""An equation that the prose names lends that term to the same formula in other papers."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from mathkb.linking.citations.twins import twin_score
from mathkb.model.entry import Traits
from mathkb.model.graph import Edge, Graph, Node
from mathkb.model.results import Result
from mathkb.store import writer
from mathkb.store.transaction import Transaction
from mathkb.support.batches import grouped

NAMED = "named-formula:"  # begins the lookup key of a paper that names the formula with this fingerprint


def named_fingerprints(graph: Graph) -> set[str]:
    """Those of the equations that state a term, and that say enough to have twins."""
    stating = {
        edge.start for edge in graph.edges if edge.type == "HAS_TERM" and edge.properties.get("role") == "states"
    }
    return _fingerprints(node for node in graph.nodes if node.key in stating)


def mend(transaction: Transaction, graphs: Sequence[tuple[str, Graph, Graph]]) -> None:
    """Lends anew the names of the formulas in some articles that were just written, given as they were and are."""
    present = _fingerprints(node for _, _, new in graphs for node in new.nodes)
    rows = transaction.rows("keyed", keys=[NAMED + fingerprint for fingerprint in sorted(present)], limit=1)
    named = {row["key"].removeprefix(NAMED) for row in rows}.union(*(named_fingerprints(old) for _, old, _ in graphs))
    if rows := transaction.rows("named-formulas", fingerprints=sorted(named)) if named else []:
        stored = (
            Edge("HAS_TERM", "Equation", row["id"], "Term", term, said, element)
            for row in rows
            for term, said, element in row["terms"]
            if said.get("_lent")
        )
        alike = grouped((row["fingerprint"], row) for row in rows).values()
        writer.write_edges(transaction, stored, [edge for same in alike for edge in _lent(same)])


def _lent(rows: list[dict[str, Any]]) -> Iterator[Edge]:
    """Among the equations of one fingerprint, each borrows a term from its surest twin in another paper."""
    results = {row["id"]: Result(*row["result"]) for row in rows}
    traits = {row["id"]: Traits(row["needs"], tuple(row["marks"] or ()), tuple(row["offsets"] or ())) for row in rows}
    own = {
        (row["id"], term): said.get("score", 1.0)
        for row in rows
        for term, said, _ in row["terms"]
        if said.get("role") == "states" and not said.get("_lent")
    }
    for id, result in results.items():
        offers = sorted(
            (round(score * twin, 2), lender, term)
            for (lender, term), score in own.items()
            if (id, term) not in own and results[lender].article != result.article
            if (twin := twin_score(traits[id], traits[lender]))
        )
        for score, lender, term in {offer[2]: offer for offer in offers}.values():
            evidence = f"the same formula is named so in {results[lender].name_in(result.article)}"
            said = {"role": "states", "score": score, "evidence": evidence, "_lent": True}
            yield Edge("HAS_TERM", "Equation", id, "Term", term, said)


def _fingerprints(nodes: Iterable[Node]) -> set[str]:
    return {
        node.properties["fingerprint"] for node in nodes if node.label == "Equation" and "_needs" in node.properties
    }
