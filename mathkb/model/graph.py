"""Plain nodes and edges: what the store writes and what the exporters read. `cypher/schema.py` says which exist."""

from typing import Any

from msgspec import Struct


class Node(Struct, frozen=True):
    label: str
    key: str  # the value of the label's key property, which `properties` holds too
    properties: dict[str, Any]


class Edge(Struct, frozen=True):
    type: str
    start_label: str
    start: str
    end_label: str
    end: str
    properties: dict[str, Any] = {}
