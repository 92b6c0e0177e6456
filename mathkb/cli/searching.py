"""The search command."""

import click

from mathkb.cli.articles import category_option
from mathkb.cli.options import db_option, json_option, offset_option, opened
from mathkb.cli.output import note, note_if_more, print_rows, print_table, say
from mathkb.errors import UsageError


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT]", help="Words that must all occur.")
@click.option("--formula", metavar="TEX", help="Find this formula, in any notation.")
@category_option
@click.option("--limit", type=click.IntRange(min=0), default=20, metavar="N", help="At most this many; 0 for all.")
@offset_option
@db_option
@json_option
def search(
    words: tuple[str, ...],
    formula: str | None,
    category: str | None,
    limit: int,
    offset: int,
    db: str | None,
    as_json: bool,
) -> None:
    """Find articles and symbols by words, or equations by formula."""
    if bool(words) == (formula is not None):
        raise UsageError("give either words to search for or --formula TEX")
    with opened(db) as kb:
        formulas = (
            [] if formula is None else kb.search_formula(formula, category=category, limit=limit or None, offset=offset)
        )
        texts = kb.search(" ".join(words), category=category, limit=limit or None, offset=offset) if words else []
    if as_json:
        print_rows([*formulas, *texts], as_json)
    elif formulas:
        rows = ((hit.article, hit.name, hit.score, hit.match, hit.latex) for hit in formulas)
        print_table([("article", "equation", "score", "match", "latex"), *rows])
    else:
        for hit in texts:
            say(f"{hit.article}  {hit.title}")
            print_table(((meaning.symbol, meaning.name, meaning.qid) for meaning in hit.meanings), indent="    ")
    if not formulas and not texts:
        note("Nothing was found.")
    note_if_more([*formulas, *texts], limit or None)
