"""A subgraph → a file, in one of the graph formats or as labels."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from mathkb.export import choose_format, write, write_ontology
from mathkb.library.subgraph import Subgraph
from mathkb.support.files import replacing

Destination = str | os.PathLike[str] | TextIO


def export(subgraph: Subgraph, to: Destination, format: str | None, base: str | None) -> None:
    with _opened(to) as file:
        if format is not None and format.strip().lower() == "labels":
            from mathkb.ingest.labels import write_labels
            from mathkb.library.gold import as_labels

            source = subgraph.selection.source
            file.write(
                write_labels(as_labels(paper, source, subgraph.anchors_in(paper)) for paper in subgraph.papers())
            )
        else:
            write(subgraph, file, _format(format, to), base)


def export_ontology(to: Destination, format: str | None) -> None:
    with _opened(to) as file:
        write_ontology(file, _format(format, to))


def _format(name: str | None, to: Destination) -> str:
    return choose_format(name, Path(to) if isinstance(to, str | os.PathLike) else None).name


@contextmanager
def _opened(to: Destination) -> Iterator[TextIO]:
    if isinstance(to, str | os.PathLike):
        with replacing(Path(to)) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            yield file
    else:
        yield to
