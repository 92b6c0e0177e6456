"""Commands that correct edges and links."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from mathkb.cli.lineage import Consequence, Premise
from mathkb.cli.options import ArticleId, Db, Json, opened
from mathkb.cli.output import note, print_rows, print_table, say, warn
from mathkb.errors import UsageError

if TYPE_CHECKING:
    from mathkb.kb.records import Correction

OneArticle = Annotated[str | None, typer.Argument(metavar="[ARTICLE]", help="Only this article's.")]


def accept(article: ArticleId, premise: Premise, result: Consequence, db: Db = None) -> None:
    """Confirm or add the edge from a premise to a result."""
    with opened(db) as kb:
        _confirm(kb.accept(article, premise, result))


def reject(article: ArticleId, premise: Premise, result: Consequence, db: Db = None) -> None:
    """Say that a result was not derived from a premise."""
    with opened(db) as kb:
        _confirm(kb.reject(article, premise, result))


def link(
    article: ArticleId,
    concept: Annotated[str | None, typer.Argument(metavar="[QID|NAME]", help="Leave out for suggestions.")] = None,
    symbol: Annotated[str | None, typer.Option(metavar="TEX", help="Link this symbol.")] = None,
    equation: Annotated[
        str | None, typer.Option(metavar="E", help="Link this equation; with --symbol, the symbol as used in it.")
    ] = None,
    role: Annotated[Literal["law", "quantity"] | None, typer.Option(help="Default: by the concept's kind.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the link.")] = False,
    db: Db = None,
    as_json: Json = False,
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


def review(
    article: OneArticle = None,
    limit: Annotated[int, typer.Option(min=1, help="At most this many.")] = 20,
    db: Db = None,
    as_json: Json = False,
) -> None:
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


def corrections(article: OneArticle = None, db: Db = None, as_json: Json = False) -> None:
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


def undo(
    article: OneArticle = None,
    correction: Annotated[str | None, typer.Option("--id", help="One from `mathkb corrections`.")] = None,
    db: Db = None,
) -> None:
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
