"""Commands for Cypher."""

import json
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mathkb.cli.options import PATH, db_option, json_option, key_values, opened
from mathkb.cli.output import SafeOutput, note, print_rows, print_table, say, warn
from mathkb.errors import UsageError

if TYPE_CHECKING:
    from mathkb.store.connection import QueryResult

# An equation number such as 7 or an arXiv id such as 2303.08043 is text, though it looks like a number.
_OPERATOR = r"(?:(?<!<)>=?|<(?!>)=?|[-+*/%^]|\.\.)"
_NUMERIC = r"\b(?:position|version|count|score|weight|(?:size|length|count|sum|avg)\([^()]*\))"
_COUNTS = re.compile(
    rf"(?:\b(?:LIMIT|SKIP)|\w\[|{_OPERATOR}|{_NUMERIC}\s*(?:[=:]|<>))\s*\$(\w+)"
    rf"|\$(\w+)\s*(?={_OPERATOR}|(?:=|<>)\s*(?:\w+\.)?{_NUMERIC})",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?!\d{4}\.\d{4,5}$)-?(?:0|[1-9]\d*)(?:\.\d+)?")


@click.command()
@click.argument("cypher", required=False, metavar="[CYPHER]", help="One read-only statement.")
@click.option("--file", type=PATH, help="Read the statement from this file, or - for standard input.")
@click.option("--name", help="Run one of `mathkb queries`.")
@click.option(
    "--param",
    multiple=True,
    metavar="K=V",
    help="A parameter: a number where the statement counts with it, else text. K:=V takes JSON. Repeatable.",
)
@click.option("--timeout", type=float, default=30, metavar="SECONDS", help="Give up after this long.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="At most this many rows.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@db_option
@json_option
def query(
    cypher: str | None,
    file: Path | None,
    name: str | None,
    param: tuple[str, ...],
    timeout: float,
    limit: int | None,
    as_csv: bool,
    db: str | None,
    as_json: bool,
) -> None:
    """Run read-only Cypher."""
    if sum(given is not None for given in (cypher, file, name)) != 1:
        raise UsageError("give exactly one of a Cypher statement, --file and --name")
    if as_csv and as_json:
        raise UsageError("--csv and --json cannot both be met; give one")
    if file is not None:
        from mathkb.support.text import decode

        cypher = decode(sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes())
    with opened(db) as kb:
        if name is not None:
            result = kb.run_named(name, key_values(param), timeout=timeout, limit=limit)
        else:
            result = kb.query(cypher or "", _typed(key_values(param), cypher or ""), timeout=timeout, limit=limit)
    if as_csv:
        from mathkb.export.tables import write_csv

        write_csv(result.rows, SafeOutput(), result.columns)
    else:
        print_rows(result.rows, as_json, result.columns)
    if result.truncated:
        note(f"These are the first {limit} rows.")
    elif not result.rows and not as_json:
        note("No rows.")
    if cypher and _found_nothing(result):
        from mathkb.cypher.query_warnings import query_warnings

        for warning in query_warnings(cypher):
            warn(warning)


@click.command()
@click.argument("name", required=False, metavar="[NAME]", help="Print this one, for Neo4j Browser.")
@json_option
def queries(name: str | None, as_json: bool) -> None:
    """List the named queries, or print one."""
    from mathkb.cypher import named_queries, named_query

    if as_json:
        print_rows([named_query(name)] if name else named_queries(), as_json)
    elif name:
        say(named_query(name).for_browser())
    else:
        rows = ((found.name, list(found.parameters), found.description) for found in named_queries())
        print_table([("name", "parameters", "description"), *rows])


def _found_nothing(result: "QueryResult") -> bool:
    """No rows, or a column of nothing but nulls or zero counts."""
    return not result.rows or any(not any(row[column] for row in result.rows) for column in result.columns)


def _typed(parameters: dict[str, str], cypher: str) -> dict[str, Any]:
    """A value is text, unless it is marked as JSON or the statement plainly counts with it."""
    counted = {after or before for after, before in _COUNTS.findall(cypher)}
    typed = {}
    for key, value in parameters.items():
        is_json = key.endswith(":") or (key in counted and _NUMBER.fullmatch(value))
        try:
            typed[key.removesuffix(":")] = json.loads(value) if is_json else value
        except ValueError:
            raise UsageError(
                f"the value of {key}= is not JSON; quote its strings, or drop the colon for text"
            ) from None
    return typed
