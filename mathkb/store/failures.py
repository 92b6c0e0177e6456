"""What the driver's errors mean: whether to try again, and what to tell the user."""

import re
from pathlib import Path

from neo4j import exceptions

from mathkb.errors import MathKBError, QueryError, RequestError, StoreError
from mathkb.store.address import Login
from mathkb.store.embedded.folder import is_nearly_full

DRIVER_ERRORS = (exceptions.Neo4jError, exceptions.DriverError)

_DISCONNECTIONS = (
    exceptions.ServiceUnavailable,
    exceptions.SessionExpired,
    exceptions.DatabaseUnavailable,
    exceptions.ConnectionAcquisitionTimeoutError,
)
_DISK_FULL = re.compile(r"No space left|not enough space|Disk quota exceeded|File too large", re.IGNORECASE)
_POSITION = re.compile(r"\(line (\d+), column (\d+) \(offset: \d+\)\)")
_OUT_OF_MEMORY = re.compile(r"OutOfMemory|MemoryLimit|StackOverFlow")


def is_disconnection(error: Exception) -> bool:
    return isinstance(error, _DISCONNECTIONS)


def is_outage(error: Exception) -> bool:
    """An explained error that any other request would meet as well."""
    return isinstance(error, StoreError) and not isinstance(error, RequestError)


def is_conflict(error: Exception) -> bool:
    """Another transaction was in the way, or deleted what this one was reading."""
    if not isinstance(error, exceptions.Neo4jError) or _OUT_OF_MEMORY.search(error.code) or _is_disk_full(error):
        return False
    return error.is_retryable() or error.code.endswith(".EntityNotFound")


def is_wrong_login(error: Exception) -> bool:
    return isinstance(error, exceptions.Neo4jError) and error.code.endswith(
        (".Unauthorized", ".AuthenticationRateLimit", ".CredentialsExpired")
    )


def explain(error: Exception, login: Login, folder: Path | None, *, users_query: bool = False) -> MathKBError:
    """`folder` is that of an embedded store."""
    embedded = folder is not None
    server = "the embedded server" if embedded else f"Neo4j at {login.address}"
    code = error.code if isinstance(error, exceptions.Neo4jError) else ""
    detail = _one_line(error, login)
    # The embedded server does not pass on why a commit failed.
    if _is_disk_full(error) or (folder and not users_query and is_nearly_full(folder)):
        return StoreError(f"the disk of {server} is full; free some space and run the command again")
    if not embedded and "has encountered a critical error" in detail:
        return StoreError(
            f"{server} has stopped writing, as it does when its disk is full; see its log, and restart it"
        )
    if embedded and users_query and is_disconnection(error):
        return QueryError("the server stopped twice under this query; ask for less, or raise MATHKB_HEAP")
    if embedded and (is_disconnection(error) or is_wrong_login(error)):
        return RequestError("the embedded server keeps failing; see server.log in the store, or raise MATHKB_HEAP")
    if isinstance(error, exceptions.ConfigurationError) and "Notification filtering" in detail:
        return StoreError(f"{server} is too old; upgrade it to 5.23 or later")
    if code.endswith(".CredentialsExpired"):
        return StoreError(f"{server} wants a new password for {login.user}; set one in Neo4j Browser")
    if is_wrong_login(error):
        fault = f"refused the password of {login.user}" if login.password else "needs a password"
        return StoreError(f"{server} {fault}; set NEO4J_USERNAME and NEO4J_PASSWORD")
    if is_disconnection(error) and "+s" in login.address.partition(":")[0]:
        return StoreError(
            f"cannot reach {server} over TLS; check that it runs, and write +ssc if it signs its own certificate"
        )
    if is_disconnection(error):
        return StoreError(f"cannot reach {server}; check that it runs and that this is its Bolt port, usually 7687")
    if code.endswith(".DatabaseNotFound") and login.database:
        return StoreError(f"{server} has no database {login.database!r}; correct or unset NEO4J_DATABASE")
    if _OUT_OF_MEMORY.search(code) and not users_query:
        return RequestError(f"the memory of {server} ran out: {detail}; give it a larger heap")
    if users_query and code:
        # Neo4j first sees the query below a line that says EXPLAIN.
        detail = _POSITION.sub(lambda at: f"(line {int(at[1]) - 1}, column {at[2]})", detail)
        return QueryError(f"the query failed: {detail}; correct the Cypher or its parameters")
    log = "server.log in the store" if embedded else "its log"
    return RequestError(f"a request to {server} failed: {detail}; see {log}")


def _is_disk_full(error: Exception) -> bool:
    # A complaint about a statement quotes it, whatever it says.
    quotes = isinstance(error, exceptions.ClientError) and ".Statement." in error.code
    return not quotes and bool(_DISK_FULL.search(str(error)) or "OutOfDiskSpace" in str(error))


def _one_line(error: Exception, login: Login) -> str:
    text = error.message if isinstance(error, exceptions.Neo4jError) else str(error)
    line = (text or type(error).__name__).strip().partition("\n")[0]
    if login.password:
        line = line.replace(login.password, "***")
    # Neo4j lists every word that it would have taken, and only then the position.
    return (line if len(line) < 240 else f"{line[:160]} ... {line[-60:]}").rstrip(". ")
