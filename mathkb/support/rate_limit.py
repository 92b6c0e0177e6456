"""Limits requests to an outside service: one at a time across processes, and never sooner than it asked."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from pathlib import Path

from filelock import FileLock
from msgspec import Struct

from mathkb.errors import ServiceError
from mathkb.support.retry import TemporaryError

_LONGEST_PAUSE = 24 * 3600  # seconds; a mistaken header must not shut a service out for good


class Turn(Struct):
    """The right to send one request."""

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
            raise ServiceError(f"{service} refused or deferred an earlier request; {try_again(wait)}")
        time.sleep(max(wait, 0))
        turn = Turn(pause)
        try:
            yield turn
        except TemporaryError as error:
            turn.pause = max(turn.pause, error.asked_wait)
            raise
        finally:
            file.write_text(str(time.time() + turn.pause))


def try_again(wait: float | None) -> str:
    """The remedy to give for a busy service that asked for this wait, in seconds."""
    return f"try again in {math.ceil(wait / 60)} minutes" if wait and wait > 60 else "try again later"


def seconds_asked(retry_after: str | None) -> float | None:
    """The wait in a Retry-After header, which holds either seconds or a date. None if it holds neither."""
    text = (retry_after or "").strip()
    try:
        is_number = text.replace(".", "", 1).isdecimal()
        seconds = float(text) if is_number else parsedate_to_datetime(text).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0), _LONGEST_PAUSE)
