"""Tells a reader whether a commit came in its way.

Neither server gives a reader a snapshot: while a commit is being applied, nodes can be absent or have no properties.
So a writer sets a shared time a little ahead before it commits, and to the present afterwards. A read is sound if that
time is past and has not changed. A writer that dies in between holds nobody up for long.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from mathkb.cypher import internal
from mathkb.store.connection import Connection

_LONGEST_COMMIT_MS = 5000
_NANOSECONDS_PER_MS = 1_000_000


class ClockReading(NamedTuple):
    value: int | None
    is_committing: bool


class CommitClock(Protocol):
    def read(self) -> ClockReading: ...

    def before_commit(self) -> int:
        """Only in the writer's turn. Returns the value that it set."""

    def after_commit(self, value: int) -> None:
        """The next writer may have set the clock by now, and its value must stay."""


def commit_clock(connection: Connection) -> CommitClock:
    return _FileClock(connection.folder / "commit.time") if connection.folder else _NodeClock(connection)


class _FileClock:
    """A file's time of change. An error here is left for the server to report, as it uses the same folder."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self) -> ClockReading:
        try:
            value = self._path.stat().st_mtime_ns
        except OSError:
            return ClockReading(None, False)
        return ClockReading(value, 0 < value - time.time_ns() <= _LONGEST_COMMIT_MS * _NANOSECONDS_PER_MS)

    def before_commit(self) -> int:
        self._set(time.time_ns() + _LONGEST_COMMIT_MS * _NANOSECONDS_PER_MS)
        return self.read().value or 0

    def after_commit(self, value: int) -> None:
        if self.read().value == value:
            self._set(time.time_ns())

    def _set(self, value: int) -> None:
        with suppress(OSError):
            self._path.touch(0o600)
            os.utime(self._path, ns=(value, value))


class _NodeClock:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def read(self) -> ClockReading:
        rows = self._connection.read(internal("clock"))
        return (
            ClockReading(rows[0]["value"], 0 < rows[0]["ahead"] <= _LONGEST_COMMIT_MS)
            if rows
            else ClockReading(None, False)
        )

    def before_commit(self) -> int:
        rows = self._connection.writing(lambda run: run(internal("clock-ahead"), {"ms": _LONGEST_COMMIT_MS}))
        return int(rows[0]["value"])

    def after_commit(self, value: int) -> None:
        self._connection.writing(lambda run: run(internal("clock-back"), {"value": value}))
