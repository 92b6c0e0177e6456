"""The command line. Each command parses its arguments, calls the Python API and prints."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from mathkb import __version__
from mathkb.cli.output import fail
from mathkb.cli.progress import showing_progress
from mathkb.errors import MathKBError, UsageError

# name → "module:attribute" in this package, where the attribute is a command or a group
COMMANDS = {
    "demo": "demo:demo",
    "ingest": "ingesting:ingest",
    "analyze": "ingesting:analyze",
    "import-edges": "ingesting:import_edges",
    "relink": "ingesting:relink",
    "remove": "ingesting:remove",
    "articles": "articles:articles",
    "show": "articles:show",
    "ancestors": "lineage:ancestors",
    "descendants": "lineage:descendants",
    "path": "lineage:path",
    "references": "citations:references",
    "cited-by": "citations:cited_by",
    "formulas": "citations:formulas",
    "concepts": "concepts:concepts",
    "concept": "concepts:concept",
    "depends-on": "concepts:depends_on",
    "terms": "concepts:terms",
    "link-term": "concepts:link_term",
    "categories": "categories:categories",
    "category": "categories:category",
    "search": "searching:search",
    "query": "querying:query",
    "queries": "querying:queries",
    "export": "exporting:export",
    "accept": "correcting:accept",
    "reject": "correcting:reject",
    "link": "correcting:link",
    "review": "correcting:review",
    "corrections": "correcting:corrections",
    "undo": "correcting:undo",
    "serve": "serve:serve",
    "mcp": "mcp:mcp",
    "connect": "servers:connect",
    "stop": "servers:stop",
    "backup": "servers:backup",
    "restore": "servers:restore",
    "evaluate": "evaluate:app",
    "train": "train:app",
    "classify": "classify:app",
    "study": "study:study",
    "wikidata": "wikidata:app",
}


_HELP = """Turn papers into a knowledge graph of equations, symbols and derivations, linked to Wikidata.

Start with `mathkb demo`."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order of their use, not of the alphabet."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click's own status is 1, which is also that of a failure
            sys.exit(130)


def build_app(names: list[str]) -> click.Group:
    app = _Commands(help=_HELP, context_settings={"show_default": True})
    click.version_option(__version__, message="mathkb %(version)s", help="Print the version.")(app)
    for name in names:
        module, attribute = COMMANDS[name].split(":")
        app.add_command(getattr(import_module(f"{__name__}.{module}"), attribute), name)
    for group in (app, *app.commands.values()):
        for command in getattr(group, "commands", {}).values():
            # Left to itself, a list of commands cuts each summary off at the edge of the page.
            command.short_help = command.help.partition("\n")[0]
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = _command_first(sys.argv[1:])
    # Building only the command that was asked for keeps start-up short.
    asked = [name for name in arguments[:1] if name in COMMANDS]
    try:
        with showing_progress():
            build_app(asked or list(COMMANDS))(arguments, prog_name="mathkb")
    except MathKBError as error:
        fail(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        fail(f"{error.filename or 'the system'}: {error.strerror or error}; check the path, its rights and free space")
        sys.exit(1)


def _command_first(arguments: list[str]) -> list[str]:
    """Most commands share --db and --json, so users put these before the command's name too."""
    start = 0
    while start < len(arguments) and arguments[start].partition("=")[0] in ("--db", "--json"):
        start += 2 if arguments[start] == "--db" else 1
    end = arguments.index("--") if "--" in arguments[start:] else len(arguments)
    return [*arguments[start:end], *arguments[:start], *arguments[end:]]
