"""Spreads one task over many papers, so that a paper that crashes, hangs or exhausts memory costs only itself."""

from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from mathkb.errors import ServiceError
from mathkb.ingest import Failure
from mathkb.pipeline.workers import local
from mathkb.pipeline.workers.job import Job, ServiceFailure
from mathkb.support.extras import import_extra

if TYPE_CHECKING:
    from mathkb.pipeline.workers.cluster import Cluster

Item = TypeVar("Item")
Result = TypeVar("Result")

SECONDS_A_PAPER = 120.0
_SERVICE_FAILURES_IN_A_ROW = 5


class Workers(Struct, frozen=True):
    jobs: int | None = None  # None means one for each core
    timeout: float | None = SECONDS_A_PAPER
    prepare: Callable[[], object] = dict  # loads what all papers need, outside the time limit of any
    scheduler: str | None = None  # the address of a Dask cluster, to use in place of this machine's cores
    versions: Callable[[], Mapping[str, str]] = dict  # of all that a cluster's workers must have as it is here

    def check(self) -> None:
        """Raise now if the cluster cannot be used."""
        if self.scheduler is not None:
            self._cluster(self.scheduler).close()

    def map(self, task: Callable[[Item], Result], items: Iterable[tuple[str, Item]]) -> Generator[Result | Failure]:
        """The result for each named item, in order. Items are taken only as fast as results are.

        Close the generator to stop early.
        """
        job = Job(task, self.prepare, self.timeout)
        if self.scheduler is None:
            yield from _until_an_outage(local.run(job, items, self.jobs))
        else:
            with closing(self._cluster(self.scheduler)) as cluster:
                yield from _until_an_outage(cluster.run(job, items, self.versions))

    @staticmethod
    def _cluster(address: str) -> "Cluster":
        import_extra("distributed", "cluster")
        from mathkb.pipeline.workers.cluster import Cluster

        return Cluster(address)


def _until_an_outage(results: Generator[Result | Failure]) -> Generator[Result | Failure]:
    """A service that fails for paper after paper is down or refuses us, and is not asked for all the rest."""
    in_a_row = 0
    with closing(results):
        for result in results:
            in_a_row = in_a_row + 1 if isinstance(result, ServiceFailure) else 0
            yield result
            if isinstance(result, ServiceFailure) and in_a_row == _SERVICE_FAILURES_IN_A_ROW:
                raise ServiceError(f"stopped, as {in_a_row} papers in a row failed on a service: {result.message}")
