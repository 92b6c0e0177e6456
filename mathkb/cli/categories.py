"""Commands that look at the store's subject classes."""

from typing import Annotated

import typer

from mathkb.cli.options import Db, Json, Limit, Offset, opened, row_limit
from mathkb.cli.output import note, note_if_more, print_json, print_rows, print_table, say
from mathkb.support.wording import plural


def categories(
    refresh: Annotated[
        bool, typer.Option("--refresh", help="First work out their telling concepts and counterparts anew.")
    ] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the articles' arXiv and MSC classes."""
    with opened(db) as kb:
        if refresh:
            note(f"The categories have {plural(kb.relate_categories(), 'edge')} to concepts and to each other.")
        print_rows(kb.categories(), as_json)


def category(
    code: Annotated[str, typer.Argument(metavar="CODE", help="Such as math, math.AP, 35 or 35Q55.")],
    limit: Limit = None,
    offset: Offset = 0,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show a class with its telling concepts, its counterparts in the other scheme and its articles."""
    most = row_limit(limit, as_json)
    with opened(db) as kb:
        report = kb.category(code, limit=most, offset=offset)
    if as_json:
        return print_json([report])
    for heading, rows in (
        ("Telling concepts", [(found.weight, found.qid, found.label) for found in report.concepts]),
        ("Corresponds to", [(found.weight, found.scheme, found.code) for found in report.counterparts]),
        ("Articles", [(found.id, found.title) for found in report.articles]),
    ):
        if rows:
            say(heading)
            print_table(rows, indent="  ")
    return note_if_more(report.articles, most)
