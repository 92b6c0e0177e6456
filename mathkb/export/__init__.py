"""Write a stream of nodes and edges in another format. A node must come before the edges that touch it."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Protocol, TextIO, runtime_checkable

from msgspec import Struct

from mathkb.errors import UsageError
from mathkb.export import rdf
from mathkb.export.columns import Table
from mathkb.export.graphs import to_networkx, write_dot, write_graphml
from mathkb.export.quickstatements import write_quickstatements
from mathkb.export.triples import DEFAULT_BASE, Description, checked_base, describe, describe_ontology
from mathkb.model.graph import Edge, Node

__all__ = ["DEFAULT_BASE", "FORMATS", "ExportFormat", "choose_format", "to_networkx", "write", "write_ontology"]


@runtime_checkable
class Reorderable(Protocol):
    """Nodes and edges that are quicker to come by where their order does not matter."""

    def in_any_order(self) -> Iterable[Node | Edge | Table]: ...


class ExportFormat(Struct, frozen=True):
    """An RDF syntax has `write_rdf`, and any other format `write_graph`."""

    name: str
    suffixes: tuple[str, ...]
    media_type: str
    write_rdf: Callable[[Iterable[Description], TextIO], None] | None = None
    write_graph: Callable[[Iterable[Node | Edge], TextIO], None] | None = None


FORMATS = {
    format.name: format
    for format in (
        ExportFormat("turtle", (".ttl",), "text/turtle", write_rdf=rdf.write_turtle),
        ExportFormat("ntriples", (".nt",), "application/n-triples", write_rdf=rdf.write_ntriples),
        ExportFormat("jsonld", (".jsonld", ".json"), "application/ld+json", write_rdf=rdf.write_jsonld),
        ExportFormat("graphml", (".graphml",), "application/graphml+xml", write_graph=write_graphml),
        ExportFormat("dot", (".dot", ".gv"), "text/vnd.graphviz", write_graph=write_dot),
        ExportFormat("quickstatements", (".qs",), "text/tab-separated-values", write_graph=write_quickstatements),
    )
}


def choose_format(name: str | None = None, path: str | Path | None = None) -> ExportFormat:
    """The format of that name, else the one that the path's suffix implies, else Turtle."""
    wanted = name or (Path(path).suffix if path else "") or "turtle"
    spelling = wanted.strip().lower().replace("-", "").removeprefix(".")
    for format in FORMATS.values():
        if spelling == format.name or f".{spelling}" in format.suffixes:
            return format
    raise UsageError(f"{wanted!r} names no export format; give --format one of: {', '.join(FORMATS)}, labels")


def write(elements: Iterable[Node | Edge], file: TextIO, format: str = "turtle", base: str | None = None) -> None:
    """Write to a file that is open as UTF-8. `base` begins the IRIs of everything but Wikidata's items."""
    chosen = choose_format(format)
    if chosen.write_rdf:
        unordered = elements.in_any_order() if isinstance(elements, Reorderable) else elements
        chosen.write_rdf(describe(unordered, checked_base(base)), file)
    elif chosen.write_graph:
        chosen.write_graph(elements, file)


def write_ontology(file: TextIO, format: str = "turtle") -> None:
    """Write the definitions of the terms that are mathkb's own."""
    chosen = choose_format(format)
    if chosen.write_rdf is None:
        raise UsageError("the ontology is RDF; give --format one of: turtle, ntriples, jsonld")
    chosen.write_rdf(describe_ontology(), file)
