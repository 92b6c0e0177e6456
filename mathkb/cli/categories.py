"""Commands that look at the store's subject classes."""

import click

from mathkb.cli.options import db_option, json_option, limit_option, offset_option, opened, row_limit
from mathkb.cli.output import note, note_if_more, print_json, print_rows, print_table, say
from mathkb.support.wording import plural


@click.command()
@click.option("--refresh", is_flag=True, help="First work out their telling concepts and counterparts anew.")
@db_option
@json_option
def categories(refresh: bool, db: str | None, as_json: bool) -> None:
    """List the articles' arXiv and MSC classes."""
    with opened(db) as kb:
        if refresh:
            note(f"The categories have {plural(kb.relate_categories(), 'edge')} to concepts and to each other.")
        print_rows(kb.categories(), as_json)


@click.command()
@click.argument("code", metavar="CODE", help="Such as math, math.AP, 35 or 35Q55.")
@limit_option
@offset_option
@db_option
@json_option
def category(code: str, limit: int | None, offset: int, db: str | None, as_json: bool) -> None:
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
