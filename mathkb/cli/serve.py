"""The serve command."""

import secrets
from contextlib import suppress
from typing import Annotated

import typer

from mathkb.cli.options import Db, opened
from mathkb.cli.output import say


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 for any that is free.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs --token.")] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(metavar="SECRET", envvar="MATHKB_TOKEN", help="What every visitor must give. Default: a new one."),
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A further name of this machine; repeatable.")
    ] = None,
    db: Db = None,
) -> None:
    """Read, search and correct the papers in a browser."""
    from msgspec.structs import replace

    from mathkb.store.address import import_driver_alone

    import_driver_alone()
    from mathkb.web import server
    from mathkb.web.settings import Settings

    settings = Settings(host, token, tuple(allow_host or ()))  # to let other machines in, one must choose a token
    settings = replace(settings, token=token or secrets.token_urlsafe(24))
    with server.listen(host, port) as listener, opened(db, create=True) as kb, suppress(KeyboardInterrupt):
        # A token that the user chose may be in use elsewhere, so it stays out of logs.
        address = server.address_of(listener) + ("" if token else f"?token={settings.token}")
        say(f"The reader is at {address} (Ctrl-C stops it)")
        print(end="", flush=True)
        server.serve(kb, settings, listener)
