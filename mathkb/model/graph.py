"""Plain nodes and edges: what the store writes and what the exporters read. `cypher/schema.py` says which exist."""

from typing import Any

from msgspec import Struct


class Node(Struct, frozen=True, omit_defaults=True, gc=False):
    label: str
    key: str  # the value of the label's key property, which `properties` holds too
    properties: dict[str, Any]
    more_labels: tuple[str, ...] = ()  # those that a user gave it


class Edge(Struct, frozen=True, omit_defaults=True, gc=False):
    type: str
    start_label: str
    start: str
    end_label: str
    end: str
    properties: dict[str, Any] = {}
    element_id: str | None = None  # the server's, if it was read in order to be changed


class Graph(Struct):
    nodes: list[Node] = []
    edges: list[Edge] = []
