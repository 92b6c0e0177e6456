"""What a worker is asked to do, and what becomes of a paper on which it fails."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from mathkb.errors import InputError, MathKBError, ServiceError
from mathkb.ingest import Failure

BYTES_A_PAPER = 4 << 30


class Job(Struct, frozen=True):
    """It travels by pickle, so its functions must be importable."""

    task: Callable[[Any], Any]
    prepare: Callable[[], object]
    timeout: float | None


class ServiceFailure(Failure, frozen=True):
    """The fault was an outside service's, not the paper's."""


def explained(error: Exception) -> MathKBError:
    if isinstance(error, MathKBError):
        return error
    if isinstance(error, MemoryError):
        return InputError(f"given up, as it needs more than {BYTES_A_PAPER >> 30} GB of memory; split the paper")
    return MathKBError(f"mathkb failed on it ({type(error).__name__}: {error}); please report this with the file")


def failure_of(name: str, error: Exception) -> Failure:
    # The subclasses of ServiceError are about one request, such as a reply that cannot be used.
    kind = ServiceFailure if type(error) is ServiceError else Failure
    return kind(name, str(explained(error)).removeprefix(f"{name}: "))
