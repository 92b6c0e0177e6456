"""Commands that correct edges and links."""

from typing import TYPE_CHECKING, Literal

import click

from mathkb.cli.lineage import consequence_argument, premise_argument
from mathkb.cli.options import article_argument, db_option, json_option, opened
from mathkb.cli.output import note, print_rows, print_table, say, warn
from mathkb.errors import UsageError

if TYPE_CHECKING:
    from mathkb.kb.records import Correction

one_article_argument = click.argument("article", required=False, metavar="[ARTICLE]", help="Only this article's.")


@click.command()
@article_argument
@premise_argument
@consequence_argument
@db_option
def accept(article: str, premise: str, result: str, db: str | None) -> None:
    """Confirm or add the edge from a premise to a result."""
    with opened(db) as kb:
        _confirm(kb.accept(article, premise, result))


@click.command()
@article_argument
@premise_argument
@consequence_argument
@db_option
def reject(article: str, premise: str, result: str, db: str | None) -> None:
    """Say that a result was not derived from a premise."""
    with opened(db) as kb:
        _confirm(kb.reject(article, premise, result))


@click.command()
@article_argument
@click.argument("concept", required=False, metavar="[QID|NAME]", help="Leave out for suggestions.")
@click.option("--symbol", metavar="TEX", help="Link this symbol.")
@click.option("--equation", metavar="E", help="Link this equation; with --symbol, the symbol as used in it.")
@click.option("--role", type=click.Choice(["law", "quantity"]), help="Default: by the concept's kind.")
@click.option("--remove", is_flag=True, help="Remove the link.")
@db_option
@json_option
def link(
    article: str,
    concept: str | None,
    symbol: str | None,
    equation: str | None,
    role: Literal["law", "quantity"] | None,
    remove: bool,
    db: str | None,
    as_json: bool,
) -> None:
    """Choose or remove the concept of a symbol or an equation."""
    if concept is None and remove:
        raise UsageError("name the concept whose link is to be removed; `mathkb show ARTICLE EQUATION` lists them")
    with opened(db) as kb:
        if concept is None:
            print_rows(kb.suggest(article, equation=equation, symbol=symbol), as_json)
        elif remove:
            _confirm(kb.unlink(article, concept, equation=equation, symbol=symbol), as_json)
        else:
            _confirm(kb.link(article, concept, equation=equation, symbol=symbol, role=role), as_json)


@click.command()
@one_article_argument
@click.option("--limit", type=click.IntRange(min=1), default=20, metavar="N", help="At most this many.")
@db_option
@json_option
def review(article: str | None, limit: int, db: str | None, as_json: bool) -> None:
    """List the least certain edges and links."""
    with opened(db) as kb:
        queue = kb.review(article, limit=limit)
    if as_json:
        print_rows(queue, as_json)
    elif queue:
        rows = (
            (item.score, item.article, item.description, " ".join(f"@{one.key}" for one in item.results), item.evidence)
            for item in queue
        )
        print_table([("score", "article", "claim", "keys", "evidence"), *rows])
        note("Give the keys to accept, reject or link: unlike numbers, they outlast an edit of the paper.")
    else:
        note("Nothing is left to review.")


@click.command()
@one_article_argument
@db_option
@json_option
def corrections(article: str | None, db: str | None, as_json: bool) -> None:
    """List your corrections."""
    with opened(db) as kb:
        made = kb.corrections(article)
    if as_json:
        print_rows(made, as_json)
    elif made:
        rows = (
            (
                one.id,
                one.time[:16].replace("T", " "),
                one.article,
                one.description + " (no longer fits)" * (not one.fits),
            )
            for one in made
        )
        print_table([("id", "time (UTC)", "article", "correction"), *rows])
    if not made:
        note("No corrections have been made.")


@click.command()
@one_article_argument
@click.option("--id", "correction", help="One from `mathkb corrections`.")
@db_option
def undo(article: str | None, correction: str | None, db: str | None) -> None:
    """Take back the latest correction, or the one named."""
    with opened(db) as kb:
        undone = kb.undo(article, correction=correction)
    say(f"{undone.article}: took back “{undone.description}”.")


def _confirm(correction: "Correction", as_json: bool = False) -> None:
    if as_json:
        print_rows([correction], as_json)
        return
    say(f"{correction.article}: {correction.description}. `mathkb undo` takes it back.")
    print_table(((result.name, result.excerpt) for result in correction.results), indent="  ")
    for warning in correction.warnings:
        warn(warning)
