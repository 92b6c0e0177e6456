"""A query's result as RDF: its table, and the part of the graph that its rows name."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

from mathkb.cypher.schema import NODES
from mathkb.errors import UsageError
from mathkb.export import DEFAULT_BASE, choose_format
from mathkb.export.triples import PREFIXES, Description, Iri, Value, about, describe, node_iri
from mathkb.export.values import writable
from mathkb.kb.graph_stream import GraphStream
from mathkb.model.graph import Edge, Graph, Node
from mathkb.store.store import Store
from mathkb.store.user_query import QueryResult
from mathkb.support.digest import digest

_RESULT_SET = "http://www.w3.org/2001/sw/DataAccess/tests/result-set#"
_KEYS = {label: node.key for label, node in NODES.items() if node.public}


def write_result(store: Store, result: QueryResult, file: TextIO, format: str) -> None:
    write_rdf = choose_format(format).write_rdf
    if write_rdf is None:
        raise UsageError("a query's result is written as csv, turtle, ntriples or jsonld; choose one of these")
    write_rdf(chain(_table(result), describe(_named_part(store, result), DEFAULT_BASE)), file)


def _table(result: QueryResult) -> Iterator[Description]:
    """In the W3C's vocabulary for result sets."""

    def term(name: str) -> Iri:
        return Iri(_RESULT_SET + name)

    table = Iri(f"{DEFAULT_BASE}result/{digest(json.dumps(result.rows))}")
    variables = [(term("resultVariable"), writable(column)) for column in result.columns]
    yield about(table, [(Iri(PREFIXES["rdf"] + "type"), term("ResultSet")), *variables])
    for index, row in enumerate(result.rows, 1):
        solution = Iri(f"{table}/{index}")
        cells = {Iri(f"{solution}/{at}"): cell for at, cell in enumerate(row.items(), 1) if cell[1] is not None}
        yield about(table, [(term("solution"), solution)])
        yield about(solution, [(term("index"), index), *((term("binding"), binding) for binding in cells)])
        for binding, (column, value) in cells.items():
            yield about(binding, [(term("variable"), writable(column)), (term("value"), _value(value))])


def _value(cell: Any) -> Value:
    if isinstance(cell, int | float):
        return cell
    if node := _node(cell):
        return node_iri(*node)
    return writable(cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False))


def _node(cell: Any) -> tuple[str, str] | None:
    """The label and key, if the cell is one of mathkb's nodes."""
    match cell:
        case {"labels": [str(label)], "properties": dict(known)} if label in _KEYS and _KEYS[label] in known:
            return label, str(known[_KEYS[label]])
    return None


def _named_part(store: Store, result: QueryResult) -> Iterator[Node | Edge]:
    names: dict[str, set[str]] = defaultdict(set)  # article → node keys, anchors and printed numbers
    qids: set[str] = set()
    for record in _records(result.rows):
        known = {key.rpartition(".")[2]: value for key, value in record.items() if isinstance(value, str)}
        qids.update([known["qid"]] if "qid" in known else [])
        if article := known.get("article") or known.get("id"):
            names[article].add(known.get("id") or known.get("anchor") or known.get("number") or article)

    def named_in(article: str, graph: Graph) -> Graph:
        def is_named(node: Node) -> bool:
            number = node.properties.get("number") if node.label == "Equation" else None
            return node.key == article or not names[article].isdisjoint(
                (node.key, node.properties.get("anchor"), number)
            )

        nodes = list(filter(is_named, graph.nodes))
        kept = {node.key for node in nodes}
        edges = (edge for edge in graph.edges if edge.start in kept)
        return Graph(nodes, [e for e in edges if e.end in kept or e.end in qids or e.type in ("EXPRESSES", "DENOTES")])

    stream = GraphStream(store)
    yield from chain(stream.shared(("Concept", qid) for qid in qids), stream.articles(list(names), named_in))


def _records(value: Any) -> Iterator[dict[str, Any]]:
    """Every row, and every map within one, such as the properties of a node on a path."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _records(item)
