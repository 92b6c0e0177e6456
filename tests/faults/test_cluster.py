"""Ingest on a real Dask scheduler and workers, each a process on loopback."""

import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import count, islice

import pytest
from distributed import Client

from mathkb import KnowledgeBase
from mathkb.errors import ServiceError, UsageError
from mathkb.pipeline.workers import Workers
from tests.commands import mathkb
from tests.faults import troubles
from tests.faults.runs import PATIENCE, finish, is_running, wait_until, workers_of
from tests.papers import snapshot, write
from tests.servers import free_port

pytestmark = pytest.mark.timeout(900)  # many processes start, and the machine may be busy

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, stack, folder):
        self._stack, self._folder = stack, folder
        self.address = f"tcp://127.0.0.1:{free_port()}"
        self.scheduler = self._start("scheduler", "--port", self.address.rpartition(":")[2])
        self.workers = [self.add_worker()]
        self.client = stack.enter_context(Client(self.address, timeout=PATIENCE, set_as_default=False))

    def add_worker(self):
        return self._start("worker", self.address, "--no-nanny", "--nthreads", "1")

    def grow_to(self, size):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        self.workers += [self.add_worker() for _ in range(size - len(self.workers))]
        wait_until(lambda: len(self.client.nthreads()) == len(self.workers))
        return self.address

    def _start(self, role, *arguments):
        environment = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join(sys.path),
            "DASK_TEMPORARY_DIRECTORY": str(self._folder),
            "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0",  # so that one death is enough to give a batch up
        }
        process = subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *ON_LOOPBACK],
            env=environment,
            stderr=subprocess.DEVNULL,
        )
        self._stack.callback(lambda: (process.kill(), process.wait()))
        return process


@contextmanager
def running_dask(folder):
    with ExitStack() as stack:
        yield Dask(stack, folder)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with running_dask(tmp_path_factory.mktemp("dask")) as cluster:
        yield cluster


def test_a_cluster_gives_the_graph_of_a_local_run_though_a_worker_is_killed(dask, kb, library):
    address, victim = dask.grow_to(2), dask.workers[0]

    def kill_a_worker_once_it_is_busy():
        guards = wait_until(lambda: workers_of(victim.pid))
        victim.kill()
        victim.wait()
        return guards

    with ThreadPoolExecutor(1) as threads:
        killing = threads.submit(kill_a_worker_once_it_is_busy)
        report = kb.ingest(library.folder, scheduler=address)
    guards = killing.result()
    assert (report.added, report.failed) == (library.ids, [])
    assert snapshot(kb) == library.graph
    assert kb.ingest(library.folder).unchanged == library.ids
    wait_until(lambda: not any(map(is_running, guards)))


def test_a_paper_that_hangs_swells_or_kills_workers_is_named_there_too(dask, embedded_db, tmp_path):
    with KnowledgeBase(embedded_db) as kb:
        names = ["a", "b", "spins", "swells", "c"]
        added, failed = troubles.ingest(kb, tmp_path, names, scheduler=dask.grow_to(1), timeout=3)
        assert added == ["a", "b", "c"]
        assert "given up after 3 seconds" in failed["spins"] and "memory" in failed["swells"]

        # It takes one worker with its batch, and one more when it is tried alone.
        names = ["d", "e", "f", "g", "kills-dask", "h"]
        added, failed = troubles.ingest(kb, tmp_path, names, scheduler=dask.grow_to(3))
        assert added == ["d", "e", "f", "g", "h"]
        assert "Dask workers died on it" in failed["kills-dask"]


def test_papers_are_sent_only_as_fast_as_results_are_taken(dask):
    taken = count()
    with closing(Workers(scheduler=dask.grow_to(1)).map(abs, (("paper", -number) for number in taken))) as results:
        assert list(islice(results, 100)) == list(range(100))
    assert next(taken) <= 100 + 8 * (3 * len(dask.workers) + 1)


def test_workers_that_would_give_other_results_are_refused(dask, embedded_db, tmp_path, monkeypatch):
    address, paper = dask.grow_to(1), write(tmp_path / "spring.html")
    with KnowledgeBase(embedded_db) as kb:
        with monkeypatch.context() as patch, pytest.raises(ServiceError, match=r"worker at tcp.*mathkb is .*, not 0.0"):
            patch.setattr("mathkb.pipeline.workers.cluster.__version__", "0.0")
            kb.ingest(paper, scheduler=address)
        monkeypatch.setenv("MATHKB_HOME", str(tmp_path / "home"))
        mathkb("wikidata", "import", write(tmp_path / "items.jsonl", '{"qid": "Q999999991", "label": "frob"}\n'))
        [line] = mathkb("ingest", paper, "--scheduler", address, "--db", embedded_db, code=1).stderr.splitlines()
        assert "its vocabulary is" in line
        assert len(kb) == 0


def test_a_cluster_that_loses_its_workers_or_its_scheduler_is_one_line(dask, embedded_db, library, runs, monkeypatch):
    """It ends the cluster that the tests above share."""
    run = runs.start("ingest", library.folder, "-", "--scheduler", dask.grow_to(1), "--db", embedded_db, stdin=-1)
    with KnowledgeBase(embedded_db) as kb:
        wait_until(lambda: len(kb))
        for worker in dask.workers:
            worker.kill()
        wait_until(lambda: not dask.client.nthreads())
        monkeypatch.setattr("mathkb.pipeline.workers.cluster._SECONDS_WITHOUT_WORKERS", 0)
        with pytest.raises(ServiceError, match="no workers; start some"):
            kb.ingest(library.folder, scheduler=dask.address)
        dask.client.close()
        dask.scheduler.kill()
        [line] = finish(run, code=1)[1].splitlines()
        assert "went away" in line
        assert library.whole_articles(kb)


def test_a_cluster_that_cannot_be_used_is_one_line_and_leaves_no_store(tmp_path, monkeypatch):
    monkeypatch.setattr("mathkb.pipeline.workers.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as silent:
        closed.bind(("127.0.0.1", 0))
        for port in (closed.getsockname()[1], silent.getsockname()[1]):
            with pytest.raises(ServiceError, match="no Dask scheduler answers"):
                Workers(scheduler=f"127.0.0.1:{port}").check()
    call = ["ingest", write(tmp_path / "a.html"), "--db", tmp_path / "store"]
    [line] = mathkb(*call, "--scheduler", "http://127.0.0.1", code=2).stderr.splitlines()
    assert "tcp://HOST:8786" in line and not (tmp_path / "store").exists()
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UsageError, match=r"install .*\[cluster\]"):
        Workers(scheduler="tcp://127.0.0.1:8786").check()
