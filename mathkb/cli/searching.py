"""The search command."""

from typing import Annotated

import typer

from mathkb.cli.articles import CategoryCode
from mathkb.cli.options import Db, Json, Offset, opened
from mathkb.cli.output import note, note_if_more, print_rows, print_table, say
from mathkb.errors import UsageError


def search(
    words: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help="Words that must all occur.")] = None,
    formula: Annotated[str | None, typer.Option(metavar="TEX", help="Find this formula, in any notation.")] = None,
    category: CategoryCode = None,
    limit: Annotated[int, typer.Option(min=0, help="At most this many; 0 for all.")] = 20,
    offset: Offset = 0,
    db: Db = None,
    as_json: Json = False,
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
