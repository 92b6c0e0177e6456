"""Downloads from arXiv as it asks: one request at a time across processes, with pauses, and through a cache."""

import math
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import partial
from typing import TypeVar

import httpx2

from mathkb import __version__
from mathkb.errors import InputError, ServiceError, UsageError
from mathkb.ingest.limits import MAX_BUFFERED_BYTES, too_large
from mathkb.support.digest import digest
from mathkb.support.files import replacing
from mathkb.support.home import home
from mathkb.support.rate_limit import seconds_asked, taking_turn, try_again
from mathkb.support.retry import Backoff, TemporaryError, retry

T = TypeVar("T")

_MAX_REDIRECTS = 5
_LONGEST_WAIT = 120  # seconds; when asked to wait longer, give up for now
_PAUSE_AFTER_BAN = 3600
_DELAYS_AFTER_THROTTLING = 100  # the pause once retries have not helped: five minutes
_LONGEST_DOWNLOAD = 600
_MISSING_FOR = 24 * 3600  # how long "not found" is believed
_THROTTLED = {406, 429}
_FAILING = {500, 502, 503, 504}


class Absent(Enum):
    """Why arXiv has no such file. The value is what the cache holds in its place."""

    UNKNOWN = b""
    WITHDRAWN = b"withdrawn"
    WITHHELD = b"withheld"


_ABSENT = {reason.value: reason for reason in Absent}


class Fetcher:
    """An HTTP client for arXiv's services."""

    def __init__(self) -> None:
        self._folder = home() / "arxiv"
        self._delay = _delay()
        contact = os.environ.get("MATHKB_CONTACT", "").encode("ascii", "replace").decode()
        agent = " ".join(f"mathkb/{__version__} ({contact})".removesuffix(" ()").split())
        self._client = httpx2.Client(headers={"User-Agent": agent}, timeout=httpx2.Timeout(60, connect=10))

    def close(self) -> None:
        self._client.close()

    def get(self, url: str, parse: Callable[[bytes], T], lifetime: float, warn: Callable[[str], None]) -> T | Absent:
        """The parsed reply, or why there is none. Only a reply that parses is cached.

        InputError means that this page is bad, and ServiceError that it is no use asking for another.
        """

        def parsed(body: bytes) -> T | Absent:
            return _ABSENT[body] if body in _ABSENT else parse(body)

        self._folder.mkdir(parents=True, exist_ok=True)
        file = self._folder / digest(url)
        kept = file.read_bytes() if file.exists() else None
        if kept is not None and time.time() - file.stat().st_mtime < (_MISSING_FOR if kept in _ABSENT else lifetime):
            return parsed(kept)
        try:
            body = self._download(_address(url))
        except (InputError, ServiceError) as error:
            if kept is None:
                raise
            if kept not in _ABSENT:
                warn(f"an earlier download was used, as {error}")
            return parsed(kept)
        result = parsed(body)
        with replacing(file) as scratch:
            scratch.write_bytes(body)
        return result

    def _download(self, url: httpx2.URL) -> bytes:
        for _ in range(_MAX_REDIRECTS + 1):
            reply = retry(partial(self._ask, url, []))
            if isinstance(reply, bytes):
                return reply
            if reply.path.startswith("/abs/"):  # how a missing full text is answered
                return Absent.UNKNOWN.value
            if not _is_same_service(url, reply):
                break
            url = reply
        raise InputError(f"{url.host} redirects to {reply!s}, which is not followed; try again later")

    def _ask(self, url: httpx2.URL, earlier: list[int]) -> bytes | httpx2.URL:
        """The body, the value of an Absent, or where a redirect leads. `earlier` gathers the statuses of retries."""
        with taking_turn(self._folder / "next-request", "arXiv", self._delay, _LONGEST_WAIT) as turn:
            try:
                with self._client.stream("GET", url) as response:
                    status, body = response.status_code, _body(response)
            except httpx2.HTTPError as error:
                reason = str(error) or type(error).__name__
                raise ServiceError(f"{url.host} cannot be reached ({reason}); check the connection") from error
            if response.is_success:
                return body
            if response.next_request:
                return response.next_request.url
            if absent := _absence(status, body):
                return absent.value
            if status == 403:
                turn.pause = _PAUSE_AFTER_BAN
                raise ServiceError(f"{url.host} denied access (HTTP 403); try again in an hour")
            asked = seconds_asked(response.headers.get("Retry-After"))
            kind = ServiceError if status in {*_THROTTLED, 503} else InputError
            cause = "is limiting requests" if status in _THROTTLED else "failed"
            failure = kind(f"{url.host} {cause} (HTTP {status}); {try_again(asked)}")
            if status not in _THROTTLED | _FAILING:
                raise failure
            backoff = Backoff(2 * self._delay, longest_wait=_LONGEST_WAIT)
            earlier.append(status)
            given_up = status in _THROTTLED and len(earlier) == backoff.attempts
            turn.pause = self._delay * (
                _DELAYS_AFTER_THROTTLING if given_up else 2 ** len(earlier)
            )  # for all processes
            raise TemporaryError(failure, backoff, asked)


def _absence(status: int, page: bytes) -> Absent | None:
    """What an error page says of the file. Only its words tell a withheld source from a ban."""
    if status == 403 and re.search(rb"(?i)not public", page):
        return Absent.WITHHELD
    if status in {404, 410}:
        return Absent.WITHDRAWN if re.search(rb"(?i)file unavailable|withdrawn", page) else Absent.UNKNOWN
    return None


def _address(url: str) -> httpx2.URL:
    try:
        return httpx2.URL(url)
    except httpx2.InvalidURL as error:
        raise UsageError(f"{url} is not a URL; correct the MATHKB_ARXIV settings") from error


def _is_same_service(url: httpx2.URL, target: httpx2.URL) -> bool:
    if all(f".{address.host}".endswith(".arxiv.org") for address in (url, target)):
        return target.scheme == "https"
    return (url.scheme, url.netloc) == (target.scheme, target.netloc)


def _body(response: httpx2.Response) -> bytes:
    body = bytearray()
    deadline = time.monotonic() + _LONGEST_DOWNLOAD
    for piece in response.iter_bytes():
        body += piece
        if len(body) > MAX_BUFFERED_BYTES:
            raise too_large(MAX_BUFFERED_BYTES)
        if time.monotonic() > deadline:
            raise ServiceError(f"the download took more than {_LONGEST_DOWNLOAD // 60} minutes; try again later")
    return bytes(body)


def _delay() -> float:
    given = os.environ.get("MATHKB_ARXIV_DELAY") or "3"
    with suppress(ValueError):
        if 0 <= float(given) < math.inf:
            return float(given)
    raise UsageError(f"MATHKB_ARXIV_DELAY is {given!r}; set it to a number of seconds, such as 3")
