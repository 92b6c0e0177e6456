"""The graph server is shared, restarted, killed, or out of room."""

import os
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from mathkb import KnowledgeBase
from mathkb.errors import StoreError
from mathkb.store import embedded
from mathkb.store.embedded.folder import StoreFolder
from tests.faults.runs import PATIENCE, finish, is_running, wait_until, workers_of
from tests.papers import snapshot
from tests.servers import free_port, running_neo4j

pytestmark = pytest.mark.timeout(900)  # many processes start, and the machine may be busy


def test_two_ingests_and_ten_readers_at_once(kb, db, library, runs):
    paths = sorted(library.folder.iterdir())[:30]
    kb.ingest(paths[0])

    def read():
        for size in (2, 10, 20):  # three looks, spread over the run
            wait_until(lambda: stored >= size or over)  # noqa: B023
            for found in kb.articles()[-2:]:
                paper = kb.paper(found.id)
                assert found.equations == len(paper.article.equations) == 4 + int(found.id[1:]) % 4
            assert kb.search("spring", limit=2)
            assert kb.concept("mass", limit=2).equations

    # They go opposite ways, so each writes papers that the other is writing or has just written.
    writers = [runs.start("ingest", *order, "--jobs", 1, "--db", db) for order in (paths, paths[::-1])]
    stored, over = 1, False
    with ThreadPoolExecutor(10) as pool:
        readers = [pool.submit(read) for _ in range(10)]
        try:
            while any(writer.poll() is None for writer in writers):
                stored = len(kb)
                time.sleep(0.05)
        finally:
            over = True
        for reader in readers:
            reader.result()
    for writer in writers:
        finish(writer)
    assert library.whole_articles(kb) == set(library.ids[:30])


def test_a_reader_or_a_backup_never_misses_an_article_that_is_being_replaced(kb, db, library, tmp_path):
    paths = sorted(library.folder.iterdir())[:3]
    kb.ingest(paths)
    listed = kb.articles()
    with ThreadPoolExecutor(1) as pool, KnowledgeBase(db) as other:
        writer = pool.submit(lambda: [other.ingest(paths, jobs=1, force=True) for _ in range(5)])
        while not writer.done():
            assert kb.articles() == listed
            assert kb.backup(tmp_path / "backup", overwrite=True).articles == 3
        writer.result()


def test_a_full_disk_stops_the_embedded_store_and_the_run_goes_on_once_there_is_room(library, tmp_path, monkeypatch):
    """A limit on the size of the server's files stands in for the disk, as mounting one needs privileges."""
    db = tmp_path / "store"
    with KnowledgeBase(db) as kb:
        stored = set(kb.ingest(sorted(library.folder.iterdir())[:5]).added)
        with monkeypatch.context() as patch:
            patch.setattr("mathkb.store.embedded.folder._NEARLY_FULL_BYTES", float("inf"))
            resource.prlimit(StoreFolder(db).read_state().pid, resource.RLIMIT_FSIZE, (1 << 16, resource.RLIM_INFINITY))
            with pytest.raises(StoreError, match=r"disk .* is full"):
                kb.ingest(library.folder)
        resource.prlimit(StoreFolder(db).read_state().pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert library.whole_articles(kb) == stored
        kb.ingest(library.folder)
        embedded.stop(db)
        assert snapshot(kb) == library.graph
    embedded.stop(db)


def test_neo4j_is_killed_in_mid_run_and_later_finds_its_disk_full(library, runs, tmp_path):
    port, paths = free_port(), sorted(library.folder.iterdir())
    with ExitStack() as stack:

        def start():
            uri = stack.enter_context(running_neo4j(port, tmp_path))
            server = next(child for child in workers_of(os.getpid()) if str(tmp_path) in child.cmdline())
            stack.callback(lambda: is_running(server) and server.kill())  # with no room, it would never shut down
            return uri, server

        uri, server = start()
        kb = stack.enter_context(KnowledgeBase(uri))
        # The last input comes by a pipe once the server is back, so the run cannot end before that.
        os.mkfifo(pipe := tmp_path / "late.csv")
        patient = f"import mathkb.store.connection as c; c._NEO4J_RESTART_SECONDS = {PATIENCE}"
        run = runs.start("ingest", *paths[:60], pipe, "--jobs", 2, "--db", uri, first=patient)
        acknowledged = wait_until(lambda: {found.id for found in kb.articles()})
        server.kill()
        wait_until(lambda: not is_running(server))
        _, server = start()
        pipe.write_text("id,categories\n2301.00001,hep-th\n")
        finish(run)
        assert acknowledged <= library.whole_articles(kb) == set(library.ids[:60])

        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (1 << 16, resource.RLIM_INFINITY))
        _, errors = finish(runs.start("ingest", library.folder, "--db", uri), code=1)
        [line] = errors.splitlines()
        assert "disk is full" in line
        server.kill()
        wait_until(lambda: not is_running(server))
        start()
        assert library.whole_articles(kb) == set(library.ids[:60])
        kb.ingest(library.folder)
        assert snapshot(kb) == library.graph
