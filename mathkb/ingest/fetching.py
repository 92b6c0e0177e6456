"""HTTP as arXiv asks for it: one request at a time across processes, with pauses, and never the same one twice."""

import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import httpx

from mathkb import __version__
from mathkb.errors import InputError, ServiceError, UsageError
from mathkb.ingest.limits import MAX_BUFFERED_BYTES, too_large
from mathkb.support.digest import digest
from mathkb.support.files import replacing
from mathkb.support.home import home
from mathkb.support.rate_limit import seconds_asked, taking_turn

T = TypeVar("T")

_ATTEMPTS = 4
_MAX_REDIRECTS = 5
_LONGEST_WAIT = 120  # seconds; when asked to wait longer, give up for now
_PAUSE_AFTER_REFUSAL = 3600
_LONGEST_DOWNLOAD = 600
_MISSING_FOR = 24 * 3600  # how long "not found" is believed


class Fetcher:
    def __init__(self) -> None:
        self._folder = home() / "arxiv"
        self._delay = _delay()
        contact = os.environ.get("MATHKB_CONTACT", "").encode("ascii", "replace").decode()
        agent = " ".join(f"mathkb/{__version__} ({contact})".removesuffix(" ()").split())
        self._client = httpx.Client(headers={"User-Agent": agent}, timeout=httpx.Timeout(60, connect=10))

    def close(self) -> None:
        self._client.close()

    def get(self, url: str, parse: Callable[[bytes], T], lifetime: float, warn: Callable[[str], None]) -> T | None:
        """The parsed reply, or None if there is no such page. Only a reply that parses is kept.

        InputError means that this page is bad, and ServiceError that it is no use asking for another.
        """
        self._folder.mkdir(parents=True, exist_ok=True)
        file = self._folder / digest(url)
        kept = file.read_bytes() if file.exists() else None  # an empty file records "not found"
        if kept is not None and time.time() - file.stat().st_mtime < (lifetime if kept else _MISSING_FOR):
            return parse(kept) if kept else None
        try:
            body = self._download(_address(url))
        except (InputError, ServiceError) as error:
            if kept is None:
                raise
            if kept:
                warn(f"an earlier download was used, as {error}")
            return parse(kept) if kept else None
        parsed = None if body is None else parse(body)
        with replacing(file) as scratch:
            scratch.write_bytes(body or b"")
        return parsed

    def _download(self, url: httpx.URL) -> bytes | None:
        attempts = redirects = 0
        while True:
            response, body = self._ask(url, attempts)
            status = response.status_code
            if response.is_success:
                return body
            if status in {404, 410}:
                return None
            if response.next_request:
                target = response.next_request.url
                if target.path.startswith("/abs/"):  # how a missing full text is answered
                    return None
                redirects += 1
                if redirects > _MAX_REDIRECTS or not _is_same_service(url, target):
                    raise InputError(f"{url.host} redirects to {target}, which is not followed; try again later")
                url = target
            elif status == 403:
                raise ServiceError(f"{url.host} refused the request (HTTP 403); try again in an hour")
            elif not _is_busy(status) or (attempts := attempts + 1) == _ATTEMPTS:
                error = ServiceError if status in {429, 503} else InputError
                raise error(f"{url.host} answered HTTP {status}; try again later")

    def _ask(self, url: httpx.URL, attempts: int) -> tuple[httpx.Response, bytes]:
        with taking_turn(self._folder / "next-request", "arXiv", self._delay, _LONGEST_WAIT) as turn:
            try:
                with self._client.stream("GET", url) as response:
                    turn.pause = max(turn.pause, self._pause_after(response, attempts))
                    return response, _body(response) if response.is_success else b""
            except httpx.HTTPError as error:
                reason = str(error) or type(error).__name__
                raise ServiceError(f"{url.host} cannot be reached ({reason}); check the connection") from error

    def _pause_after(self, response: httpx.Response, attempts: int) -> float:
        if response.status_code == 403:
            return _PAUSE_AFTER_REFUSAL
        if not _is_busy(response.status_code):
            return 0
        asked = seconds_asked(response.headers.get("Retry-After"))
        return self._delay * (2 << attempts) if asked is None else asked


def _address(url: str) -> httpx.URL:
    try:
        return httpx.URL(url)
    except httpx.InvalidURL as error:
        raise UsageError(f"{url} is not a URL; correct the MATHKB_ARXIV settings") from error


def _is_busy(status: int) -> bool:
    return status in {429, 500, 502, 503, 504}


def _is_same_service(url: httpx.URL, target: httpx.URL) -> bool:
    if all(f".{address.host}".endswith(".arxiv.org") for address in (url, target)):
        return target.scheme == "https"
    return (url.scheme, url.netloc) == (target.scheme, target.netloc)


def _body(response: httpx.Response) -> bytes:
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
