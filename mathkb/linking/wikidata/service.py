"""Where the live services are, who is asking, and the manners that every request keeps."""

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
from mathkb.support.rate_limit import seconds_asked, taking_turn

T = TypeVar("T")

_CONTACT = re.compile(r"[^\s@]+@[^\s@]+\.[^\s@]+|https?://\S+|User:\S+")
_ATTEMPTS = 4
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


class UnavailableError(ServiceError):
    """A failure that may pass. `wait` is in seconds; None leaves it to the usual backing off."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


def refusal(service: Service, url: str, status: int, retry_after: str | None) -> ServiceError:
    """The error for an HTTP status that is no success."""
    if status == 429 or status >= 500:
        asked = seconds_asked(retry_after)
        return UnavailableError(f"HTTP {status}", service.patience if asked is None and status == 429 else asked)
    return ServiceError(f"{url} refused the request with HTTP {status}; check the endpoint and your contact")


def politely(service: Service, url: str, send: Callable[[], T]) -> T:
    """Send a request at its host's turn, and again after a failure that may pass."""
    file = home() / "wikidata" / f"turn-{digest(urlsplit(url).netloc)}"
    for attempt in range(_ATTEMPTS):
        with taking_turn(file, url, service.pause, _LONGEST_WAIT) as turn:
            try:
                return send()
            except UnavailableError as error:
                failure = error
                turn.pause = max(turn.pause, service.patience * 2**attempt / 30 if error.wait is None else error.wait)
    raise ServiceError(f"{url} failed {_ATTEMPTS} times ({failure}); check the network and the endpoint, or try later")
