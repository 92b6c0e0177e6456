"""Writes the workers' results in batches, so that neither one bad article nor an early stop costs the others."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial

from mathkb.errors import ServiceError
from mathkb.ingest import Failure
from mathkb.kb.records import Outcome
from mathkb.kb.writing import saving
from mathkb.kb.writing.parallel_writing import SaveNew, attempts
from mathkb.model.entry import Entry
from mathkb.pipeline.workers import failure_of
from mathkb.store.failures import is_outage
from mathkb.store.store import Store
from mathkb.store.transaction import Transaction
from mathkb.support.batches import batches

WRITERS = 4

Save = Callable[[Sequence[Entry], Transaction], list[Outcome]]
Tell = Callable[[Iterable[Outcome]], None]


def write_all(
    store: Store,
    results: Generator[Entry | Failure],
    save: Save,
    tell: Tell,
    count: Callable[[], None],
    save_new: SaveNew | None = None,
) -> None:
    """Calls `count` as each result arrives, and `tell` once its fate is known.

    With `save_new`, several batches are first tried at once, as new papers.
    """
    stop: BaseException | None = None

    def succeeded() -> Iterator[Entry]:
        nonlocal stop
        try:
            for result in results:
                count()
                if isinstance(result, Failure):
                    tell([_failed(result)])
                else:
                    yield result
        except (KeyboardInterrupt, ServiceError) as error:  # the batch in hand is written first
            stop = error

    with closing(results):
        parts = batches(succeeded(), saving.NODES_PER_TRANSACTION, saving.weight)
        for batch, outcomes in attempts(parts, save_new, WRITERS) if save_new else ((part, None) for part in parts):
            _write(store, batch, save, tell) if outcomes is None else tell(outcomes)
    if stop:
        raise stop


def _failed(failure: Failure) -> Outcome:
    return Outcome(failure.name, "failed", message=failure.message)


def _write(store: Store, batch: Sequence[Entry], save: Save, tell: Tell) -> None:
    """A batch that fails is halved, down to the articles that cannot be stored."""
    try:
        outcomes = store.write(partial(save, batch))
    except Exception as error:
        if is_outage(error):
            raise
        store.write(lambda _: None)  # if the store takes nothing at all, no article is to blame
        if len(batch) > 1:
            for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
                _write(store, half, save, tell)
            return
        outcomes = [_failed(failure_of(batch[0].article.source, error))]
    tell(outcomes)
