"""Runs one task over many papers in worker processes, so that a crash, a hang or a memory hog costs only its paper."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from multiprocessing.util import is_exiting
from queue import SimpleQueue
from typing import Any

from msgspec import Struct

from mathkb.errors import MathKBError, UsageError
from mathkb.support.worker import Worker, can_fork

SECONDS_PER_PAPER = 120.0
_ATTEMPTS = 3
_PAPERS_AHEAD = 96  # enough to keep the workers busy while a batch is being written

# A finished run leaves its workers here, so that a notebook or server does not load the models for every call.
# They end by themselves once they have been idle for a while.
_spares: list[Worker] = []


class Task(Struct, frozen=True):
    """What to do with each paper. It travels by pickle, so its functions must be importable."""

    function: Callable[[Any], Any]
    failed: Callable[[str, MathKBError], Any]  # makes the result of a paper that failed, from its name and error
    prepare: Callable[[], object] = dict  # loads what all papers need; an error here stops the run
    timeout: float | None = SECONDS_PER_PAPER


def run(task: Task, items: Iterable[tuple[str, Any]], jobs: int | None) -> Generator[Any]:
    """The result for each named item, in order. Items are taken only as fast as results are."""
    if jobs is not None and jobs < 1:
        raise UsageError(f"jobs is {jobs}; give 1 or more, or None for one worker on each core")
    pending = iter(items)
    first = list(islice(pending, jobs or cores()))
    with closing(_Pool(task)) as pool:
        pool.start(len(first))
        running: deque[Future[Any]] = deque()
        for name, item in chain(first, pending):
            running.append(pool.submit(name, item))
            while running and (len(running) > _PAPERS_AHEAD + 2 * len(first) or running[0].done()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
        _spares.extend(pool.workers.values())
        pool.workers.clear()  # or closing the pool would kill them


class _Pool:
    """Some workers, each fed by a thread. The threads are daemons, so that an unfinished run never delays an exit."""

    def __init__(self, task: Task) -> None:
        self.workers: dict[int, Worker] = {}
        self._task = task
        self._prepared: dict[int, Worker] = {}
        self._queue: SimpleQueue[tuple[Future[Any], str, Any] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()
        self._closed = False

    def start(self, size: int) -> None:
        for place in range(size):
            if spare := _take_spare():
                self.workers[place] = spare
            elif can_fork():
                self._task.prepare()
                self.workers[place] = Worker(fork=True)
        for place in range(size):
            thread = threading.Thread(target=self._feed, args=(place,), daemon=True)
            thread.start()
            self._threads.append(thread)

    def submit(self, name: str, item: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._queue.put((future, name, item))
        return future

    def close(self) -> None:
        if sys.is_finalizing():  # the threads no longer run, and multiprocessing has ended the workers
            return
        with self._lock:
            self._closed = True
            for worker in self.workers.values():
                worker.kill()
        for _ in self._threads:
            self._queue.put(None)
        for thread in self._threads:
            thread.join()

    def _feed(self, place: int) -> None:
        while (work := self._queue.get()) and not self._closed:
            future, name, item = work
            try:
                future.set_result(self._result(place, name, item))
            except Exception as error:
                future.set_exception(error)

    def _result(self, place: int, name: str, item: Any) -> Any:
        task = self._task
        reason = f"given up, as {_ATTEMPTS} workers died on it, perhaps for want of memory; split the paper"
        worker = None
        for _ in range(_ATTEMPTS):
            try:
                worker = self._prepared_worker(place)
                try:
                    return worker.call(partial(task.function, item), task.timeout)
                except MathKBError as error:
                    error.args = (str(error).removeprefix(f"{name}: "),)
                    return task.failed(name, error)
            except (ChildProcessError, TimeoutError) as error:
                with self._lock:
                    self.workers.pop(place).kill()
                if isinstance(error, TimeoutError):
                    reason = f"given up after {task.timeout:g} seconds; allow more with --timeout"
                    break
        if worker is None:
            raise MathKBError(f"{_ATTEMPTS} workers died while starting, perhaps for want of memory; use fewer --jobs")
        return task.failed(name, MathKBError(reason))

    def _prepared_worker(self, place: int) -> Worker:
        with self._lock:
            if self._closed or is_exiting():
                raise MathKBError("the run was stopped")
            worker = self.workers[place] = self.workers.get(place) or Worker(fork=False)
        if self._prepared.get(place) is not worker:
            worker.call(self._task.prepare, None)
            self._prepared[place] = worker
        return worker


def _take_spare() -> Worker | None:
    with suppress(IndexError):  # another thread may take the last one first
        while not (spare := _spares.pop()).is_usable():
            spare.kill()
        return spare
    return None


def cores() -> int:
    """Those that this process may use: a container's quota counts, as does its affinity."""
    from loky import cpu_count

    return int(cpu_count())


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_spares.clear)
