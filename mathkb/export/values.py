"""The properties that leave the store, in a form that every format can hold."""

import re
from pathlib import PureWindowsPath
from typing import Any

from mathkb.cypher.declarations import Property
from mathkb.cypher.schema import EDGES, NODES
from mathkb.model.graph import Edge, Node

# XML cannot hold these, and RDF is often converted to it.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    return _UNWRITABLE.sub("", text)


def declared(element: Node | Edge) -> tuple[Property, ...]:
    return (NODES[element.label] if isinstance(element, Node) else EDGES[element.type]).properties


def exported(element: Node | Edge) -> dict[str, Any]:
    """The element's public properties that have a value, each of its declared type, in the schema's order."""
    values: dict[str, Any] = {}
    for property in declared(element):
        value = element.properties.get(property.name)
        if value is None or not property.public:
            continue
        if property.type == "string":
            value = writable(value)
        elif property.type == "list":
            value = [writable(item) for item in value]
        elif property.type == "float":
            value = float(value)
        if value not in ("", []):
            values[property.name] = value
    # An export is made to be passed on, and the folders of a local path are nobody else's business.
    if isinstance(element, Node) and element.label == "Article" and "://" not in values.get("source", "://"):
        values["source"] = PureWindowsPath(values["source"]).name
    return values
