"""Listens, and runs the app until it is interrupted."""

import errno
import gc
import socket

import uvicorn

from mathkb.errors import InputError
from mathkb.kb import KnowledgeBase
from mathkb.web.app import create_app
from mathkb.web.settings import Settings


def listen(host: str, port: int) -> socket.socket:
    """Port 0 means any that is free."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use; choose another with --port") from None
        raise InputError(f"{host}:{port} cannot be served on ({error.strerror}); check --host and --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else a short reply waits 40 ms for its body
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def server_for(kb: KnowledgeBase, settings: Settings) -> uvicorn.Server:
    # No access log, as a first address holds the token.
    app = create_app(kb, settings)
    config = uvicorn.Config(app, ws="none", log_level="warning", access_log=False, timeout_graceful_shutdown=2)
    return uvicorn.Server(config)


def serve(kb: KnowledgeBase, settings: Settings, listener: socket.socket) -> None:
    server = server_for(kb, settings)
    gc.freeze()  # or a page now and then pays for a walk over all that was imported
    server.run([listener])
