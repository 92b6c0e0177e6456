"""How fast one command stores papers in Neo4j when a cluster's analysis costs it nothing."""

import gc
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.inputs import emptied
from benchmarks.timing import row, seconds, table
from mathkb import KnowledgeBase
from mathkb.kb.writing.ingestion import Ingestion
from mathkb.pipeline.stages import Pipeline
from mathkb.pipeline.workers import Workers


@dataclass
class _Remembering:
    """Workers that analyse the papers once, and after that answer at once."""

    are_many: bool = False
    results: dict[str, Any] = field(default_factory=dict)

    def map(self, task: Callable[[Any], Any], items: Iterable[tuple[str, Any]]) -> Iterator[Any]:
        named = list(items)
        if new := {name: item for name, item in named if name not in self.results}:
            self.results |= zip(new, Workers().map(task, new.items()), strict=True)
            gc.freeze()
        yield from (self.results[name] for name, _ in named)


def compare(papers: Sequence[Path], neo4j: str) -> None:
    """The first runs also warm the server's compiler up."""
    workers = _Remembering()
    table(f"Storing {len(papers)} analysed papers in Neo4j", "writers", "ms a paper", "of the command's CPU")
    for run in range(8):
        workers.are_many = bool(run % 2)
        with KnowledgeBase(emptied(neo4j)) as kb:
            began = time.process_time()
            taken = seconds(lambda: Ingestion(kb.store, Pipeline(), workers).ingest(papers))
            times = (f"{1000 * spent / len(papers):.0f}" for spent in (taken, time.process_time() - began))
        if run >= 4:
            row("side by side" if workers.are_many else "one", *times)
