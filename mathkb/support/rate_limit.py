"""Manners towards an outside service: one request at a time across processes, and never sooner than it asked."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from pathlib import Path

from filelock import FileLock
from msgspec import Struct

from mathkb.errors import ServiceError

_LONGEST_PAUSE = 24 * 3600  # seconds; a mistaken header must not shut a service out for good


class Turn(Struct):
    pause: float  # seconds until anyone's next request; whoever has the turn may raise it


@contextmanager
def taking_turn(file: Path, service: str, pause: float, longest_wait: float) -> Iterator[Turn]:
    """Waits until a request may be sent. `file` holds the time of the next turn, for all processes."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        wait = 0.0
        with suppress(OSError, ValueError):
            wait = float(file.read_text()) - time.time()
        if wait > max(longest_wait, pause):
            minutes = math.ceil(wait / 60)
            raise ServiceError(f"{service} refused or deferred an earlier request; try again in {minutes} minutes")
        time.sleep(max(wait, 0))
        turn = Turn(pause)
        try:
            yield turn
        finally:
            file.write_text(str(time.time() + turn.pause))


def seconds_asked(retry_after: str | None) -> float | None:
    """The wait in a Retry-After header, which holds either seconds or a date. None if it holds neither."""
    text = (retry_after or "").strip()
    try:
        is_number = text.replace(".", "", 1).isdecimal()
        seconds = float(text) if is_number else parsedate_to_datetime(text).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0), _LONGEST_PAUSE)
