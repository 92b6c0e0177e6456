"""The serve command."""

from contextlib import suppress
from typing import Annotated

import typer

from mathkb.cli.options import Db, opened
from mathkb.cli.output import say


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 for any that is free.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(metavar="SECRET", envvar="MATHKB_TOKEN", help="What every visitor must give.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A further name of this machine; repeatable.")
    ] = None,
    db: Db = None,
) -> None:
    """Read, search and correct the papers in a browser."""
    from mathkb.store.address import import_driver_alone

    import_driver_alone()
    from mathkb.web import server
    from mathkb.web.settings import Settings

    settings = Settings(host, token, tuple(allow_host or ()))
    with server.listen(host, port) as listener, opened(db, create=True) as kb, suppress(KeyboardInterrupt):
        say(f"The reader is at {server.address_of(listener)} (Ctrl-C stops it)")
        print(end="", flush=True)
        server.serve(kb, settings, listener)
