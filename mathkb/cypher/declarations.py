"""The terms in which `schema.py` declares the graph."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from types import NoneType
from typing import Any, Literal

from msgspec import Struct

# Set to true on every node and edge that mathkb makes, so that it can share a database with other data.
OWNER = "_mathkb"

PropertyType = Literal["string", "integer", "float", "boolean", "list", "bytes"]

_PYTHON_TYPES: dict[PropertyType, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "float": (float, int),
    "boolean": (bool,),
    "list": (list,),
    "bytes": (bytes,),
}


class Property(Struct, frozen=True):
    """A property with no value is left off its node or edge. One whose name starts with `_` is private."""

    name: str
    description: str
    type: PropertyType = "string"
    indexed: bool = False
    set_later: bool = False  # by an index, once its node is written; the writer leaves it alone

    @property
    def public(self) -> bool:
        return not self.name.startswith("_")

    def takes(self, value: Any) -> bool:
        return type(value) in _PYTHON_TYPES[self.type] and (self.type != "list" or all(type(v) is str for v in value))

    def column(self, values: Sequence[Any]) -> Sequence[Any]:
        """Many values, with None for each that it does not take, and a tuple for each list."""
        if self.type == "list":
            return [tuple(value) if self.takes(value) else None for value in values]
        is_sound = set(map(type, values)) <= {NoneType, *_PYTHON_TYPES[self.type]}
        return values if is_sound else [value if self.takes(value) else None for value in values]


class _Declared(Struct, frozen=True, dict=True, kw_only=True):
    properties: tuple[Property, ...] = ()

    @cached_property
    def by_name(self) -> dict[str, Property]:
        return {found.name: found for found in self.properties if not found.set_later}

    @cached_property
    def public_properties(self) -> tuple[Property, ...]:
        return tuple(found for found in self.properties if found.public)

    def declared(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The values that have a declared name and type. A user's Cypher may have set others."""
        known = self.by_name
        return {name: value for name, value in values.items() if name in known and known[name].takes(value)}


class NodeType(_Declared, frozen=True):
    """Its first property is its key.

    An article's nodes are written, read and deleted with it. They name it in `article`, or else in their key, and
    those with a `_key` stay the same node when their key changes. The library's nodes are shared, and go when nothing
    points at them any more.
    """

    label: str
    description: str
    owner: Literal["article", "library", "store"] = "article"
    public: bool = True

    @property
    def key(self) -> str:
        return self.properties[0].name

    @property
    def article_property(self) -> str:
        return "article" if "article" in self.by_name else self.key


class EdgeType(_Declared, frozen=True):
    """Its owner is what writes it: the article that it starts in, the vocabulary, the library's counts or a user."""

    type: str
    start: str
    ends: tuple[str, ...]
    description: str
    other_starts: tuple[str, ...] = ()
    owner: Literal["article", "vocabulary", "statistics", "user"] = "article"

    @property
    def starts(self) -> tuple[str, ...]:
        return self.start, *self.other_starts
