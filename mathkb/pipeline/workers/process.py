"""A worker process as its parent sees it. Each has pipes of its own, so that its death disturbs no other."""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

from mathkb.errors import MathKBError
from mathkb.pipeline.workers.child import serve

_OPEN_FILES = Path("/proc/self/fd")


class DiedError(Exception):
    """The process ended before it replied."""


class Process:
    def __init__(self, calls: IO[bytes], replies: IO[bytes], child: "subprocess.Popen[bytes] | _Forked") -> None:
        self._calls, self._replies, self._child = calls, replies, child
        self._lock = threading.Lock()  # so that no signal goes to an id that has just been given up
        self._surroundings = _surroundings()

    @classmethod
    def fresh(cls) -> Self:
        """A new interpreter. Unlike multiprocessing's, it does not import the user's script again."""
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "mathkb.pipeline.workers", str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            process_group=0,  # Ctrl-C is for the parent
        )
        assert child.stdin and child.stdout
        return cls(child.stdin, child.stdout, child)

    @classmethod
    def forked(cls) -> Self:
        """A copy of this process, which shares the models that it has loaded. See `can_fork`."""
        (read_calls, write_calls), (read_replies, write_replies) = os.pipe(), os.pipe()
        parent = os.getpid()
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        try:
            if (pid := os.fork()) == 0:
                try:
                    _disinherit(keep={read_calls, write_replies})
                    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
                    serve(os.fdopen(read_calls, "rb"), os.fdopen(write_replies, "wb"), parent)
                finally:
                    os._exit(1)  # it must never return into its parent's code
            os.close(read_calls)
            os.close(write_replies)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return cls(os.fdopen(write_calls, "wb"), os.fdopen(read_replies, "rb"), _Forked(pid))

    def call(self, function: Callable[[], Any], seconds: float | None) -> tuple[Any, MathKBError | None]:
        call = pickle.dumps((function, seconds))
        try:
            self._calls.write(call)
            self._calls.flush()
            result, error = pickle.load(self._replies)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise DiedError from None
        return result, error

    def is_usable(self) -> bool:
        """It lives, and has the settings that a new one would have."""
        with self._lock:
            return self._child.poll() is None and self._surroundings == _surroundings()

    def kill(self) -> None:
        """Safe from any thread. A call that is under way raises DiedError."""
        with self._lock:
            self._child.kill()
            self._child.wait()

    def close(self) -> None:
        self.kill()
        self._replies.close()
        with suppress(OSError):
            self._calls.close()


def can_fork() -> bool:
    """A lock that another thread holds would stay locked in the copy for ever."""
    return sys.platform == "linux" and threading.active_count() == 1 and _OPEN_FILES.is_dir()


class _Forked:
    """As much of `subprocess.Popen` as is needed here."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._status: int | None = None

    def poll(self) -> int | None:
        return self._reap(os.WNOHANG)

    def wait(self) -> None:
        self._reap(0)

    def kill(self) -> None:
        if self.poll() is None:
            os.kill(self._pid, signal.SIGKILL)

    def _reap(self, options: int) -> int | None:
        if self._status is None:
            try:
                pid, status = os.waitpid(self._pid, options)
                self._status = status if pid else None
            except ChildProcessError:  # the program ignores SIGCHLD, or reaps all its children itself
                self._status = 0
        return self._status


def _disinherit(keep: set[int]) -> None:
    """Let go of the parent's sockets, file locks and signal handlers."""
    gc.freeze()  # collecting the parent's objects would copy their pages, and run their finalisers
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in (signal.SIGTERM, signal.SIGPROF):
        signal.signal(number, signal.SIG_DFL)
    # They are pointed at nothing rather than closed, since inherited objects still hold their numbers.
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in {int(entry.name) for entry in _OPEN_FILES.iterdir()} - keep - {2, nothing}:
        os.dup2(nothing, descriptor)


def _surroundings() -> object:
    return dict(os.environ), Path().stat().st_ino
