"""What stands between the network and the routes: the Host, token, origin and size checks, and the safety headers."""

import hmac
import re
import socket
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mathkb.ingest.limits import MB
from mathkb.support.digest import digest
from mathkb.web.failures import failure
from mathkb.web.rendering import SAFETY_HEADERS
from mathkb.web.settings import Settings, ip_address, is_loopback

UPLOAD_PATH = "/api/uploads"

_BODY_BYTES = MB
_HOST = re.compile(r"(?:\[(?P<six>[\da-f:.]+)\]|(?P<name>[\w.-]+))(?::(?P<port>\d{1,5}))?", re.ASCII)


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._is_open = not is_loopback(settings.host)
        own = (settings.host, socket.gethostname()) if self._is_open else ()
        self._names = {name.lower() for name in (*own, *settings.names)}
        # A cookie goes to every port of a host, so it holds a stand-in that is of no use as the token itself.
        self._pass = digest("cookie", settings.token or "", length=32)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SAFETY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        limit = self._settings.upload_bytes if scope["path"] == UPLOAD_PATH else _BODY_BYTES
        answer = self._intercept(Request(scope), limit) or self._app
        await answer(scope, _at_most(limit, receive), send_safely)

    def _intercept(self, request: Request, limit: int) -> Response | None:
        host = _HOST.fullmatch(request.headers.get("host", "").lower())
        if not host or not self._is_ours(host["six"] or host["name"]):
            return failure(
                request,
                400,
                "this server does not go by that name; use the address that it printed",
            )
        if is_cross_site(request) and not _is_a_followed_link(request):
            return failure(request, 403, "a request from another site is refused; use the reader's own pages")
        if answer := self._without_token(request, f"mathkb-{host['port'] or ''}"):
            return answer
        length = request.headers.get("content-length", "")
        return failure(request, 413, _too_large(limit)) if length.isdecimal() and int(length) > limit else None

    def _is_ours(self, name: str) -> bool:
        """Only a name can be rebound to this machine by a stranger's DNS; an address cannot."""
        return is_loopback(name) or name in self._names or (self._is_open and ip_address(name) is not None)

    def _without_token(self, request: Request, cookie: str) -> Response | None:
        token = self._settings.token
        if not token or request.scope["path"].startswith("/static/"):
            return None
        scheme, _, bearer = (
            request.headers.get("authorization", "").encode("latin-1").decode(errors="replace").partition(" ")
        )
        is_known = (scheme.lower() == "bearer" and _same(bearer, token)) or _same(
            request.cookies.get(cookie, ""), self._pass
        )
        typed = request.query_params.get("token") if request.method == "GET" else None
        if typed is not None and (is_known or _same(typed, token) or _same(typed.strip(), token)):
            rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
            path = "/" + request.scope["raw_path"].decode("latin-1").partition("?")[0].lstrip("/\\")
            response = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
            response.set_cookie(cookie, self._pass, httponly=True, secure=request.scope["scheme"] == "https")
            return response
        if is_known:
            return None
        cause = "that token is wrong" if typed or bearer else "this reader needs its token"
        message = f"{cause}; give the one in the address that `mathkb serve` printed when it last started"
        return failure(request, 401, message, {"WWW-Authenticate": "Bearer"})


def is_cross_site(request: Request) -> bool:
    """Another port of this machine is another site too. A program that is not a browser sends neither header."""
    origin = request.headers.get("origin")
    if origin is not None and origin.partition("://")[2].lower() != request.headers["host"].lower():
        return True
    return request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")


def _is_a_followed_link(request: Request) -> bool:
    is_page = not request.scope["path"].startswith("/api/")
    return is_page and request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode(errors="replace"))


def _too_large(limit: int) -> str:
    return f"this is larger than the limit of {limit / MB:g} MB; add large files with `mathkb ingest`"


def _at_most(limit: int, receive: Receive) -> Receive:
    """A body need not state its length, so it is counted as it comes."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return counted
