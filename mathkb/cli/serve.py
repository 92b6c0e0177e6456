"""The serve command."""

import secrets
from contextlib import suppress

import click

from mathkb.cli.options import db_option, opened
from mathkb.cli.output import say


@click.command()
@click.option(
    "--port", type=click.IntRange(min=0, max=65535), default=8000, metavar="N", help="0 for any that is free."
)
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Any but loopback needs --token.")
@click.option(
    "--token",
    metavar="SECRET",
    envvar="MATHKB_TOKEN",
    help="What every visitor must give. Default: $MATHKB_TOKEN, else a new one.",
)
@click.option("--allow-host", multiple=True, metavar="NAME", help="A further name of this machine; repeatable.")
@db_option
def serve(port: int, host: str, token: str | None, allow_host: tuple[str, ...], db: str | None) -> None:
    """Read, search and correct the papers in a browser."""
    from msgspec.structs import replace

    from mathkb.store.address import import_driver_alone

    import_driver_alone()
    from mathkb.web import server
    from mathkb.web.settings import Settings

    settings = Settings(host, token, allow_host)  # to let other machines in, one must choose a token
    settings = replace(settings, token=token or secrets.token_urlsafe(24))
    with server.listen(host, port) as listener, opened(db, create=True) as kb, suppress(KeyboardInterrupt):
        # A token that the user chose may be in use elsewhere, so it stays out of logs.
        address = server.address_of(listener) + ("" if token else f"?token={settings.token}")
        say(f"The reader is at {address} (Ctrl-C stops it)")
        print(end="", flush=True)
        server.serve(kb, settings, listener)
