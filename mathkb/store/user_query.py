"""Run one query that a user wrote, within a time and a number of rows, and make its result plain data."""

import base64
import math
import re
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

import neo4j
from msgspec import Struct
from neo4j.api import BookmarkManager
from neo4j.graph import Node, Path, Relationship

from mathkb.errors import QueryError
from mathkb.store import guard
from mathkb.store.failures import DRIVER_ERRORS
from mathkb.support.extras import import_extra
from mathkb.support.notebook import ShownInNotebook

if TYPE_CHECKING:
    import pandas

_PLAN_PREFIX = re.compile(r"\A\s*(EXPLAIN|PROFILE)\b", re.IGNORECASE)
_SECONDS_TO_ARRIVE = 3
_POLL_SECONDS = 0.02


class QueryResult(Struct, ShownInNotebook, frozen=True):
    """Each row is keyed by column. `truncated` says that there were more rows than the limit."""

    columns: tuple[str, ...]
    rows: list[dict[str, Any]]
    truncated: bool = False

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def to_data_frame(self) -> "pandas.DataFrame":
        return import_extra("pandas", "notebook").DataFrame(self.rows, columns=list(self.columns))


class UserQuery:
    """Runs in a thread, on a driver of its own, so that the caller is free at the deadline whatever the server does."""

    def __init__(
        self, driver: neo4j.Driver, database: str | None, bookmarks: BookmarkManager | None, *, embedded: bool
    ) -> None:
        self._driver = driver
        self._database = database
        self._bookmarks = bookmarks
        self._embedded = embedded
        self._connection_id: str | None = None  # known once its transaction is open on an embedded server
        self._outcome: Future[QueryResult] = Future()
        self._abandoned = False

    def run(self, cypher: str, parameters: dict[str, Any], timeout: float, limit: int | None) -> QueryResult:
        released = threading.Event()

        def work() -> None:
            try:
                self._execute(cypher, parameters, timeout, limit)
            except Exception as error:
                if not self._outcome.done():
                    self._outcome.set_exception(error)
            finally:
                released.wait()
                self._driver.close()

        threading.Thread(target=work, daemon=True).start()
        try:
            return self._outcome.result(timeout)
        except TimeoutError:
            raise _too_slow(timeout) from None
        except neo4j.exceptions.Neo4jError as error:
            if "TimedOut" in error.code:
                raise _too_slow(timeout) from None
            if error.code.endswith((".Forbidden", ".AccessMode")):
                raise QueryError(guard.READ_ONLY) from None
            raise
        finally:
            self.abandon()
            released.set()

    def abandon(self) -> None:
        """Stop the work on it, if any is left."""
        self._abandoned = True
        if self._connection_id and self._is_unfinished():
            with suppress(*DRIVER_ERRORS):
                # The server lists a query only once it runs, and this one may be on its way.
                deadline = time.monotonic() + _SECONDS_TO_ARRIVE
                while not self._terminate() and not self._outcome.done() and time.monotonic() < deadline:
                    time.sleep(_POLL_SECONDS)

    def _execute(self, cypher: str, parameters: dict[str, Any], timeout: float, limit: int | None) -> None:
        batch = 1000 if limit is None else min(1000, limit + 1)
        with (
            self._driver.session(
                database=self._database,
                default_access_mode=neo4j.READ_ACCESS,
                fetch_size=batch,
                bookmark_manager=self._bookmarks,
            ) as session,
            session.begin_transaction(timeout=timeout) as transaction,
        ):
            if self._embedded:
                self._connection_id = _connection_id(transaction)
            elif transaction.run("EXPLAIN\n" + _PLAN_PREFIX.sub("", cypher), parameters).consume().query_type != "r":
                raise QueryError(guard.READ_ONLY)
            if self._abandoned:  # before its connection was known
                raise QueryError("the query was given up before it began; run it again")
            result = transaction.run(cypher, parameters)
            columns = tuple(result.keys())
            rows = []
            for record in islice(result, limit):
                if self._abandoned:
                    break
                rows.append(dict(zip(columns, map(plain, record), strict=True)))
            self._outcome.set_result(QueryResult(columns, rows, truncated=result.peek() is not None))
            transaction.rollback()

    def _is_unfinished(self) -> bool:
        return not self._outcome.done() or (self._outcome.exception() is None and self._outcome.result().truncated)

    def _terminate(self) -> bool:
        """Ends it if it is running. The embedded server ignores a transaction's timeout, and would work on."""
        with self._driver.session(database=self._database) as session:
            ours = [
                row for row in session.run("SHOW TRANSACTIONS").data() if row["connectionId"] == self._connection_id
            ]
            for row in ours:
                session.run("TERMINATE TRANSACTIONS $id", id=row["transactionId"]).consume()
        return bool(ours)


def _connection_id(transaction: neo4j.Transaction) -> str:
    mark = uuid.uuid4().hex
    rows = transaction.run(f"SHOW TRANSACTIONS /* {mark} */").data()
    return next(str(row["connectionId"]) for row in rows if mark in (row["currentQuery"] or ""))


def _too_slow(timeout: float) -> QueryError:
    return QueryError(f"the query timed out after {timeout:g} s; bound its paths, as in *1..5, or raise the timeout")


def plain(value: Any) -> Any:
    """A value that JSON can hold. Properties that begin with `_` are mathkb's bookkeeping, and are left out."""
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return value if math.isfinite(value) else str(value)
        case Node():
            return {"labels": sorted(value.labels), "properties": _properties(value), "element_id": value.element_id}
        case Relationship():
            start, end = (node.element_id if node is not None else None for node in value.nodes)
            return {"type": value.type, "properties": _properties(value), "start": start, "end": end}
        case Path():
            return {"nodes": plain(value.nodes), "relationships": plain(value.relationships)}
        case dict():
            return {key: plain(item) for key, item in value.items()}
        case bytes() | bytearray():
            return base64.b64encode(value).decode()
        case _ if hasattr(value, "iso_format"):
            return value.iso_format()
        case list() | tuple():
            return [plain(item) for item in value]
    return str(value)


def _properties(entity: Node | Relationship) -> dict[str, Any]:
    return {key: plain(value) for key, value in sorted(entity.items()) if not key.startswith("_")}
