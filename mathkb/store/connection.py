"""One connection for both servers: transactions that are retried, and errors that a user can act on."""

import asyncio
import logging
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

import neo4j

from mathkb.cypher.dialect import for_embedded_server
from mathkb.errors import QueryError, StoreError, UsageError
from mathkb.store import embedded, failures, guard
from mathkb.store.address import Login, locate
from mathkb.store.embedded.folder import DATABASE, READER, WRITER, State, StoreFolder
from mathkb.store.user_query import QueryResult, UserQuery
from mathkb.support.retry import Backoff, TemporaryError, retry

__all__ = ["Connection", "Login", "QueryResult", "Run", "connect"]

T = TypeVar("T")

_CONNECT_SECONDS = 4
_CONFLICT_SECONDS = 120
_NEO4J_RESTART_SECONDS = 45
_EMBEDDED_RESTARTS = 3
_USER_QUERY_RESTARTS = 1  # the query itself may be what exhausts the server's memory
_OLDEST_NEO4J = (5, 23)  # the first with `CALL (variable) { … }`
_VERSION = "CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0] AS version"
_LONGEST_TIMEOUT = 86_400

# With no handler at all, Python prints the driver's warnings about what is retried or reported here.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Run(Protocol):
    """Runs one statement of a transaction, and returns all its rows."""

    def __call__(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[dict[str, Any]]: ...


class _Server:
    """One life of a server: an embedded one has a new port and new passwords each time."""

    def __init__(self, login: Login, state: State | None = None) -> None:
        self.login = login
        self.state = state
        self.reader = Login(login.address, DATABASE, READER, state.reader_password) if state else login
        self.driver = _driver(login)
        # A neo4j:// address may lead to a cluster, where only bookmarks make a read see earlier writes.
        self.bookmarks = neo4j.GraphDatabase.bookmark_manager() if login.address.startswith("neo4j") else None


class Connection:
    """Safe to share between threads. While it is open, an embedded server does not stop for being idle."""

    def __init__(self, db: str | Path, *, create: bool) -> None:
        place = locate(db)
        self._folder = StoreFolder(place) if isinstance(place, Path) else None
        self.folder = self._folder.path if self._folder else None
        self.embedded = self._folder is not None
        self._lock = threading.Lock()
        self._closed = False
        self._reachable = False
        self._queries: set[UserQuery] = set()  # those that are running
        self._server = _Server(place) if isinstance(place, Login) else _join(place, create=create, upgrade=True)
        self._drivers = [self._server.driver]  # another thread may still be inside an earlier one
        try:
            if self.embedded:
                self.read("RETURN 1")  # the open connection keeps the server from stopping
            else:
                _check_version(self.read(_VERSION), self._server.login)
        except BaseException:
            self.close()
            raise

    def read(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        """The rows of one statement that only reads, in one round trip."""

        def attempt(server: _Server) -> list[dict[str, Any]]:
            with _session(server, neo4j.READ_ACCESS) as session:
                return self._rows(session, cypher, parameters)

        return self._retrying(attempt)

    def reading(self, work: Callable[[Run], T]) -> T:
        """Call `work` inside one read transaction. It may be called again, so it must have no other effect."""
        return self._retrying(lambda server: self._transact(server, neo4j.READ_ACCESS, work))

    def writing(self, work: Callable[[Run], T]) -> T:
        """Call `work` inside one transaction, all or nothing. It may be called again, even after its commit."""

        def attempt(server: _Server) -> T:
            with self._folder.turn_to_write() if self._folder else nullcontext():
                return self._transact(server, neo4j.WRITE_ACCESS, work)

        return self._retrying(attempt)

    def user_query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, timeout: float = 30, limit: int | None = None
    ) -> QueryResult:
        """Run Cypher that a user wrote: read-only, away from files and URLs, for `timeout` seconds at most."""
        if not 0 < timeout <= _LONGEST_TIMEOUT or (limit is not None and limit < 0):
            raise UsageError("the timeout must be above 0 and at most a day, and the limit must not be negative")
        statement = self._in_dialect(guard.checked(cypher))

        def attempt(server: _Server) -> QueryResult:
            query = UserQuery(_driver(server.reader), server.reader.database, server.bookmarks, embedded=self.embedded)
            self._queries.add(query)
            try:
                return query.run(statement, dict(parameters or {}), timeout, limit)
            except (TypeError, ValueError, OverflowError) as error:
                raise QueryError(f"the query cannot be sent: {error}; use text, numbers, lists and maps") from None
            finally:
                self._queries.discard(query)

        return self._retrying(attempt, users_query=True)

    def login(self) -> Login:
        """For other Bolt clients: the embedded server's read-only login, or Neo4j's address without the password."""
        self.read("RETURN 1")
        reader = self._server.reader
        return reader if self.embedded else Login(reader.address, reader.database, reader.user, None)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for query in list(self._queries):
                query.abandon()
            while self._drivers:
                self._drivers.pop().close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _transact(self, server: _Server, mode: str, work: Callable[[Run], T]) -> T:
        with _session(server, mode) as session:
            transaction = session.begin_transaction()  # closing the session rolls it back
            result = work(partial(self._rows, transaction))
            if self._is_gone(server):
                raise neo4j.exceptions.SessionExpired("the store's folder changed during the transaction")
            transaction.commit()
        return result

    def _in_dialect(self, cypher: str) -> str:
        return for_embedded_server(cypher) if self.embedded else cypher

    def _rows(
        self, runner: neo4j.Session | neo4j.Transaction, cypher: str, parameters: Mapping[str, Any] | None = None
    ) -> list[dict[str, Any]]:
        try:
            result = runner.run(self._in_dialect(cypher), dict(parameters or {}))
        except (UnicodeEncodeError, OverflowError) as error:
            message = f"a value cannot be sent to the store: {error}; use UTF-8 text and 64-bit numbers"
            raise UsageError(message) from None
        columns = result.keys()
        return [dict(zip(columns, record, strict=True)) for record in result]

    def _retrying(self, attempt: Callable[[_Server], T], *, users_query: bool = False) -> T:
        lost: list[_Server] = []
        restarts = _USER_QUERY_RESTARTS if users_query else _EMBEDDED_RESTARTS
        silent_since = None

        def once() -> T:
            nonlocal silent_since
            server = self._current_server(lost)
            try:
                return attempt(server)
            except failures.DRIVER_ERRORS as error:
                is_cut_off = failures.is_disconnection(error)
                if self.embedded and (is_cut_off or failures.is_wrong_login(error) or self._is_gone(server)):
                    lost.append(server)
                    again = len(lost) <= restarts
                elif is_cut_off:
                    # Wait for a server that was there a moment ago, but only once for each outage.
                    silent_since = silent_since or time.monotonic()
                    waited = time.monotonic() - silent_since
                    again = self._reachable = self._reachable and waited < _NEO4J_RESTART_SECONDS
                else:
                    again = failures.is_conflict(error)
                final = failures.explain(error, server.login, self.folder, users_query=users_query)
                backoff = Backoff(0.005, None, max(_CONFLICT_SECONDS, _NEO4J_RESTART_SECONDS), longest_wait=0.5)
                raise (TemporaryError(final, backoff, 0.1 * bool(lost)) if again else final) from error

        result = retry(once)
        self._reachable = True
        return result

    def _current_server(self, lost: list[_Server]) -> _Server:
        with self._lock:
            if self._closed:
                raise StoreError("the connection to the store is closed; open it again")
            if self._folder and (self._server in lost or self._is_gone(self._server)):
                # Never create or upgrade here: a deleted store stays deleted, and two versions do not fight.
                self._server = _join(self._folder.path, create=False, upgrade=False)
                self._drivers.append(self._server.driver)
            return self._server

    def _is_gone(self, server: _Server) -> bool:
        return self._folder is not None and self._folder.read_state() != server.state


def connect(db: str | Path, *, create: bool) -> Connection:
    """Connect to the Neo4j that a URI names, or to a folder's embedded server, which starts if need be."""
    return Connection(db, create=create)


def _check_version(rows: list[dict[str, Any]], login: Login) -> None:
    for row in rows:
        if tuple(map(int, re.findall(r"\d+", row["version"])[:2])) < _OLDEST_NEO4J:
            raise StoreError(f"Neo4j at {login.address} has version {row['version']}; upgrade it to 5.23 or later")


def _join(path: Path, *, create: bool, upgrade: bool) -> _Server:
    state = embedded.attach(path, create=create, upgrade=upgrade)
    return _Server(Login(f"bolt://127.0.0.1:{state.port}", DATABASE, WRITER, state.writer_password), state)


def _driver(login: Login) -> neo4j.Driver:
    try:
        return neo4j.GraphDatabase.driver(
            login.address,
            auth=(login.user, login.password) if login.password else None,
            connection_timeout=_CONNECT_SECONDS,
            connection_acquisition_timeout=2 * _CONNECT_SECONDS,
            max_connection_pool_size=-1,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except (neo4j.exceptions.ConfigurationError, ValueError) as error:
        raise StoreError(f"{login.address} is no Bolt address ({error}); correct --db") from None


@contextmanager
def _session(server: _Server, mode: str) -> Iterator[neo4j.Session]:
    with server.driver.session(
        database=server.login.database, default_access_mode=mode, fetch_size=-1, bookmark_manager=server.bookmarks
    ) as session:
        try:
            yield session
        except KeyboardInterrupt:
            # Half a reply may have been read, so a rollback could wait for ever. This makes the driver hang up instead.
            session.__exit__(asyncio.CancelledError, None, None)  # type: ignore[no-untyped-call]
            raise
