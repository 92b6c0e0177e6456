"""Whether memory levels off: the embedded server's as papers are replaced, and a command's as they grow in number."""

from collections.abc import Sequence
from pathlib import Path

import psutil

from benchmarks.inputs import distinct_pages
from benchmarks.timing import command, row, table
from mathkb import KnowledgeBase
from mathkb.kb.stored import load_articles
from mathkb.kb.writing import saving
from mathkb.store.embedded.folder import StoreFolder

_ROUNDS = 100


def of_server(papers: Sequence[Path], scratch: Path) -> None:
    """Each round removes the papers and stores them anew, which is the most that a replacement can write."""
    db = scratch / "replaced"
    table(f"The embedded server, as {len(papers)} papers are replaced", "times", "resident MB", "MB on disk")
    with KnowledgeBase(db) as kb:
        stored = load_articles(kb.store, kb.ingest(papers).added)
        server = psutil.Process(StoreFolder(db).read_state().pid)
        for done in range(1, _ROUNDS + 1):
            for id in stored:
                kb.remove(id, forget=True)
            kb.store.write(lambda transaction: saving.save(transaction, [(one, []) for one in stored.values()]))
            if done == 1 or not done % 10:
                on_disk = sum(file.stat().st_size for file in db.rglob("*.bucket"))
                row(done, server.memory_info().rss >> 20, on_disk >> 20)
    command("stop", "--db", db)


def of_command(pages: Sequence[Path], scratch: Path) -> None:
    table("One ingest of renamed copies of the pages", "papers", "seconds", "peak MB of its largest process")
    for count in (800, 8000):
        folder, db = scratch / f"pages-{count}", scratch / f"store-{count}"
        distinct_pages(pages, count, folder)
        run = command("ingest", folder, "--db", db)
        command("stop", "--db", db)
        row(count, f"{run.seconds:.0f}", f"{run.megabytes:.0f}")
