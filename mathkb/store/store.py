"""The one store class. It is the same over both servers."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from mathkb.cypher import generated
from mathkb.cypher.schema import FORMAT_VERSION
from mathkb.errors import StoreError
from mathkb.model.graph import Node
from mathkb.store.commit_clock import ClockReading, commit_clock
from mathkb.store.connection import Run, connect
from mathkb.store.failures import is_outage
from mathkb.store.transaction import Reader, Transaction

T = TypeVar("T")
U = TypeVar("U")

_READS_BEFORE_A_TURN = 5
_POLL_SECONDS = 0.01
_SECONDS_FOR_A_COMMIT = 1


class Store(Reader):
    """Each statement that is run on the store itself is a read of its own."""

    def __init__(self, db: str | Path, *, create: bool) -> None:
        super().__init__(self._run)
        self.connection = connect(db, create=create)
        try:
            self._clock = commit_clock(self.connection)
            self._last_commit = self._clock.read()
            self.format = _checked(self.column("format"))  # None until the first write
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.connection.close()

    def read(self, work: Callable[[Transaction], T]) -> T:
        """Runs `work` so that it sees the store between two commits. It may be run more than once."""
        return self._between_commits(lambda: self.connection.reading(lambda run: work(Transaction(run))), work)

    def write(self, work: Callable[[Transaction], T]) -> T:
        """Runs `work` as one transaction, one writer at a time. `work` may be run more than once."""
        self.ensure_schema()
        return self._in_turn(work)

    def write_after(self, first: Callable[[Transaction], U], work: Callable[[U, Transaction], T]) -> T:
        """The same, in a transaction that `first` begins while other writers have the turn. Neo4j overlaps them."""
        self.ensure_schema()
        return self._in_two_steps(first, work)

    def ensure_schema(self) -> None:
        if self.format is None:
            self.create_schema()
            self.mark_format()  # last, so that a store that has a version has all its constraints

    def create_schema(self) -> None:
        for statement in generated.schema(embedded=self.connection.embedded):
            self.connection.writing(lambda run: run(statement))  # noqa: B023 (it is called at once)

    def mark_format(self) -> None:
        marker = Node("MathKBStore", "store", {"id": "store", "format": FORMAT_VERSION})
        self.connection.writing(lambda run: Transaction(run).merge([marker]))
        self.format = FORMAT_VERSION

    def _run(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        read = partial(self.connection.read, cypher, parameters)
        return self._between_commits(read, lambda transaction: transaction.run(cypher, parameters))

    def _in_turn(self, work: Callable[[Transaction], T]) -> T:
        return self._in_two_steps(lambda _: None, lambda _, transaction: work(transaction))

    def _in_two_steps(self, first: Callable[[Transaction], U], work: Callable[[U, Transaction], T]) -> T:
        def in_turn(run: Run) -> tuple[T, int]:
            transaction = Transaction(run)
            begun = first(transaction)
            _checked(transaction.column("take-turn"))  # a later mathkb may have migrated it meanwhile
            return work(begun, transaction), self._clock.before_commit()

        result, announced = self.connection.writing(in_turn)
        self._clock.after_commit(announced)
        self._last_commit = self._clock.read()
        return result

    def _between_commits(self, read: Callable[[], T], in_turn: Callable[[Transaction], T]) -> T:
        """A read that met a commit is made again; and if that keeps happening, it makes the writers wait."""
        for _ in range(_READS_BEFORE_A_TURN):
            if (before := self._after_any_commit()).is_committing:
                break  # if its writer has died, the turn is free
            try:
                result = read()
                if self._no_commit_since(before):
                    return result
            except Exception as error:
                if is_outage(error) or self._no_commit_since(before):
                    raise
        return self._in_turn(in_turn)

    def _after_any_commit(self) -> ClockReading:
        deadline = time.monotonic() + _SECONDS_FOR_A_COMMIT
        while (last := self._last_commit).is_committing and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
            self._last_commit = self._clock.read()
        return last

    def _no_commit_since(self, before: ClockReading) -> bool:
        now = self._last_commit = self._clock.read()
        return now == before


def _checked(formats: list[int]) -> int | None:
    if formats and formats[0] > FORMAT_VERSION:
        raise StoreError(
            f"this store has format {formats[0]} and this mathkb reads up to {FORMAT_VERSION}; "
            "upgrade mathkb (the store was not changed)"
        )
    return next(iter(formats), None)
