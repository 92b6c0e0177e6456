"""One worker process, which runs the functions that it is sent under limits of time and memory.

It has a pipe of its own. The workers of loky's and pebble's pools share one, which blocks for good
once a worker is killed in the middle of a reply.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from mathkb.errors import InputError, MathKBError

_MEMORY_BYTES = 4 << 30
_IDLE_SECONDS = 60
_POLL_SECONDS = 0.1
_NICENESS = 3  # or the writer falls behind, and ends the run alone on one core
# Analysis makes many small objects and few cycles; at the usual threshold, collecting takes a fifth of its time.
_GC_THRESHOLD = 100_000
_OPEN_FILES = Path("/proc/self/fd")
_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_starting = threading.Lock()


class Worker:
    """A copy of this process, sharing its loaded models, if `fork`; else a new interpreter."""

    def __init__(self, *, fork: bool) -> None:
        self._connection, theirs = multiprocessing.Pipe()
        with _starting, theirs:
            self._settings = _settings()
            self._process = _start(theirs, fork)
        self._kill = self._process.kill if fork else self._process.terminate  # loky has no kill

    def call(self, function: Callable[[], Any], timeout: float | None) -> Any:
        """Returns the function's result, or raises its error as a MathKBError.

        Raises TimeoutError past the limit, and ChildProcessError if the process dies.
        """
        try:
            self._connection.send((function, timeout))
            reply = self._connection.recv() if self._wait(timeout) else None
        except (OSError, EOFError):
            raise ChildProcessError from None
        if reply is None:
            raise TimeoutError
        if isinstance(reply, MathKBError):
            raise reply
        return reply[0]

    def is_usable(self) -> bool:
        """Whether it lives, and has the environment and folder that a new worker would have."""
        return self._settings == _settings() and self._process.is_alive()

    def kill(self) -> None:
        """Ends the process. Safe from any thread."""
        self._kill()
        self._process.join()

    def _wait(self, timeout: float | None) -> bool:
        # Polls are counted in place of reading a clock, so that Ctrl-Z or a closed lid costs no paper its time.
        waited = 0.0
        while not self._connection.poll(_POLL_SECONDS):
            waited += _POLL_SECONDS
            if timeout is not None and waited > timeout:
                return False
        return True


def can_fork() -> bool:
    """Whether forking is safe: a lock that another thread holds would stay locked in the copy."""
    return sys.platform == "linux" and threading.active_count() == 1 and _OPEN_FILES.is_dir()


def explained(error: BaseException) -> MathKBError:
    """Any error that a paper caused, as one that tells the user what to do."""
    if isinstance(error, MathKBError):
        return error
    if isinstance(error, MemoryError):
        return InputError(f"given up, as it needs more than {_MEMORY_BYTES >> 30} GB of memory; split the paper")
    return MathKBError(f"mathkb failed on it ({type(error).__name__}: {error}); please report this with the file")


def _settings() -> object:
    return dict(os.environ), Path().stat().st_ino


def _start(connection: Connection, fork: bool) -> multiprocessing.Process:
    if fork:
        context: Any = multiprocessing.get_context("fork")
    else:
        from loky.backend import get_context

        context = get_context("loky")  # unlike multiprocessing's spawn, it does not import the user's script again
    process: multiprocessing.Process = context.Process(target=_serve, args=(connection, os.getpid(), fork), daemon=True)
    # With a safe path, no module is imported from the current folder, which may hold other people's files.
    added = {} if "PYTHONSAFEPATH" in os.environ else {"PYTHONSAFEPATH": "1"}
    this = multiprocessing.current_process()
    was_daemon, this.daemon = this.daemon, False  # a daemon, such as a Dask worker, may not start processes
    os.environ.update(added)
    try:
        process.start()
    except OSError as error:
        raise MathKBError(f"a worker process cannot be started ({error.strerror}); use fewer with --jobs") from error
    finally:
        this.daemon = was_daemon
        for name in added:
            del os.environ[name]
    return process


def _serve(connection: Connection, parent: int, forked: bool) -> None:
    """The worker's main loop. It ends when the parent has gone, or has long had no work for it."""
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        gc.freeze()  # collecting the parent's objects would copy their pages, and run their finalisers
        gc.set_threshold(_GC_THRESHOLD, 20, 100)
        _release_files(connection, forked)
        if sys.platform != "win32":  # there a parent's id never changes
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
        _limit_threads()
        _limit_memory()
        if sys.platform != "win32":
            os.nice(_NICENESS)
        while connection.poll(_IDLE_SECONDS):
            function, timeout = connection.recv()
            if sys.platform != "win32":  # ends an orphan that is stuck where no other thread can run
                signal.setitimer(signal.ITIMER_PROF, min(2 * timeout + 5, 1e6) if timeout else 0)
            try:
                connection.send([function()])
            except BaseException as error:  # a panic of a library written in Rust is no Exception
                connection.send(explained(error))
    finally:
        os._exit(0)


def _release_files(connection: Connection, forked: bool) -> None:
    """Lets go of the parent's standard output and, after a fork, of its sockets and file locks."""
    # They are pointed at nothing rather than closed, since inherited objects still hold their numbers.
    nothing = os.open(os.devnull, os.O_RDWR)
    held = (
        {int(entry.name) for entry in _OPEN_FILES.iterdir()} - {2, nothing, connection.fileno()} if forked else {0, 1}
    )
    signal.set_wakeup_fd(-1)
    for descriptor in held:
        os.dup2(nothing, descriptor)


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(2 * _POLL_SECONDS)
    os._exit(0)


def _limit_threads() -> None:
    """One thread for linear algebra. Every core has a worker already, and the libraries' idle threads spin."""
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))  # for the libraries that are yet to be loaded
    threadpool_limits(1)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        inherited = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (inherited + _MEMORY_BYTES, hard))
