"""The properties that leave the store, in a form that every format can hold."""

import re
from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any

from mathkb.cypher.declarations import Property, PropertyType
from mathkb.cypher.schema import EDGES, NODES
from mathkb.model.graph import Edge, Node

# XML cannot hold these, and RDF is often converted to it.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    return text if text.isprintable() else _UNWRITABLE.sub("", text)


def exported(element: Node | Edge) -> dict[str, Any]:
    """The element's public properties that have a value, each of its declared type, in the schema's order."""
    owner = element.label if isinstance(element, Node) else element.type
    declared = (NODES.get(owner) or EDGES[owner]).public_properties
    values = ((found.name, exporter(owner, found)(element.properties.get(found.name))) for found in declared)
    return {name: value for name, value in values if value is not None}


def exporter(owner: str, found: Property) -> Callable[[Any], Any]:
    """What gives a value of this property its exported form, or None if it is absent or empty."""
    return _source if (owner, found.name) == ("Article", "source") else _EXPORTERS[found.type]


def _text(value: str | None) -> str | None:
    return (value and writable(value)) or None


def _source(value: str | None) -> str | None:
    """An export is made to be passed on, and the folders of a local path are nobody else's business."""
    text = _text(value)
    return text if text is None or "://" in text else PureWindowsPath(text).name


_EXPORTERS: dict[PropertyType, Callable[[Any], Any]] = {
    "string": _text,
    "list": lambda items: [writable(item) for item in items] if items else None,
    "float": lambda number: None if number is None else float(number),
    "integer": lambda number: number,
    "boolean": lambda truth: truth,
}
