"""The command line. Each command parses its arguments, calls the Python API and prints."""

import inspect
import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from mathkb.cli.output import fail, say
from mathkb.errors import MathKBError, UsageError

# name → "module:attribute" in this package, where the attribute is a function or a Typer group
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


def build_app(names: list[str]) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name in names:
        module, attribute = COMMANDS[name].split(":")
        command = getattr(import_module(f"{__name__}.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            # Left to itself, the list of commands cuts each summary off at the edge of the page.
            app.command(name, short_help=(inspect.getdoc(command) or "").partition("\n")[0])(command)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = _command_first(sys.argv[1:])
    # Building only the command that was asked for keeps start-up short.
    asked = [name for name in arguments[:1] if name in COMMANDS]
    try:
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


def _print_version(wanted: bool) -> None:
    if wanted:
        from mathkb import __version__

        say(f"mathkb {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Turn papers into a knowledge graph of equations, symbols and derivations, linked to Wikidata.

    Start with `mathkb demo`.
    """
