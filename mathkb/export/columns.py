"""Many nodes of one label, or edges of one kind, as columns. A library is read and described far quicker so."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from mathkb.cypher.declarations import EdgeType, NodeType
from mathkb.cypher.schema import EDGES, NODES
from mathkb.model.graph import Edge, Node
from mathkb.support.batches import grouped

Columns = dict[str, Sequence[Any]]  # by public property; None where there is no value, and a tuple for a list

_ELEMENTS_PER_TABLE = 500


class NodeTable(Struct, frozen=True):
    label: str
    keys: Sequence[str]
    columns: Columns


class EdgeTable(Struct, frozen=True):
    type: str
    start_label: str
    starts: Sequence[str]
    end_label: str
    ends: Sequence[str]
    columns: Columns


Table = NodeTable | EdgeTable


def columns_of(declared: NodeType | EdgeType, values: Iterable[Sequence[Any]]) -> Columns:
    """From the values of each public property in turn. Those of another type, which a user has set, are left out."""
    return {found.name: found.column(own) for found, own in zip(declared.public_properties, values, strict=True)}


def as_tables(elements: Iterable[Node | Edge | Table]) -> Iterator[Table]:
    """Loose nodes and edges are gathered a few hundred at a time, and so lose their order."""
    loose: list[Node | Edge] = []
    for element in elements:
        if isinstance(element, Node | Edge):
            loose.append(element)
        else:
            yield element
        if len(loose) == _ELEMENTS_PER_TABLE:
            yield from _gathered(loose)
            loose.clear()
    yield from _gathered(loose)


def nodes_in(table: NodeTable) -> Iterator[Node]:
    return (Node(table.label, *row) for row in zip(table.keys, _rows(table.columns, table.keys), strict=True))


def edges_in(table: EdgeTable) -> Iterator[Edge]:
    rows = zip(table.starts, table.ends, _rows(table.columns, table.starts), strict=True)
    return (Edge(table.type, table.start_label, start, table.end_label, end, said) for start, end, said in rows)


def _rows(columns: Columns, keys: Sequence[str]) -> Iterator[dict[str, Any]]:
    for _, *row in zip(keys, *columns.values(), strict=True):
        said = zip(columns, row, strict=True)
        yield {name: list(value) if type(value) is tuple else value for name, value in said if value is not None}


def _gathered(elements: list[Node | Edge]) -> Iterator[Table]:
    def columns(declared: NodeType | EdgeType, alike: Sequence[Node | Edge]) -> Columns:
        names = (found.name for found in declared.public_properties)
        return columns_of(declared, ([one.properties.get(name) for one in alike] for name in names))

    for label, nodes in grouped((one.label, one) for one in elements if isinstance(one, Node)).items():
        yield NodeTable(label, [node.key for node in nodes], columns(NODES[label], nodes))
    kinds = grouped(((one.type, one.start_label, one.end_label), one) for one in elements if isinstance(one, Edge))
    for (kind, start, end), edges in kinds.items():
        starts, ends = [edge.start for edge in edges], [edge.end for edge in edges]
        yield EdgeTable(kind, start, starts, end, ends, columns(EDGES[kind], edges))
