"""How a long command ends on Ctrl-C, on SIGTERM, or when nothing reads its output any more."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mathkb.cli.output import note

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_SECONDS_TO_TIDY_UP = 3
_BROKEN_PIPE = 141  # as a shell reports SIGPIPE


@contextmanager
def interruptible(consequence: str | None = None) -> Iterator[None]:
    """Decorates a command. `consequence` tells the user where an early end leaves things."""
    code = 0
    said = threading.Lock()

    def say_once(cause: str) -> None:
        if consequence and said.acquire(blocking=False):
            with suppress(OSError):
                note(f"{cause}; {consequence}.")

    def leave_now() -> None:
        """Always safe: the server rolls back an open transaction, and workers follow their parent."""
        say_once("Interrupted")
        os._exit(code)

    deadline = threading.Timer(_SECONDS_TO_TIDY_UP, leave_now)
    deadline.daemon = True

    usual_hook = sys.unraisablehook

    def swallowed(unraisable: "sys.UnraisableHookArgs") -> None:
        """An interrupt that lands in a finaliser cannot leave it: Python would print it and carry on."""
        if unraisable.exc_type is KeyboardInterrupt:
            leave_now()
        usual_hook(unraisable)

    def interrupt(number: int, _: object) -> None:
        nonlocal code
        if code:  # such as from `timeout`, which signals both the command and its group
            return
        code = 128 + number
        sys.unraisablehook = swallowed
        deadline.start()
        raise KeyboardInterrupt

    heard = (number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN)  # not so in a shell's `&`
    handlers = {number: signal.signal(number, interrupt) for number in heard}
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BaseException as error:
        if code:  # whatever the error: a library that is interrupted may raise one of its own
            say_once("Interrupted")
        elif isinstance(error, BrokenPipeError):
            code = _BROKEN_PIPE
            say_once("The output was closed")
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it once more at exit
        else:
            raise
        sys.exit(code)
    finally:
        if not code:
            for number, handler in handlers.items():
                signal.signal(number, handler)
