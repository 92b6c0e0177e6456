"""The mcp command."""

import signal
from typing import Annotated

import typer

from mathkb.cli.options import Db, opened


def mcp(
    max_tokens: Annotated[
        int, typer.Option(min=3000, metavar="N", help="No reply is longer; the rest comes in pages.")
    ] = 8000,
    timeout: Annotated[
        float, typer.Option(min=0.01, max=3600, metavar="SECONDS", help="Give up on a call after this long.")
    ] = 30,
    db: Db = None,
) -> None:
    """Let an assistant read the library: an MCP server on standard input and output."""
    # Python's own handler would wait for the thread that reads standard input. Nothing is written, so nothing is lost.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with opened(db) as kb:
        # On Windows its first import hangs while another thread waits on piped input (numpy#24290).
        import numpy  # noqa: F401

        from mathkb.mcp.server import Server

        Server(kb, max_tokens=max_tokens, timeout=timeout).run()
