"""The properties, labels and edges that a user has given mathkb's nodes in Cypher, as a backup holds them."""

import base64
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from neo4j import spatial, time

from mathkb.cypher import generated
from mathkb.cypher.declarations import OWNER
from mathkb.cypher.schema import NODES, SET_ASIDE, SET_ASIDE_EDGE
from mathkb.kb.writing.projection import node as new_node
from mathkb.model.graph import Edge, Node
from mathkb.store.transaction import Reader, Transaction, our_label
from mathkb.store.writer import identity, users_properties
from mathkb.support.batches import grouped
from mathkb.support.digest import digest

_TIMES: dict[str, Any] = {kind.__name__: kind for kind in (time.Date, time.Time, time.DateTime, time.Duration)}
_POINTS = {
    7203: spatial.CartesianPoint,
    9157: spatial.CartesianPoint,
    4326: spatial.WGS84Point,
    4979: spatial.WGS84Point,
}


class NodeName(Struct, frozen=True):
    """A node by what no edit changes."""

    label: str
    key: str  # its private key within its article, or its public one if it is the library's
    article: str | None = None


class Addition(Struct, omit_defaults=True):
    node: NodeName
    set_aside: bool = False
    labels: tuple[str, ...] = ()
    properties: dict[str, Any] = {}
    edges: list[tuple[str, NodeName, dict[str, Any]]] = []  # those that leave it: type, end and properties

    @property
    def names(self) -> list[NodeName]:
        return [self.node, *(end for _, end, _ in self.edges)]


def read_additions(reader: Reader, articles: Sequence[str] | None) -> list[Addition]:
    """Those on the nodes of these articles, or else on the library's nodes."""
    found = []
    for label, declared in NODES.items():
        if (declared.public or label == SET_ASIDE) and declared.owner == ("library" if articles is None else "article"):
            for row in reader.run(generated.added_to(label), {"values": articles}):
                node = Node(label, row["properties"][declared.key], row["properties"])
                edges = [_edge(kind, said, _name(our_label(labels), end)) for kind, said, labels, end in row["edges"]]
                labels, said = tuple(sorted({*row["labels"]} - {label})), _plain(users_properties(node))
                found.append(Addition(_name(label, node.properties), label == SET_ASIDE, labels, said, edges))
    return found


def write_set_aside(transaction: Transaction, additions: Iterable[Addition]) -> None:
    """Makes the nodes that were set aside, so that any edge can then be made."""
    names = [addition.node for addition in additions if addition.set_aside]
    nodes, _ = _stored(transaction, names)
    transaction.create(
        new_node(SET_ASIDE, id=digest(repr(name)), article=name.article, _label=name.label, _key=name.key)
        for name in names
        if name not in nodes
    )


def write_additions(transaction: Transaction, additions: Sequence[Addition]) -> None:
    """Adds whatever of them the store lacks."""
    nodes, present = _stored(transaction, [name for addition in additions for name in addition.names])
    edges = []
    for addition in (addition for addition in additions if addition.node in nodes):
        start = nodes[addition.node]
        said = users_properties(Node(start.label, start.key, _typed(addition.properties)))
        transaction.update([Node(start.label, start.key, said)])
        for label in {*addition.labels} - {*start.more_labels, *NODES}:
            transaction.each(generated.relabel_nodes(start.label, label, beside=True), [start.key])
        for kind, name, properties in addition.edges:
            if (end := nodes.get(name)) and properties not in present.get((start.key, kind, end.key), []):
                edges.append(Edge(kind, start.label, start.key, end.label, end.key, _typed(properties)))
    transaction.connect_as_given(edges)


def _stored(
    reader: Reader, names: Sequence[NodeName]
) -> tuple[dict[NodeName, Node], dict[tuple[str, str, str], list[Any]]]:
    """The nodes of these names, and the user's edges that leave them."""
    graphs = list(reader.graphs({name.article for name in names if name.article}).values())
    shared = grouped((name.label, name.key) for name in names if not name.article)
    graphs += (reader.graph(label, keys) for label, keys in shared.items())
    found = sorted((node for graph in graphs for node in graph.nodes), key=lambda node: node.label != SET_ASIDE)
    edges = (edge for graph in graphs for edge in graph.edges if OWNER not in edge.properties)
    present = grouped(((edge.start, edge.type, edge.end), _plain(edge.properties)) for edge in edges)
    return {_name(node.label, node.properties): node for node in found}, present


def _edge(kind: str, properties: dict[str, Any], end: NodeName) -> tuple[str, NodeName, dict[str, Any]]:
    """What a user gave an edge of ours travels as if set aside, and the next write puts it back."""
    if OWNER not in properties:
        return kind, end, _plain(properties)
    return SET_ASIDE_EDGE, end, _plain(users_properties(Edge(kind, "", "", "", "", properties))) | {"_type": kind}


def _name(label: str, properties: dict[str, Any]) -> NodeName:
    declared = NODES[label]
    if declared.owner != "article":
        return NodeName(label, properties[declared.key])
    return NodeName(*identity(Node(label, properties[declared.key], properties)), properties[declared.article_property])


def _plain(value: Any) -> Any:
    """Properties as JSON. A property cannot be a map, so a map can stand for a value that JSON lacks."""
    match value:
        case dict():
            return {name: _plain(item) for name, item in value.items()}
        case spatial.Point():
            return {"srid": value.srid, "coordinates": list(value)}
        case bytes() | bytearray():
            return {"bytes": base64.b64encode(value).decode()}
        case list():
            return [_plain(item) for item in value]
    return {type(value).__name__: value.iso_format()} if type(value).__name__ in _TIMES else value


def _typed(properties: dict[str, Any]) -> dict[str, Any]:
    def typed(value: Any) -> Any:
        match value:
            case {"srid": srid, "coordinates": coordinates}:
                return _POINTS[srid](coordinates)
            case {"bytes": text}:
                return base64.b64decode(text)
            case dict():
                [(kind, text)] = value.items()
                return _TIMES[kind].from_iso_format(text)
        return [typed(item) for item in value] if isinstance(value, list) else value

    return {name: typed(value) for name, value in properties.items() if name != OWNER}


def fault_of(addition: Addition) -> str | None:
    """What keeps an addition from being stored, if anything does."""
    try:
        for properties in (addition.properties, *(said for _, _, said in addition.edges)):
            _typed(properties)
    except (KeyError, TypeError, ValueError):
        return f"a property added to {addition.node.key} has no known type"
    if any(name.label not in NODES for name in addition.names) or not all(
        (*addition.labels, *(e[0] for e in addition.edges))
    ):
        return f"what was added to {addition.node.key} has an unknown label or no type"
    return None
