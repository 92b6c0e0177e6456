"""The mcp command."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from mathkb.cli.options import db_option, opened
from mathkb.errors import UsageError

if TYPE_CHECKING:
    from mathkb.kb import KnowledgeBase


@click.command()
@click.option(
    "--max-tokens",
    type=click.IntRange(min=3000),
    default=8000,
    metavar="N",
    help="No reply is longer; the rest comes in pages.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0.01, max=3600),
    default=30,
    metavar="SECONDS",
    help="Give up on a call after this long.",
)
@db_option
def mcp(max_tokens: int, timeout: float, db: str | None) -> None:
    """Let an assistant read the library: an MCP server on standard input and output."""
    with opened(db) as kb:
        # On Windows its first import hangs while another thread waits on piped input (numpy#24290).
        import numpy  # noqa: F401

        try:
            from mathkb.mcp.server import Server
        except ImportError as error:
            raise UsageError("this needs the MCP SDK; run `pip install 'mcp>=2.4.1,<3'`") from error

        with _closing_on_a_signal(kb):
            Server(kb, max_tokens=max_tokens, timeout=timeout).run()


@contextmanager
def _closing_on_a_signal(kb: "KnowledgeBase") -> Iterator[None]:
    """An exception would not end the process, which would wait for the thread that reads standard input."""

    def handle(handler: Callable[[int, object], None] | signal.Handlers) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, handler)

    def leave(number: int, _: object) -> None:
        handle(signal.SIG_DFL)
        kb.close()
        os._exit(128 + number)

    handle(leave)
    try:
        yield
    finally:
        handle(signal.SIG_DFL)
