"""Processes die at any moment. No article is ever half stored, none is lost, and the run can be taken up again."""

import os
import random
import signal
import time
from contextlib import suppress

import psutil
import pytest

from mathkb import KnowledgeBase
from mathkb.store.embedded.folder import StoreFolder
from tests.faults.runs import finish, is_running, wait_until, workers_of
from tests.papers import believed, gold, snapshot

pytestmark = pytest.mark.timeout(900)  # many processes start, and the machine may be busy

KILLS = 20


def kill(victim, run, db, chance):
    """False if the run was over before it could be disturbed."""
    workers = workers_of(run.pid)
    if not workers:
        return False
    if victim == "server":
        server = psutil.Process(StoreFolder(db).read_state().pid)
        server.kill()
        wait_until(lambda: not is_running(server))
    elif victim == "worker":
        with suppress(psutil.NoSuchProcess):
            chance.choice(workers).kill()
    else:
        (os.kill if victim == "ingest" else os.killpg)(run.pid, signal.SIGKILL)
        run.wait()
        wait_until(lambda: not any(map(is_running, workers)))
    return True


def test_twenty_kills_end_in_the_graph_of_a_clean_run(kb, db, library, runs):
    """The kill of a Neo4j server is in test_servers.py, where it disturbs no other test."""
    chance = random.Random(8)
    kinds = ["ingest", "worker", "server" if kb.store.connection.embedded else "worker", "ingest and workers"]
    victims = chance.sample(kinds * (KILLS // len(kinds)), KILLS)
    run, stored = None, set()
    while victims:
        if run is None:
            if len(stored) > 50:  # so that there is always work to kill, however quick the machine
                stored -= {kb.remove(article) for article in sorted(stored)[30:]}
            run = runs.start("ingest", library.folder, "--jobs", 2, "--db", db)
        before = len(kb)
        wait_until(lambda: len(kb) > before or run.poll() is not None)  # noqa: B023
        time.sleep(chance.uniform(0, 0.05))
        if run.returncode is None and kill(victims[-1], run, db, chance):
            victims.pop()
        if run.poll() is not None:
            assert run.returncode in (0, -signal.SIGKILL), run.stderr.read()
            kb.store.write(lambda _: None)  # a commit that was under way has then ended
            run, earlier, stored = None, stored, library.whole_articles(kb)
            assert earlier <= stored
    finish(run or runs.start("ingest", library.folder, "--db", db))
    assert snapshot(kb) == library.graph


def test_a_kill_during_a_replacement_loses_no_label_or_correction(kb, db, library, runs):
    paths = sorted(library.folder.iterdir())[:20]
    kb.ingest(paths, extractor="brute-force")
    kb.import_edges([gold(path.stem, [(1, 3)], labelled=4) for path in paths])
    kb.accept("p001", 1, 2)
    before = {path.stem: believed(kb, path.stem) for path in paths[::4]} | {"p001": believed(kb, "p001")}
    run = runs.start("ingest", library.folder, "--extractor", "default", "--db", db)
    wait_until(lambda: kb.paper("p000").sources[0] == "default")
    run.kill()
    run.wait()
    kb.store.write(lambda _: None)
    assert len(kb) >= len(paths)
    for article, edges in before.items():
        said = {pair: kind for pair, kind in edges.items() if kind != "predicted"}
        assert said and said.items() <= believed(kb, article).items()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_says_one_line_keeps_what_is_finished_and_leaves_no_worker(kb, db, library, runs, number):
    # Standard input stays open and empty, so the run cannot end before the signal.
    waiting, held = os.pipe()
    run = runs.start("ingest", library.folder, "-", "--jobs", 2, "--db", db, stdin=waiting)
    wait_until(lambda: len(kb))
    workers, finished = workers_of(run.pid), len(kb)
    os.killpg(run.pid, number)
    output, errors = finish(run, code=128 + number)
    for end in (waiting, held):
        os.close(end)
    assert (output, len(errors.splitlines())) == ("", 1) and "finished papers are kept" in errors
    assert len(workers) == 2
    wait_until(lambda: not any(map(is_running, workers)))
    kb.store.write(lambda _: None)
    assert len(library.whole_articles(kb)) >= finished


def test_a_closed_output_ends_the_command_without_a_traceback(embedded_db, library, runs):
    analysis = runs.start("analyze", library.folder, "--jobs", 2)
    assert analysis.stdout.readline().startswith('{"id":"p000"')
    workers = workers_of(analysis.pid)
    analysis.stdout.close()
    assert (analysis.wait(), analysis.stderr.read()) == (141, "")
    assert not any(map(is_running, workers))

    ingest = runs.start("ingest", library.folder / "p000.html", "--db", embedded_db)
    ingest.stdout.close()
    [line] = ingest.stderr.readlines()
    assert ingest.wait() == 141 and "finished papers are kept" in line
    with KnowledgeBase(embedded_db) as kb:
        assert library.whole_articles(kb) == {"p000"}
