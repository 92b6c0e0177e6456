"""Takes the graph elsewhere: into a file of another format, into networkx, or into a backup and back."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from mathkb.kb.gold import labelled_graphs
from mathkb.kb.subgraph import Subgraph, Subgraphs
from mathkb.store.user_query import QueryResult
from mathkb.support.files import replacing

if TYPE_CHECKING:
    import networkx

    from mathkb.kb.backups.backup_file import Backup, BackupContents

Destination = str | os.PathLike[str] | TextIO


class Exporting(Subgraphs):
    def export(
        self,
        to: Destination,
        subgraph: Subgraph | str | None = None,
        *,
        format: str | None = None,
        base: str | None = None,
    ) -> None:
        """Write a subgraph or an article, by default the whole graph. The suffix implies the default format."""
        from mathkb.export import write

        part = self._as_subgraph(subgraph)
        with _opened(to) as file:
            if format is not None and format.strip().lower() == "labels":
                from mathkb.ingest.labels import write_labels

                papers = ((paper, part.anchors_in(paper.id)) for paper in part.papers())
                file.write(write_labels(labelled_graphs(papers, part.selection.source)))
            else:
                write(part, file, _format(format, to), base)

    def export_result(self, to: TextIO, result: QueryResult, *, format: str = "turtle") -> None:
        """Write a query's rows as RDF, with the articles, equations and concepts that they name."""
        from mathkb.kb.result_graph import write_result

        write_result(self.store, result, to, format)

    def to_networkx(self, subgraph: Subgraph | str | None = None) -> networkx.MultiDiGraph[str]:
        """A subgraph or an article, by default the whole graph."""
        from mathkb.export import to_networkx

        return to_networkx(self._as_subgraph(subgraph))

    def backup(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> BackupContents:
        """Write the whole knowledge base to one file."""
        from mathkb.kb.backups.backup import backup

        return backup(self.store, Path(path), overwrite=overwrite)

    def restore(self, path: str | os.PathLike[str] | Backup, *, overwrite: bool = False) -> BackupContents:
        """Load a backup. A damaged one changes nothing."""
        from mathkb.kb.backups.backup import restore
        from mathkb.kb.backups.backup_file import Backup, open_backup

        with nullcontext(path) if isinstance(path, Backup) else open_backup(path) as saved:
            return restore(self.store, saved, overwrite=overwrite)

    def _as_subgraph(self, part: Subgraph | str | None) -> Subgraph:
        if isinstance(part, Subgraph):
            return part
        return self.subgraph() if part is None else self.subgraph(part)


def export_ontology(to: Destination, format: str | None) -> None:
    from mathkb.export import write_ontology

    with _opened(to) as file:
        write_ontology(file, _format(format, to))


def _format(name: str | None, to: Destination) -> str:
    from mathkb.export import choose_format

    return choose_format(name, Path(to) if isinstance(to, str | os.PathLike) else None).name


@contextmanager
def _opened(to: Destination) -> Iterator[TextIO]:
    if isinstance(to, str | os.PathLike):
        with replacing(Path(to)) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            yield file
    else:
        yield to
