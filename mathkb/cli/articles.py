"""Commands that show what is stored."""

from typing import TYPE_CHECKING, Any

import click

from mathkb.cli.citations import source_rows
from mathkb.cli.options import RESULT_NAMES, article_argument, db_option, json_option, offset_option, opened
from mathkb.cli.output import note, print_json, print_rows, print_table, say, say_hanging, warn
from mathkb.support.wording import plural

if TYPE_CHECKING:
    from mathkb.model.paper import Paper
    from mathkb.model.results import Result

category_option = click.option("--category", metavar="CODE", help="Only this arXiv category or MSC class.")


@click.command()
@category_option
@click.option("--limit", type=click.IntRange(min=0), default=0, metavar="N", help="At most this many; 0 for all.")
@offset_option
@db_option
@json_option
def articles(category: str | None, limit: int, offset: int, db: str | None, as_json: bool) -> None:
    """List the stored articles."""
    with opened(db) as kb:
        found = kb.articles(category=category, limit=limit or None, offset=offset)
    print_rows(found, as_json, ["id", "equations", "title"])
    if not found:
        note("No articles match." if category or offset else "No articles. Add some with `mathkb ingest PATH`.")


@click.command()
@article_argument
@click.argument("equation", required=False, metavar="[EQUATION]", help=RESULT_NAMES)
@db_option
@json_option
def show(article: str, equation: str | None, db: str | None, as_json: bool) -> None:
    """Show an article's equations and statements, or the symbols and edges of one."""
    with opened(db) as kb:
        if as_json:
            print_json(kb.equations(article, equation))
        elif equation is None:
            _show_article(kb.paper(article))
        else:
            paper = kb.paper(article)
            _show_result(paper, paper.result(equation))


def _show_result(paper: "Paper", result: "Result") -> None:
    article, is_equation = paper.article, result.type == "equation"
    item = article.equations[result.position] if is_equation else article.statements[result.position]
    sentence = (
        article.equations[result.position].sentence if is_equation else article.statements[result.position].sentences[0]
    )
    section = article.section_of(min(sentence, len(article.sentences) - 1))
    place = [paper.id, result.anchor, section.title if section else "", f"page {item.page}" if item.page else ""]
    title = "" if is_equation or not item.name else f" ({item.name})"
    say_hanging(f"{result.name}{title}  ", result.latex)
    say(" · ".join(filter(None, [*place, "key equation" * (result.anchor == paper.key_equation)])))
    if is_equation:
        say()
        say_hanging("", article.quote(sentence))
    symbols = [
        (
            found.symbol,
            found.name or found.definition or "?",
            f"{found.link.qid} {found.link.label}" if found.link else found.type and f"a {found.type}",
            found.evidence,
        )
        for found in paper.symbols_of(result)
    ]
    concepts = [(f.role, f"{f.link.qid} {f.link.label}", f.link.score, f.link.evidence) for f in paper.links_of(result)]
    blocks: dict[str, list[Any]] = {
        "Symbols": symbols,
        "Concepts": concepts,
        "Terms": [(use.role, use.name, use.score, use.evidence) for use in paper.terms_of(result)],
        "Derived from" if is_equation else "Rests on": _neighbour_rows(paper, result, to_premises=True),
        "Taken from": [row for source in paper.sources_of(result) for row in source_rows(source)],
        "Obtained with": [(formula,) for formula in paper.inline_premises.get(result.anchor, ())],
        "Leads to": _neighbour_rows(paper, result, to_premises=False),
    }
    for heading, rows in blocks.items():
        if rows:
            say(f"\n{heading}")
            print_table(rows, indent="  ")


def _neighbour_rows(paper: "Paper", result: "Result", *, to_premises: bool) -> list[tuple[str, str]]:
    neighbours = paper.neighbours(result.anchor, to_premises=to_premises)
    return [
        row for other, claim in neighbours for row in ((other.name_in(paper.id), other.excerpt), ("", claim.reason))
    ]


def _show_article(paper: "Paper") -> None:
    article = paper.article
    say(article.title)
    if article.authors:
        say(", ".join(article.authors))
    categories = [f"{c.code} (predicted)" if c.source == "predicted" else c.code for c in article.categories]
    sizes = [plural(len(article.equations), "equation")]
    sizes += [plural(len(article.statements), "statement")] if article.statements else []
    sizes += [plural(len(paper.derivations) + len(paper.dependencies), "edge")]
    say(" · ".join([paper.id, *article.aliases, *categories, *sizes, f"sources: {', '.join(paper.sources)}"]) + "\n")
    for result in paper.in_reading_order():
        premises = [premise for premise, _ in paper.neighbours(result.anchor, to_premises=True)]
        notes = ["key equation"] if result.anchor == paper.key_equation else []
        notes += [f"from {', '.join(premise.name_in(paper.id) for premise in premises)}"] if premises else []
        notes += [f"taken from {source.name}" for source in paper.sources_of(result)]
        notes += [f"{found.link.label} ({found.link.qid})" for found in paper.links_of(result)]
        say_hanging(f"{result.name:<8} ", result.excerpt)
        if notes:
            say_hanging(" " * 11, " · ".join(notes))
    for warning in paper.warnings:
        warn(warning)
