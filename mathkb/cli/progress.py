"""Shows the progress of long work on standard error: as a bar on a terminal, else as a line now and then."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from mathkb.cli.output import note
from mathkb.errors import UsageError
from mathkb.support import progress

_SECONDS_BEFORE_A_BAR = 0.5
_SECONDS_BETWEEN_LINES = "15"


@contextmanager
def showing_progress() -> Iterator[None]:
    with ExitStack() as stack:
        display = _Display(stack)
        progress.listeners.append(display.show)
        stack.callback(progress.listeners.remove, display.show)
        yield


def status(phase: str, done: int, total: int | None, seconds: float) -> str:
    """The phase, its count and, given a total, the time left at the rate of the `seconds` since the first item."""
    if not total:
        return f"{phase}: {done:,}" if done else phase
    line = f"{phase}: {done:,} of {max(done, total):,}"
    return f"{line}, about {_duration(seconds * (total - done) / (done - 1))} left" if 1 < done < total else line


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


class _Display:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._is_terminal = sys.stderr is not None and sys.stderr.isatty()
        try:
            self._interval = float(os.environ.get("MATHKB_PROGRESS_SECONDS") or _SECONDS_BETWEEN_LINES)
        except ValueError:
            raise UsageError("MATHKB_PROGRESS_SECONDS must be a number of seconds, or 0 for no progress") from None
        self._due = time.monotonic() + (_SECONDS_BEFORE_A_BAR if self._is_terminal else self._interval)
        self._phase, self._began = "", 0.0
        self._bar: Any = None

    def show(self, phase: str, done: int, total: int | None) -> None:
        # A server's threads work for its clients, not for whoever watches this terminal.
        if total == 0 or not self._interval or threading.current_thread() is not threading.main_thread():
            return
        now, is_new = time.monotonic(), phase != self._phase
        if is_new or done <= 1:  # the first includes start-up
            self._phase, self._began = phase, now
        if now >= self._due or (is_new and self._bar is not None):
            line = status(phase, done, total, now - self._began)
            self._draw(line, done, total) if self._is_terminal else note(line)
            self._due = now + (0.1 if self._is_terminal else self._interval)

    def _draw(self, line: str, done: int, total: int | None) -> None:
        if self._bar is None:
            from tqdm import tqdm
            from tqdm.contrib import DummyTqdmFile

            tqdm.monitor_interval = 0  # with its thread running, workers could not be forked
            self._bar = self._stack.enter_context(tqdm(bar_format="{desc}", leave=False, dynamic_ncols=True))
            above_the_bar = DummyTqdmFile(sys.stderr)
            if sys.stdout.isatty() and os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno()):
                self._stack.enter_context(redirect_stdout(above_the_bar))
            self._stack.enter_context(redirect_stderr(above_the_bar))
        self._bar.n, self._bar.total = done, total and max(done, total)
        self._bar.bar_format = "|{bar:20}| " * bool(total) + "{desc}"
        self._bar.set_description_str(line)
