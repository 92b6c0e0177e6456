"""Inside a worker process, which answers one call at a time."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
from pathlib import Path
from typing import IO, NoReturn

from mathkb.pipeline.workers.job import BYTES_A_PAPER, explained

_IDLE_SECONDS = 60
_WATCH_SECONDS = 0.2
# Analysis makes many small objects and few cycles; at the usual threshold, collecting takes a fifth of its time.
_OBJECTS_A_COLLECTION = 100_000


def serve(calls: IO[bytes], replies: IO[bytes], parent: int) -> NoReturn:
    """Each call is a function and its time limit. Each reply is a result and an error, of which one is None."""
    watch = _Watch(parent)
    try:
        watch.start()
        _limit_memory()
        gc.set_threshold(_OBJECTS_A_COLLECTION, 20, 100)
        while True:
            function, seconds = pickle.load(calls)
            watch.idle_since = None
            _limit_processor_time(seconds)
            try:
                reply = pickle.dumps((function(), None))
            except Exception as error:  # a fault of ours must not stop the batch either
                reply = pickle.dumps((None, explained(error)))
            _limit_processor_time(None)
            replies.write(reply)
            replies.flush()
            watch.idle_since = time.monotonic()
    finally:
        os._exit(0)  # the parent has closed the pipes


class _Watch(threading.Thread):
    """Ends the process once its parent has gone, or has long had no use for it."""

    def __init__(self, parent: int) -> None:
        super().__init__(daemon=True)
        self._parent = parent
        self.idle_since: float | None = time.monotonic()

    def run(self) -> None:
        # On Windows the parent's id never changes, and may be that of a launcher.
        while sys.platform == "win32" or os.getppid() == self._parent:
            if (since := self.idle_since) and time.monotonic() - since > _IDLE_SECONDS:
                break
            time.sleep(_WATCH_SECONDS)
        os._exit(0)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        inherited = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (inherited + BYTES_A_PAPER, hard))


def _limit_processor_time(seconds: float | None) -> None:
    """The parent keeps the time limit. This ends an orphan that is stuck where no other thread can run."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, min(2 * seconds + 5, 1e6) if seconds else 0)
