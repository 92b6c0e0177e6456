"""The settings for Wikidata's live services, and the rate limit and retries of every request to them."""

import os
import re
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import urlsplit

from msgspec import Struct

from mathkb import __version__
from mathkb.errors import ServiceError, UsageError
from mathkb.support.digest import digest
from mathkb.support.home import home
from mathkb.support.rate_limit import seconds_asked, taking_turn, try_again
from mathkb.support.retry import Backoff, TemporaryError, retry

T = TypeVar("T")

_CONTACT = re.compile(r"[^\s@]+@[^\s@]+\.[^\s@]+|https?://\S+|User:\S+")
_LAG_ATTEMPTS = 8  # over about ten minutes, since lag lasts longer than other faults
_LONGEST_WAIT = 600  # seconds; a service that asks for more gets a later run


class Service(Struct, frozen=True):
    """Settings for Wikidata's query service and Action API."""

    contact: str  # reaches the person who runs mathkb, as Wikimedia requires
    sparql_url: str = "https://query-next.wikidata.org/sparql"
    api_url: str = "https://www.wikidata.org/w/api.php"
    language: str = "en"
    pause: float = 0.35  # seconds between requests; the API allows 200 a minute
    patience: float = 60  # seconds to wait when a busy service does not say how long
    timeout: int = 70  # the query service gives up after 60 seconds

    def __post_init__(self) -> None:
        if not (_CONTACT.search(self.contact) and self.contact.isascii() and self.contact.isprintable()):
            raise UsageError(
                "Wikimedia needs a way to reach you: give your e-mail address or your own page, in ASCII,"
                " with --contact or MATHKB_CONTACT"
            )
        for url in (self.sparql_url, self.api_url):
            if not re.fullmatch(r"https?://[^/\s]+/\S*", url):
                raise UsageError(f"{url!r} is not an endpoint; give its whole http:// or https:// address")
        if not self.api_url.endswith("/api.php"):
            raise UsageError(f"{self.api_url!r} is not an Action API; give an address that ends in /api.php")
        if not re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*", self.language):
            raise UsageError(f"{self.language!r} is not a language code; give one such as en or pt-br")

    @classmethod
    def from_environment(
        cls, contact: str | None = None, sparql_url: str | None = None, api_url: str | None = None, language: str = "en"
    ) -> "Service":
        """Each setting is the one given, else its MATHKB_ variable, else the default."""
        default = cls(contact or os.environ.get("MATHKB_CONTACT", ""))
        return cls(
            default.contact,
            sparql_url or os.environ.get("MATHKB_SPARQL_URL") or default.sparql_url,
            api_url or os.environ.get("MATHKB_WIKIDATA_API") or default.api_url,
            language.strip().lower(),
        )

    @property
    def user_agent(self) -> str:
        return f"mathkb/{__version__} ({self.contact.strip()})"


def unavailable(service: Service, url: str, cause: str, wait: float | None = None) -> TemporaryError:
    """The error for a failure that may pass. `wait` is what the service asked for, in seconds."""
    remedy = try_again(wait) if wait else "check the network and the endpoint, or try later"
    backoff = Backoff(service.patience / 30, longest_wait=_LONGEST_WAIT)
    return TemporaryError(ServiceError(f"{url} is unavailable ({cause}); {remedy}"), backoff, wait)


def lagging(service: Service, retry_after: str | None) -> TemporaryError:
    """The error for `maxlag`, by which Wikidata asks programs to wait until its replicas have caught up."""
    failure = ServiceError(f"{service.api_url} is lagging (maxlag) and asks programs to wait; run this again later")
    backoff = Backoff(service.patience / 12, _LAG_ATTEMPTS, longest_wait=_LONGEST_WAIT)
    return TemporaryError(failure, backoff, seconds_asked(retry_after))


def status_error(service: Service, url: str, status: int, retry_after: str | None) -> ServiceError | TemporaryError:
    """The error for an HTTP status that is no success."""
    if status != 429 and status < 500:
        return ServiceError(f"{url} refused the request with HTTP {status}; check the endpoint and your contact")
    asked = seconds_asked(retry_after)
    return unavailable(service, url, f"HTTP {status}", service.patience if asked is None and status == 429 else asked)


def rate_limited(service: Service, url: str, send: Callable[[], T]) -> T:
    """Sends a request at its host's turn, and again after a failure that may pass."""

    def attempt() -> T:
        with taking_turn(
            home() / "wikidata" / f"turn-{digest(urlsplit(url).netloc)}", url, service.pause, _LONGEST_WAIT
        ):
            return send()

    return retry(attempt)
