"""A job on this machine: a process for each core, a thread to feed each, and one to keep the time."""

import atexit
import os
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from queue import SimpleQueue
from typing import Any

from mathkb.errors import MathKBError
from mathkb.ingest import Failure
from mathkb.pipeline.workers.job import Job, failure_of
from mathkb.pipeline.workers.process import DiedError, Process, can_fork

_ATTEMPTS = 3
_PAPERS_AHEAD = 96  # enough to keep the workers busy while a batch is being written
_TICK_SECONDS = 0.1

# A finished run leaves one process here, so that a notebook or server does not load the models for every paper.
_spares: list[Process] = []


def run(job: Job, items: Iterable[tuple[str, Any]], jobs: int | None) -> Generator[Any]:
    pending = iter(items)
    first = list(islice(pending, jobs or _cores()))
    if not first:
        return
    with closing(_Pool(job)) as pool:
        pool.start(len(first))
        running: deque[Future[Any]] = deque()
        for name, item in chain(first, pending):
            running.append(pool.submit(name, item))
            while running and (len(running) > _PAPERS_AHEAD + 2 * len(first) or running[0].done()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
        pool.keep_one()


class _Pool:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._queue: SimpleQueue[tuple[Future[Any], str, Any] | None] = SimpleQueue()
        self._closed = threading.Event()
        self._workers: list[_Worker] = []
        self._threads: list[threading.Thread] = []

    def start(self, size: int) -> None:
        for _ in range(size):
            process = _take_spare()
            if process is None and can_fork():
                self._job.prepare()
                process = Process.forked()
            self._workers.append(_Worker(self._job, process))
        feeders = [threading.Thread(target=self._feed, args=(worker,), daemon=True) for worker in self._workers]
        for thread in (threading.Thread(target=self._keep_time, daemon=True), *feeders):
            thread.start()
            self._threads.append(thread)

    def submit(self, name: str, item: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._queue.put((future, name, item))
        return future

    def keep_one(self) -> None:
        """Only when no paper is under way."""
        if spare := self._workers[0].hand_over():
            _spares.append(spare)

    def close(self) -> None:
        self._closed.set()
        for worker in self._workers:
            self._queue.put(None)
            worker.stop()
        if not sys.is_finalizing():  # by then the threads no longer run
            for thread in self._threads:
                thread.join()

    def _feed(self, worker: "_Worker") -> None:
        with closing(worker):
            while (work := self._queue.get()) and not self._closed.is_set():
                future, name, item = work
                try:
                    future.set_result(worker.run(name, item))
                except Exception as error:
                    future.set_exception(error)

    def _keep_time(self) -> None:
        # Ticks are counted in place of reading a clock, so that Ctrl-Z or a closed lid costs no paper its time.
        while not self._closed.wait(_TICK_SECONDS):
            for worker in self._workers:
                worker.tick()


class _Worker:
    """One place in the pool. Its process is replaced whenever it dies or is killed."""

    def __init__(self, job: Job, process: Process | None) -> None:
        self._job = job
        self._process = process
        self._prepared = False
        self._stopped = False
        self._seconds_left: float | None = None
        self._lock = threading.Lock()

    def run(self, name: str, item: Any) -> Any:
        """The result or a Failure. What is raised concerns every paper, such as a damaged model."""
        for _ in range(_ATTEMPTS):
            try:
                process = self._ready_process()
                self._seconds_left = self._job.timeout
                result, error = process.call(partial(self._job.task, item), self._job.timeout)
                return failure_of(name, error) if error else result
            except DiedError:
                self.close()
                if self._seconds_left is not None and self._seconds_left < 0:
                    return Failure(name, f"given up after {self._job.timeout:g} seconds; allow more with --timeout")
            finally:
                with self._lock:
                    self._seconds_left = None
        return Failure(
            name, f"given up, as {_ATTEMPTS} workers died on it, perhaps for want of memory; split the paper"
        )

    def tick(self) -> None:
        with self._lock:
            if self._process and self._seconds_left is not None:
                self._seconds_left -= _TICK_SECONDS
                if self._seconds_left < 0:
                    self._process.kill()

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._process:
                self._process.kill()

    def hand_over(self) -> Process | None:
        with self._lock:
            process, self._process, self._prepared = self._process, None, False
        return process

    def close(self) -> None:
        if process := self.hand_over():
            process.close()

    def _ready_process(self) -> Process:
        with self._lock:
            if self._stopped:
                raise DiedError
            process = self._process = self._process or _fresh_process()
        if not self._prepared:
            if error := process.call(self._job.prepare, None)[1]:
                raise error
            self._prepared = True
        return process


def _fresh_process() -> Process:
    try:
        return Process.fresh()
    except OSError as error:
        raise MathKBError(f"a worker process cannot be started ({error.strerror}); use fewer with --jobs") from error


def _take_spare() -> Process | None:
    with suppress(IndexError):  # another thread may take the last one first
        while not (spare := _spares.pop()).is_usable():
            spare.close()
        return spare
    return None


@atexit.register
def _close_spares() -> None:
    while spare := _take_spare():
        spare.close()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_spares.clear)
