"""Commands that look at concepts across papers."""

import shlex
from typing import TYPE_CHECKING, Literal

import click

from mathkb.cli.options import db_option, json_option, limit_option, offset_option, opened, row_limit
from mathkb.cli.output import note, note_if_more, print_rows, print_table, say
from mathkb.errors import UsageError

if TYPE_CHECKING:
    from mathkb.kb.records import ConceptReport

concept_argument = click.argument("name", metavar="QID|NAME", help='Such as Q170282 or "Hooke\'s law".')

_NAMES_PER_LINE = 15


@click.command()
@click.argument("article", required=False, metavar="[ARTICLE]", help="Only this article's.")
@click.option("--kind", type=click.Choice(["law", "quantity", "constant", "concept"]), help="Only those of this kind.")
@db_option
@json_option
def concepts(
    article: str | None, kind: Literal["law", "quantity", "constant", "concept"] | None, db: str | None, as_json: bool
) -> None:
    """List the linked Wikidata concepts."""
    with opened(db) as kb:
        found = kb.concepts(article, kind=kind)
    print_rows(found, as_json)
    if not found:
        note("No concepts are linked.")


@click.command()
@concept_argument
@limit_option
@offset_option
@db_option
@json_option
def concept(name: str, limit: int | None, offset: int, db: str | None, as_json: bool) -> None:
    """Show a concept or term with its symbols, neighbours and equations."""
    most = row_limit(limit, as_json)
    with opened(db) as kb:
        report = kb.concept(name, limit=most, offset=offset)
    if as_json:
        print_rows(report.equations, as_json)
    else:
        print_concept(report, most)
    note_if_more(report.equations, most)


@click.command()
@concept_argument
@limit_option
@offset_option
@db_option
@json_option
def depends_on(name: str, limit: int | None, offset: int, db: str | None, as_json: bool) -> None:
    """List the results that rest on a law, quantity or term, with their routes."""
    most = row_limit(limit, as_json)
    with opened(db) as kb:
        found = kb.depends_on(name, limit=most, offset=offset)
        taken_for = None if found or offset else kb.concept(name, limit=0).concept
    if as_json:
        print_rows(found, as_json)
    elif found:
        rows = (
            (one.article, one.route_names[-1], " → ".join((one.label, *one.route_names)), one.excerpt) for one in found
        )
        print_table([("article", "equation", "route", "latex"), *rows])
    if taken_for:
        note(f"No stored result rests on {taken_for.label} ({taken_for.qid}).")
        note(f"`mathkb concept {shlex.quote(name)}` shows where it is named; `mathkb query --name laws` lists laws.")
    note_if_more(found, most)


@click.command()
@limit_option
@offset_option
@db_option
@json_option
def terms(limit: int | None, offset: int, db: str | None, as_json: bool) -> None:
    """List the notions that the papers name and the vocabulary lacks."""
    most = row_limit(limit, as_json)
    with opened(db) as kb:
        found = kb.terms(limit=most, offset=offset)
    print_rows(found, as_json, ["articles", "name", "qid"])
    note_if_more(found, most)


@click.command()
@click.argument("term", metavar="TERM", help="One from `mathkb terms`.")
@click.argument("concept", required=False, metavar="[QID|NAME]")
@click.option("--remove", is_flag=True, help="Take its item away.")
@db_option
def link_term(term: str, concept: str | None, remove: bool, db: str | None) -> None:
    """Give a term its Wikidata item, for the whole library."""
    if remove == (concept is not None):
        raise UsageError("give either the term's QID or --remove")
    with opened(db) as kb:
        item = kb.link_term(term, concept)
    say(f"{term} is {item.label} ({item.qid})." if item else f"{term} has no Wikidata item now.")


def print_concept(report: "ConceptReport", limit: int | None = None) -> None:
    from mathkb.model import wikipedia_url

    item = report.concept
    say(f"{item.label} ({item.qid}){f': {item.description}' if item.description else ''}")
    facts = {
        "wikidata": [f"https://www.wikidata.org/wiki/{item.qid}"] if item.kind != "term" else [],
        "wikipedia": [wikipedia_url(item.enwiki)] if item.enwiki else [],
        "formula": list(item.formulas[:1]),
        "broader": [f"{other.label} ({other.qid})" for other in report.broader],
        "narrower": [f"{other.label} ({other.qid})" for other in report.narrower],
        "symbols": [f"{symbol} ({count})" for symbol, count in report.symbols.items()],
        "mentioned in": [*report.mentioned_in, *["…"] * (len(report.mentioned_in) == limit)],
    }
    rows = [
        (name, [*some[:_NAMES_PER_LINE], *["…"] * (len(some) > _NAMES_PER_LINE)])
        for name, some in facts.items()
        if some
    ]
    print_table(rows, indent="  ")
    if not report.equations:
        say("\nNo stored equation is linked to it.")
        return
    say()
    equations = ((one.article, one.name, f"{one.role} {one.symbol or ''}", one.excerpt) for one in report.equations)
    print_table([("article", "equation", "as", "latex"), *equations])
