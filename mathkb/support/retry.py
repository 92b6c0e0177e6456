"""The one retry policy: waits double, and are never shorter than the service asked for."""

import logging
import sys
from collections.abc import Callable
from types import ModuleType
from typing import NamedTuple, TypeVar

from mathkb.errors import MathKBError

T = TypeVar("T")

# With no handler at all, Python prints "stamina.retry_scheduled" at each retry.
logging.getLogger("stamina").addHandler(logging.NullHandler())


class Backoff(NamedTuple):
    """How long to keep trying after one kind of failure. Times are in seconds."""

    first_wait: float
    attempts: int | None = 4  # the first included
    timeout: float | None = None  # from the first failure
    longest_wait: float = 120  # a service that asks for more is given up on at once


class TemporaryError(Exception):
    """A failure that may pass. `final` is what the user is told if it does not."""

    def __init__(self, final: MathKBError, backoff: Backoff, asked_wait: float | None = None) -> None:
        super().__init__(final)
        self.final, self.backoff, self.asked_wait = final, backoff, asked_wait or 0.0


def retry(call: Callable[[], T]) -> T:
    """Calls `call` until it raises no TemporaryError, for as long as the backoff of its first failure allows."""
    try:
        return call()
    except TemporaryError as error:
        first = error
    stamina = _stamina()

    def next_wait(error: BaseException) -> float | bool:
        if not isinstance(error, TemporaryError) or error.asked_wait > backoff.longest_wait:
            return False
        return float(error.asked_wait) if error.asked_wait > attempt.next_wait else True

    backoff = first.backoff
    try:
        for attempt in stamina.retry_context(
            next_wait,
            backoff.attempts,
            backoff.timeout,
            wait_initial=backoff.first_wait,
            wait_max=backoff.longest_wait,
            wait_jitter=backoff.first_wait,
        ):
            with attempt:
                if attempt.num == 1:
                    raise first
                result = call()
    except TemporaryError as error:
        raise error.final from error.__cause__
    return result


def _stamina() -> ModuleType:
    """Imported at the first failure, as that takes longer than a quick query."""
    is_ours_alone = "stamina" not in sys.modules
    import stamina

    if is_ours_alone:  # wherever structlog is installed, it would otherwise log each retry to standard output
        stamina.instrumentation.set_on_retry_hooks([stamina.instrumentation.LoggingOnRetryHook])
    return stamina
