"""Commands that look across papers: at their bibliographies, and at the formulas that they share."""

from typing import TYPE_CHECKING

import click

from mathkb.cli.options import (
    RESULT_NAMES,
    article_argument,
    db_option,
    json_option,
    limit_option,
    offset_option,
    opened,
    row_limit,
)
from mathkb.cli.output import note, note_if_more, print_rows, print_table, say, say_hanging
from mathkb.support.batches import grouped
from mathkb.support.wording import plural

if TYPE_CHECKING:
    from mathkb.kb import KnowledgeBase
    from mathkb.kb.citations import AbsentWork, ReferenceReport
    from mathkb.kb.records import FormulaHit
    from mathkb.kb.shared_formulas import Twin
    from mathkb.model.paper import ResultSource

any_article_argument = click.argument(
    "article", required=False, metavar="[ARTICLE]", help="Leave out for the whole library."
)

_MARGIN = " " * 6
_TWINS_SHOWN = 8
_HITS_READ = 40


@click.command()
@any_article_argument
@click.option("--absent", is_flag=True, help="Only the absent works that its results rest on.")
@limit_option
@offset_option
@db_option
@json_option
def references(
    article: str | None, absent: bool, limit: int | None, offset: int, db: str | None, as_json: bool
) -> None:
    """List what an article cites, or the absent works that the library leans on."""
    is_bibliography = article is not None and not absent
    limit = (limit or None) if is_bibliography else row_limit(limit, as_json)
    with opened(db) as kb:
        entries = kb.references(article, limit=limit, offset=offset) if article and is_bibliography else []
        works = [] if is_bibliography else kb.absent_works(article, limit=limit, offset=offset)
    if as_json:
        print_rows([*entries, *works], as_json)
    else:
        for entry in entries:
            _print_entry(entry)
        for work in works:
            _print_absent(work)
    if not entries and not works:
        note("No bibliography was found in it." if is_bibliography else "No result rests on a work that is absent.")
    note_if_more([*entries, *works], limit)


@click.command()
@article_argument
@limit_option
@offset_option
@db_option
@json_option
def cited_by(article: str, limit: int | None, offset: int, db: str | None, as_json: bool) -> None:
    """List the articles that cite one, with their results that rest on it."""
    limit = row_limit(limit, as_json)
    with opened(db) as kb:
        entries = kb.cited_by(article, limit=limit, offset=offset)
    if as_json:
        print_rows(entries, as_json)
    else:
        for entry in entries:
            say_hanging(f"{entry.article}  ", f"{entry.article_title}  [{entry.label}]")
            _print_results(entry)
    if not entries:
        note("No article in the store cites it.")
    note_if_more(entries, limit)


@click.command()
@any_article_argument
@click.argument("equation", required=False, metavar="[EQUATION]", help=RESULT_NAMES)
@limit_option
@offset_option
@db_option
@json_option
def formulas(
    article: str | None, equation: str | None, limit: int | None, offset: int, db: str | None, as_json: bool
) -> None:
    """List the formulas that articles share, or the twins and near variants of one equation."""
    limit = row_limit(limit, as_json)
    with opened(db) as kb:
        twins = kb.twins(article, equation, limit=limit, offset=offset) if article and equation else []
        shared = [] if equation else kb.formulas(article, limit=limit, offset=offset)
        alike = _look_alikes(kb, article, equation) if article and equation and not (as_json or offset) else []
    if as_json:
        print_rows([*twins, *shared], as_json)
    else:
        print_table((*_twin_row(twin), twin.latex) for twin in twins)
        for formula in shared:
            say_hanging(f"{plural(formula.articles, 'article')}  ", formula.latex)
            print_table(((*_twin_row(twin), twin.title) for twin in formula.equations[:_TWINS_SHOWN]), indent=_MARGIN)
            if formula.total > _TWINS_SHOWN:
                say(f"{_MARGIN}and {formula.total - _TWINS_SHOWN} more")
    if not twins and not shared:
        note("No other article believably has the same formula.")
    if alike:
        say("\n" * bool(twins) + "These look like it or a part of it, but may mean something else:")
        print_table(((hit.article, hit.name, f"{hit.score:.2f}", hit.latex) for hit in alike), indent="  ")
    if not equation and not as_json:
        note("`mathkb formulas ARTICLE EQUATION` finds near variants too.")
    note_if_more([*twins, *shared], limit)


def _look_alikes(kb: "KnowledgeBase", article: str, equation: str) -> "list[FormulaHit]":
    """The best near variants in other articles, less the twins."""
    own = kb.result(article, equation)
    twins = {(twin.article, twin.anchor) for twin in kb.twins(article, equation)}
    hits = kb.search_formula(own.latex, limit=len(twins) + _HITS_READ)
    return [hit for hit in hits if hit.article != own.article and (hit.article, hit.anchor) not in twins][:_TWINS_SHOWN]


def source_notes(source: "ResultSource") -> list[str]:
    """Why we think that a result is taken from a work, and how to get that work."""
    whereabouts = (
        f"in the store as {', '.join(source.held)}" if source.held else source.fetch and f"get it: {source.fetch}"
    )
    return [text for text in (f"{source.score:.2f}: {source.evidence}", whereabouts) if text]


def _print_entry(entry: "ReferenceReport") -> None:
    say_hanging(f"{f'[{entry.label or entry.key}]':<5} ", entry.text)
    for cited in entry.refers_to:
        say_hanging(_MARGIN, f"in the store as {cited.article} ({cited.score:.2f}: {cited.evidence})")
    _print_results(entry)
    if entry.fetch and entry.results:
        say(f"{_MARGIN}get it: {entry.fetch}")


def _print_results(entry: "ReferenceReport") -> None:
    for claims in grouped((result.anchor, result) for result in entry.results).values():
        places = ", ".join(claim.locator for claim in claims if claim.locator) or "it"
        by_article = grouped((premise.article, premise.name) for premise in claims[0].premises)
        traced = "; ".join(f"{article} {', '.join(names)}" for article, names in by_article.items())
        say_hanging(_MARGIN, f"{claims[0].name} rests on {places}" + f" → {traced}" * bool(traced))


def _print_absent(work: "AbsentWork") -> None:
    say_hanging(f"{plural(work.results, 'result')} in {plural(len(work.articles), 'article')}  ", work.text, _MARGIN)
    if work.fetch:
        say(f"{_MARGIN}get it: {work.fetch}")


def _twin_row(twin: "Twin") -> tuple[str | None, str, str, str]:
    return twin.date, twin.article, twin.name, f"{twin.score:.2f}"
