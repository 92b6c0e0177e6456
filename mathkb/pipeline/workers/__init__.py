"""Runs one task over many papers, on this machine's cores or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from mathkb.ingest import Failure
from mathkb.pipeline.workers.failures import failure_of, until_outage
from mathkb.support import pool
from mathkb.support.extras import import_extra
from mathkb.support.pool import SECONDS_PER_PAPER

if TYPE_CHECKING:
    from mathkb.pipeline.workers.cluster import Cluster

Item = TypeVar("Item")
Result = TypeVar("Result")

_FEW = 3

__all__ = ["SECONDS_PER_PAPER", "Workers", "failure_of"]


class Workers(Struct, frozen=True):
    """Where a task runs, and under which limits."""

    jobs: int | None = None  # None means one for each core
    timeout: float | None = SECONDS_PER_PAPER
    prepare: Callable[[], object] = dict  # loads what all papers need, outside the time limit of any
    scheduler: str | None = None  # the address of a Dask cluster, to use in place of this machine's cores
    versions: Callable[[], Mapping[str, str]] = dict  # of code and models, which a cluster's workers must match

    @property
    def are_many(self) -> bool:
        """Whether their results can come faster than one transaction at a time stores them."""
        return self.scheduler is not None or (self.jobs or pool.cores()) > _FEW

    def check(self) -> None:
        """Raises now if the cluster cannot be used."""
        if self.scheduler is not None:
            self._cluster(self.scheduler).close()

    def map(self, task: Callable[[Item], Result], items: Iterable[tuple[str, Item]]) -> Generator[Result | Failure]:
        """The result for each named item, in order. Items are taken only as fast as results are.

        Close the generator to stop early.
        """
        work = pool.Task(task, failure_of, self.prepare, self.timeout)
        if self.scheduler is None:
            yield from until_outage(pool.run(work, items, self.jobs))
        else:
            with closing(self._cluster(self.scheduler)) as cluster:
                yield from until_outage(cluster.run(work, items, self.versions))

    @staticmethod
    def _cluster(address: str) -> "Cluster":
        import_extra("distributed", "cluster")
        from mathkb.pipeline.workers.cluster import Cluster

        return Cluster(address)
