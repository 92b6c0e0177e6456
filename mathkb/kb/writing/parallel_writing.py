"""Writes several batches of new papers into Neo4j at once.

Most of a write is a paper's own nodes and edges, which no other transaction can see or touch before the commit. Those
are made side by side. Each batch then takes the writers' turn, in order, for whatever the library shares.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from threading import Event, Thread

from mathkb.kb.records import Outcome
from mathkb.model.entry import Entry
from mathkb.store.failures import is_outage

# A batch that waits holds the locks on its ids, which the one before it may turn out to need.
_SECONDS_TO_WAIT = 10

# Writes a batch whose papers are all new, and calls its second argument before it takes the turn.
SaveNew = Callable[[Sequence[Entry], Callable[[], None]], list[Outcome]]
_Attempt = tuple[Sequence[Entry], Future[list[Outcome] | None], Event]


def attempts(
    parts: Iterable[Sequence[Entry]], save_new: SaveNew, writers: int
) -> Iterator[tuple[Sequence[Entry], list[Outcome] | None]]:
    """Each batch with its outcomes, or with None if the caller must write it in the usual way before it goes on."""
    pending: deque[_Attempt] = deque()

    def oldest() -> Iterator[tuple[Sequence[Entry], list[Outcome] | None]]:
        batch, future, written = pending.popleft()
        yield batch, future.result()
        written.set()

    for batch in parts:
        before = pending[-1] if pending else None
        # A paper that comes twice in a row would only wait for its own lock.
        ids = {entry.article.id for earlier, _, _ in pending for entry in earlier}
        pending.append((batch, Future(), Event()))
        if ids.isdisjoint(entry.article.id for entry in batch):
            Thread(target=_attempt, args=(save_new, pending[-1], before and before[2]), daemon=True).start()
        else:
            pending[-1][1].set_result(None)
        while pending and (len(pending) >= writers or pending[0][1].done()):
            yield from oldest()
    while pending:
        yield from oldest()


def _attempt(save_new: SaveNew, attempt: _Attempt, before: Event | None) -> None:
    batch, future, written = attempt

    def wait() -> None:
        if before and not before.wait(_SECONDS_TO_WAIT):
            raise TimeoutError

    try:
        future.set_result(save_new(batch, wait))
        written.set()
    except Exception as error:
        future.set_exception(error) if is_outage(error) else future.set_result(None)
