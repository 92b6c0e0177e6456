"""The graph for graph tools: GraphML, DOT and networkx. A node's id is `LABEL:KEY`, which GraphML escapes."""

import json
import re
import textwrap
from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING, Any, TextIO

from mathkb.cypher.declarations import Property
from mathkb.cypher.schema import EDGES, NODES
from mathkb.export.values import exported, writable
from mathkb.model.graph import Edge, Node

if TYPE_CHECKING:
    import networkx

_GRAPHML_TYPES = {"integer": "long", "float": "double", "boolean": "boolean"}
_XML_WHITESPACE = str.maketrans({"\r": "&#13;", "\n": "&#10;", "\t": "&#9;"})  # a parser would normalise it
_DOT_NODES = {
    "Article": "shape=note",
    "Equation": "shape=box",
    "Concept": 'shape=box, style="rounded,filled", fillcolor="#e8f0fe"',
}
_DOT_EDGES = {"DERIVED_FROM": "penwidth=1.5", "DERIVATION_CLAIM": "style=dotted"}
_DOT_LINE, _DOT_LINES = 50, 6


def to_networkx(elements: Iterable[Node | Edge]) -> "networkx.MultiDiGraph[str]":
    """Nodes and edges keep their properties, and their label or type is in `type`."""
    import networkx

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for element in elements:
        if isinstance(element, Node):
            graph.add_node(_node_id(element.label, element.key), **_attributes(element))
        else:
            graph.add_edge(*_ends(element), **_attributes(element))
    return graph


def write_graphml(elements: Iterable[Node | Edge], file: TextIO) -> None:
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    file.write(_graphml_keys("node", [p for node in NODES.values() if node.public for p in node.properties]))
    file.write(_graphml_keys("edge", [p for edge in EDGES.values() for p in edge.properties]))
    file.write('<graph edgedefault="directed">\n')
    for element in elements:
        if isinstance(element, Node):
            tag, place = "node", f'id="{_name_token(_node_id(element.label, element.key))}"'
        else:
            tag, place = "edge", 'source="{}" target="{}"'.format(*map(_name_token, _ends(element)))
        data = "".join(f'<data key="{tag}_{name}">{_xml(value)}</data>' for name, value in _attributes(element).items())
        file.write(f"<{tag} {place}>{data}</{tag}>\n")
    file.write("</graph>\n</graphml>\n")


def write_dot(elements: Iterable[Node | Edge], file: TextIO) -> None:
    """Arrows point from a result up to its premise."""
    file.write(
        "digraph mathkb {\n  rankdir=BT;\n  node [fontname=Helvetica];\n  edge [fontname=Helvetica, fontsize=9];\n"
    )
    for element in elements:
        values = exported(element)
        if isinstance(element, Node):
            subject = _dot(_node_id(element.label, element.key))
            caption, style = _caption(element, values), _DOT_NODES.get(element.label, "shape=ellipse")
        else:
            subject = " -> ".join(map(_dot, _ends(element)))
            score = f" {values['score']:.2f}" if "score" in values else ""
            caption = f"{values.get('kind', element.type.lower().replace('_', ' '))}{score}"
            style = _DOT_EDGES.get(element.type, "color=gray50")
        lines = textwrap.wrap(caption[: 2 * _DOT_LINE * _DOT_LINES], _DOT_LINE, max_lines=_DOT_LINES, placeholder=" …")
        label = _dot("\n".join(lines).replace("&", "&amp;"))  # Graphviz expands entities in labels
        file.write(f"  {subject} [label={label}, {style}];\n")
    file.write("}\n")


def _node_id(label: str, key: str) -> str:
    return f"{label}:{writable(key)}"


def _name_token(text: str) -> str:
    """Escapes a node's id as the NMTOKEN that GraphML requires, as ISO 9075 does: `#` becomes `_x0023_`."""
    return re.sub(r"[^A-Za-z0-9.:_-]|_(?=x)", lambda found: f"_x{ord(found[0]):04X}_", text)


def _ends(edge: Edge) -> tuple[str, str]:
    return _node_id(edge.start_label, edge.start), _node_id(edge.end_label, edge.end)


def _attributes(element: Node | Edge) -> dict[str, Any]:
    values = exported(element)
    if isinstance(element, Node):
        return {"type": element.label, "label": _caption(element, values), **values}
    return {"type": element.type, "label": element.type, **values}


def _caption(node: Node, values: dict[str, Any]) -> str:
    match node.label, values:
        case "Equation", {"number": number, "latex": latex}:
            return f"({number}) {latex}"
        case "Identifier", {"symbol": symbol, "name": name}:
            return f"{symbol}: {name}"
    names = (values[name] for name in ("label", "title", "latex", "symbol") if name in values)
    return next(names, writable(node.key))


def _graphml_keys(tag: str, properties: list[Property]) -> str:
    types = {"type": "string", "label": "string"}
    types |= {p.name: _GRAPHML_TYPES.get(p.type, "string") for p in properties if p.public}
    return "".join(
        f'<key id="{tag}_{name}" for="{tag}" attr.name="{name}" attr.type="{type}"/>\n' for name, type in types.items()
    )


def _xml(value: Any) -> str:
    """GraphML has no lists, so they are written as JSON."""
    return escape(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).translate(_XML_WHITESPACE)


def _dot(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r") + '"'
