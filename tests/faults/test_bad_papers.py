"""One paper's trouble costs only that paper."""

import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from operator import call

import pytest
from threadpoolctl import threadpool_limits

from mathkb import KnowledgeBase
from mathkb.errors import InputError, MathKBError, RequestError, UsageError
from mathkb.pipeline.workers import Workers
from mathkb.store.transaction import Transaction
from mathkb.support.worker import Worker
from tests.extractors.test_llm import StandIn
from tests.faults import troubles
from tests.faults.runs import PATIENCE, finish, workers_of
from tests.papers import latexml, snapshot, write
from tests.servers import in_background

pytestmark = pytest.mark.timeout(900)  # many processes start, and the machine may be busy


def test_a_paper_that_hangs_swells_or_crashes_is_named_and_the_batch_goes_on(kb, tmp_path):
    names = ["a", "sleeps", "spins", "b", "swells", "crashes", "unlucky", "raises", "unstorable", "c"]
    added, failed = troubles.ingest(kb, tmp_path, names, jobs=2, timeout=3)
    assert added == ["a", "b", "unlucky", "c"]
    assert [found.id for found in kb.articles()] == ["a", "b", "c", "unlucky"]
    assert not any("unstorable" in row for row in snapshot(kb))
    causes = {
        "sleeps": "given up after 3 seconds",
        "spins": "given up after 3 seconds",
        "swells": "more than 4 GB of memory",
        "crashes": "3 workers died on it",
        "raises": "KeyError",
        "unstorable": "a request to",
    }
    assert failed.keys() == causes.keys()
    assert all(causes[name] in message for name, message in failed.items()), failed


@pytest.mark.parametrize(("name", "cause"), [("sleeps", "given up after"), ("swells", "memory")])
def test_a_lone_paper_is_guarded_too(embedded_db, tmp_path, name, cause):
    with KnowledgeBase(embedded_db) as kb:
        added, failed = troubles.ingest(kb, tmp_path, [name], timeout=0.3 if name == "sleeps" else None)
    assert added == [] and cause in failed[name]


def test_a_store_that_takes_nothing_stops_the_run_and_blames_no_paper(embedded_db, tmp_path, monkeypatch):
    def refuse(self, query, **parameters):
        raise RequestError("the database is read-only")

    outcomes = []
    with KnowledgeBase(embedded_db) as kb, pytest.raises(RequestError, match="read-only"):
        monkeypatch.setattr(Transaction, "rows", refuse)
        kb.ingest([write(tmp_path / f"{name}.html") for name in "abc"], progress=outcomes.append)
    assert outcomes == []


def test_a_damaged_model_stops_the_run_at_once(embedded_db, tmp_path):
    model = write(tmp_path / "model.npz", "no model")
    with KnowledgeBase(embedded_db) as kb, pytest.raises(InputError, match="not a model file"):
        kb.ingest(write(tmp_path / "a.html"), options={"model": model})


def test_a_dead_service_is_not_asked_for_every_paper(embedded_db, library, runs, tmp_path, monkeypatch):
    monkeypatch.setenv("MATHKB_HOME", str(tmp_path))
    with in_background(StandIn()) as service:
        service.replies = ["S1.E1 -> S1.E2;"] * 2 + [(401, "the key has expired")]
        options = ["--extractor", "llm", "--option", f"url={service.url}", "--option", "model=small", "--jobs", 1]
        _, errors = finish(runs.start("ingest", library.folder, *options, "--db", embedded_db), code=1)
    assert "stopped, as 5 papers in a row" in errors.splitlines()[-1] and "HTTP 401" in errors.splitlines()[-1]
    assert len(service.requests) < len(library.ids) / 2
    with KnowledgeBase(embedded_db) as kb:
        assert [found.id for found in kb.articles()] == library.ids[:2]


def test_uploads_in_threads_are_never_forked_and_reuse_a_worker(embedded_db, monkeypatch):
    monkeypatch.delattr(os, "fork")
    with KnowledgeBase(embedded_db) as kb, ThreadPoolExecutor(1) as thread:

        def upload(name):
            assert thread.submit(kb.ingest_bytes, f"{name}.html", latexml(title=name).encode()).result().added == [name]
            return {worker.pid for worker in workers_of(os.getpid())}

        assert upload("a") == upload("b")


def test_a_forked_worker_holds_no_socket_or_file_of_its_parent(tmp_path):
    with socket.socket() as ours, (tmp_path / "write.lock").open("w"):
        worker = Worker(fork=True)
        held = worker.call(troubles.open_files, None)
        worker.kill()
        inode = os.fstat(ours.fileno()).st_ino
    assert held and not any(f"socket:[{inode}]" in name or "write.lock" in name for name in held)


@pytest.mark.parametrize("fork", [True, False])
def test_a_worker_does_linear_algebra_in_one_thread(fork, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    with threadpool_limits(2):
        worker = Worker(fork=fork)
    threads = worker.call(troubles.threads_for_linear_algebra, None)
    worker.kill()
    assert threads == {1}


def test_workers_that_cannot_start_stop_the_run_and_blame_no_paper(monkeypatch):
    monkeypatch.setattr("mathkb.support.pool.can_fork", bool)
    with pytest.raises(MathKBError, match="3 workers died while starting"):
        next(Workers(prepare=partial(os._exit, 1)).map(abs, [("paper", 1)]))


def test_a_negative_number_of_jobs_is_refused():
    with pytest.raises(UsageError, match="jobs is -1"):
        next(Workers(jobs=-1).map(abs, [("paper", 1)]))


def test_an_error_that_is_no_exception_is_named():
    [result] = Workers().map(sys.exit, [("paper", "a panic")])
    assert "SystemExit: a panic" in result.message


def test_a_worker_killed_in_the_middle_of_a_reply_costs_only_its_paper():
    tasks = [("large", troubles.die_while_replying), ("small", int)]
    large, small = Workers(jobs=2, timeout=None).map(call, tasks)
    assert ("3 workers died on it" in large.message, small) == (True, 0)


_SCRIPT = """
import itertools, multiprocessing, threading, time
from mathkb.pipeline.workers import Workers

def unfinished():
    global results
    threading.Thread(target=time.sleep, args=(999,), daemon=True).start()  # so that no worker is forked
    results = Workers(jobs=2).map(time.sleep, zip(itertools.repeat("paper"), [0, 999, 999, 999]))
    print(next(results))

multiprocessing.current_process().daemon = True  # as in a Dask worker
unfinished()
"""


def test_new_interpreters_import_neither_the_script_nor_the_folder_and_end_with_it(tmp_path):
    script = write(tmp_path / "script.py", _SCRIPT)
    papers = write(tmp_path / "papers" / "signal.py", "raise SystemExit('a file among the papers was run')").parent
    # The output ends only when every process that holds it has ended.
    done = subprocess.run([sys.executable, script], cwd=papers, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.stdout, done.stderr, done.returncode) == ("None\n", "", 0)


def test_papers_are_taken_only_as_fast_as_results_are():
    taken = count()
    results = Workers(jobs=2).map(abs, (("paper", -number) for number in taken))
    assert list(islice(results, 300)) == list(range(300))
    results.close()
    assert next(taken) < 300 + 110
