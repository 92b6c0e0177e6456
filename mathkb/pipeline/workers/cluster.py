"""Runs a task on a Dask cluster. Dask spreads the batches, and each runs as it would locally, in a guarded process."""

import logging
import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any

import dask.config
from distributed import Client, Future, KilledWorker, get_worker
from distributed.comm.addressing import get_address_host_port
from msgspec.structs import replace

from mathkb import __version__
from mathkb.errors import MathKBError, ServiceError, UsageError
from mathkb.ingest import Failure
from mathkb.support import pool
from mathkb.support.pool import Task

Batch = list[tuple[str, Any]]
Versions = Callable[[], Mapping[str, str]]

_PAPERS_PER_BATCH = 8
_BATCHES_PER_THREAD = 3  # sent but not yet taken back, so that no thread waits and no memory fills
_CONNECT_SECONDS = 8
_REPLY_SECONDS = 60
_POLL_SECONDS = 2
_SECONDS_WITHOUT_WORKERS = 60
_SAME_EVERYWHERE = "give the scheduler and every worker the same mathkb, vocabulary and model files as this machine"


class _Client(Client):
    def __init__(self, address: str) -> None:
        super().__init__(address, timeout=_CONNECT_SECONDS, set_as_default=False, direct_to_workers=False)  # type: ignore[no-untyped-call]

    def start(self, **options: Any) -> None:
        """Limits the handshake too, which Dask's timeout leaves out: a silent port would hold it for ever."""
        super().start(callback_timeout=2 * _CONNECT_SECONDS, **options)  # type: ignore[no-untyped-call]

    def __del__(self) -> None:
        """Does nothing: Dask's own would wait, and print a traceback, after a start that failed."""


class Cluster:
    """A connection to a Dask scheduler."""

    def __init__(self, address: str) -> None:
        self._address = address.strip()
        self._threads = 0
        self._polled = self._had_workers = time.monotonic()
        with ExitStack() as stack:
            stack.enter_context(_quiet_dask())
            self._client = self._connect()
            stack.enter_context(suppress(TimeoutError))  # a scheduler that hangs cannot be told goodbye
            stack.callback(self._client.close)
            with self._explaining_errors():
                self._count_threads()
            self._exit = stack.pop_all()

    def close(self) -> None:
        self._exit.close()

    def run(self, task: Task, items: Iterable[tuple[str, Any]], versions: Versions) -> Generator[Any]:
        # Every batch checks its worker, since workers can join at any time.
        task = replace(task, prepare=partial(_check_and_prepare, task.prepare, versions, versions()))
        pending = iter(items)
        running: deque[tuple[Batch, Future[bytes]]] = deque()
        size = 1  # until every thread has work
        while batch := list(islice(pending, size)):
            running.append((batch, self._submit(task, batch)))
            size = _PAPERS_PER_BATCH if len(running) >= self._threads else size
            while running and (len(running) > _BATCHES_PER_THREAD * self._threads or running[0][1].done()):
                yield from self._results(task, *running.popleft())
        while running:
            yield from self._results(task, *running.popleft())

    def _connect(self) -> Client:
        try:
            host, port = get_address_host_port(self._address)
            if not host or not 0 < port < 2**16:
                raise ValueError
        except ValueError:
            raise UsageError(f"{self._address!r} is no scheduler's address; write tcp://HOST:8786") from None
        try:
            return _Client(self._address)
        except Exception as error:  # a port that speaks something else fails in many ways
            doubt = "Dask's TLS settings" if self._address.startswith("tls:") else "its port (usually 8786)"
            message = f"no Dask scheduler answers at {self._address}; check that it runs, and {doubt}"
            raise ServiceError(message) from error

    def _submit(self, task: Task, batch: Batch) -> "Future[bytes]":
        # As plain bytes, the papers are nothing that the scheduler must understand or Dask would search for futures.
        with self._explaining_errors():
            return self._client.submit(run_batch, __version__, pickle.dumps((task, batch)), pure=False)

    def _results(self, task: Task, batch: Batch, future: "Future[bytes]", *, again: bool = False) -> list[Any]:
        with self._explaining_errors():
            try:
                results: list[Any] = pickle.loads(self._wait_for(future))
                return results
            except KilledWorker as error:  # Dask has already tried the batch on several workers
                if again:
                    deaths = error.allowed_failures + 1
                    return [Failure(batch[0][0], f"given up, as {deaths} Dask workers died on it; see their logs")]
        # Dask blames all that a dead worker had been given, so each paper is tried once more, alone.
        return [self._results(task, [paper], self._submit(task, [paper]), again=True)[0] for paper in batch]

    def _wait_for(self, future: "Future[bytes]") -> bytes:
        while True:
            if time.monotonic() - self._polled > _POLL_SECONDS and not future.cancelled():
                self._count_threads()
            try:
                return future.result(timeout=_REPLY_SECONDS if future.done() else _POLL_SECONDS)
            except TimeoutError:
                if future.status == "error":
                    future.result()

    def _count_threads(self) -> None:
        self._threads = sum(self._client.nthreads(callback_timeout=_REPLY_SECONDS).values())
        self._polled = time.monotonic()
        if self._threads:
            self._had_workers = self._polled
        elif self._polled - self._had_workers > _SECONDS_WITHOUT_WORKERS:
            raise ServiceError(f"the scheduler has no workers; start some with `dask worker {self._address}`")

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except MathKBError:
            raise
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise ServiceError(
                    f"the scheduler at {self._address} went away; start it and run the command again"
                ) from error
            cause = repr(error).splitlines()[0][:200]
            raise ServiceError(f"the cluster cannot run mathkb ({cause}); {_SAME_EVERYWHERE}") from error


def run_batch(version: str, work: bytes) -> bytes:
    """Runs a batch in a Dask worker's thread. Other versions of mathkb call it too, so its signature must stay."""
    try:
        _compare({"mathkb": __version__}, {"mathkb": version})
        task, batch = pickle.loads(work)
        return pickle.dumps(list(pool.run(task, batch, jobs=1)))
    except MathKBError as error:
        raise ServiceError(f"the worker at {get_worker().address} cannot be used: {error}") from None


def _check_and_prepare(prepare: Callable[[], object], versions: Versions, wanted: Mapping[str, str]) -> None:
    _compare(versions(), wanted)
    prepare()


def _compare(found: Mapping[str, str], wanted: Mapping[str, str]) -> None:
    for part, version in wanted.items():
        if found.get(part) != version:
            raise ServiceError(f"its {part} is {found.get(part)}, not {version}; {_SAME_EVERYWHERE}")


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """Silences Dask's tracebacks for what is reported here in one line, and its warning about large papers."""
    levels = {logger: logger.level for logger in map(logging.getLogger, ("distributed", "distributed.client"))}
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    try:
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
