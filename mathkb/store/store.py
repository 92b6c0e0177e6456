"""The one store class. It is the same over both servers."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from mathkb.cypher import internal, statements
from mathkb.cypher.schema import FORMAT_VERSION
from mathkb.errors import NotFoundError, StoreError, UsageError, did_you_mean
from mathkb.model.graph import Node
from mathkb.model.ids import canonical_id
from mathkb.store.commit_clock import Reading, commit_clock
from mathkb.store.connection import Run, connect
from mathkb.store.failures import is_outage
from mathkb.store.paper import Paper
from mathkb.store.transaction import Transaction

T = TypeVar("T")

_FIRST_PAPERS_A_READ = 4  # few at first, since most callers want one page
_MOST_PAPERS_A_READ = 64
_READS_BEFORE_A_TURN = 5
_SECONDS_A_LOOK = 0.01
_SECONDS_FOR_A_COMMIT = 1


class Store:
    def __init__(self, db: str | Path, *, create: bool) -> None:
        self.connection = connect(db, create=create)
        try:
            self._clock = commit_clock(self.connection)
            self._last_commit = self._clock.read()
            self._has_schema = self._check_format()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.connection.close()

    def read(self, work: Callable[[Transaction], T]) -> T:
        """`work` sees the store between two commits. It may be run more than once."""
        return self._between_commits(lambda: self.connection.reading(lambda run: work(Transaction(run))), work)

    def write(self, work: Callable[[Transaction], T]) -> T:
        """All or nothing, and one writer at a time. `work` may be run more than once."""
        self.ensure_schema()
        return self._in_turn(work)

    def rows(self, query: str, **parameters: Any) -> list[dict[str, Any]]:
        return self._between_commits(
            lambda: self.connection.read(internal(query), parameters), lambda turn: turn.rows(query, **parameters)
        )

    def column(self, query: str, **parameters: Any) -> list[Any]:
        return [next(iter(row.values())) for row in self.rows(query, **parameters)]

    def paper(self, article: str) -> Paper:
        """The article with this id, in any spelling."""
        return self.read(lambda transaction: find_paper(transaction, article))

    def papers(self, articles: Iterable[str]) -> Iterator[Paper]:
        """Those of the articles that are stored, a few in memory at a time."""
        pending, size = iter(articles), _FIRST_PAPERS_A_READ
        while batch := list(islice(pending, size)):
            yield from self.read(lambda transaction: transaction.papers(batch)).values()
            size = min(2 * size, _MOST_PAPERS_A_READ)

    def ensure_schema(self) -> None:
        if self._has_schema:
            return
        for statement in statements.constraints(shared_database=not self.connection.embedded):
            self.connection.writing(lambda run: run(statement))  # noqa: B023 (it is called at once)
        # The version is written last, so that a store that has one has all its constraints.
        marker = Node("MathKBStore", "store", {"id": "store", "format": FORMAT_VERSION})
        self.connection.writing(lambda run: Transaction(run).merge([marker]))
        self._has_schema = True

    def _in_turn(self, work: Callable[[Transaction], T]) -> T:
        def in_turn(run: Run) -> tuple[T, int]:
            transaction = Transaction(run)
            transaction.rows("take-turn")
            return work(transaction), self._clock.before_commit()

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

    def _after_any_commit(self) -> Reading:
        deadline = time.monotonic() + _SECONDS_FOR_A_COMMIT
        while (last := self._last_commit).is_committing and time.monotonic() < deadline:
            time.sleep(_SECONDS_A_LOOK)
            self._last_commit = self._clock.read()
        return last

    def _no_commit_since(self, before: Reading) -> bool:
        now = self._last_commit = self._clock.read()
        return now == before

    def _check_format(self) -> bool:
        found = self.column("format")
        if found and found[0] > FORMAT_VERSION:
            raise StoreError(
                f"this store has format {found[0]} and this mathkb reads up to {FORMAT_VERSION}; "
                "upgrade mathkb (the store was not changed)"
            )
        return bool(found)


def find_paper(transaction: Transaction, article: str) -> Paper:
    if not isinstance(article, str):  # as a float, 2303.08260 would lose its last digit
        raise UsageError(f"an article's id is text, and {article!r} is not; give one id, in quotes")
    wanted = canonical_id(article)
    if found := transaction.papers([article, wanted]):
        return next(iter(found.values()))
    ids: list[str] = transaction.column("article-ids")
    spellings = {canonical_id(name).casefold() for name in (wanted, Path(wanted).name, Path(wanted).stem)}
    alike = [known for known in ids if known.casefold() in spellings]
    if len(alike) == 1 and (found := transaction.papers(alike)):
        return found[alike[0]]
    remedy = "`mathkb articles` lists them" if ids else "the store is empty, so run `mathkb ingest` first"
    raise NotFoundError(f"there is no article {article!r}{did_you_mean(wanted, ids)}; {remedy}")
