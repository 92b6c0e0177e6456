"""The public graph in a few lines, for an assistant that writes Cypher."""

from collections.abc import Iterator

from mathkb.cypher.declarations import EdgeType, NodeType
from mathkb.cypher.schema import EDGES, NODES

ADVICE = (
    "Properties are text unless a type is given, so quote ids and numbers: {article: '2303.08043', number: '7'}. "
    "Derivations point from a result to its premise. Bound paths, as in *1..5, and use ORDER BY before paging. "
    "Example: MATCH (s:Statement) WHERE toLower(s.text) CONTAINS 'compact' RETURN s.article, s.anchor, s.text"
)


def schema_rows() -> Iterator[str]:
    for node in NODES.values():
        if node.public:
            yield f"(:{node.label}{_properties(node)}) {node.description}"
    for edge in EDGES.values():
        start, end = ("|".join(labels) for labels in (edge.starts, edge.ends))
        yield f"(:{start})-[:{edge.type}{_properties(edge)}]->(:{end}) {edge.description}"


def _properties(declared: NodeType | EdgeType) -> str:
    names = [one.name if one.type == "string" else f"{one.name}: {one.type}" for one in declared.public_properties]
    return f" {{{', '.join(names)}}}" if names else ""
