"""Turns the error of one paper into its Failure, and stops a run whose outside service is down."""

from collections.abc import Generator
from contextlib import closing
from typing import TypeVar

from mathkb.errors import ServiceError
from mathkb.ingest import Failure
from mathkb.support.worker import explained

T = TypeVar("T")

_MAX_SERVICE_FAILURES = 5  # in a row


class _ServiceFailure(Failure, frozen=True):
    """A failure of an outside service, not of the paper."""


def failure_of(name: str, error: Exception) -> Failure:
    # The subclasses of ServiceError are about one request, such as a reply that cannot be used.
    kind = _ServiceFailure if type(error) is ServiceError else Failure
    return kind(name, str(explained(error)))


def until_outage(results: Generator[T]) -> Generator[T]:
    """Passes the results on, and raises once a service has failed for several papers in a row."""
    in_a_row = 0
    with closing(results):
        for result in results:
            in_a_row = in_a_row + 1 if isinstance(result, _ServiceFailure) else 0
            yield result
            if isinstance(result, _ServiceFailure) and in_a_row == _MAX_SERVICE_FAILURES:
                raise ServiceError(f"stopped, as {in_a_row} papers in a row failed on a service: {result.message}")
