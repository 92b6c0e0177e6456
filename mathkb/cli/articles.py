"""Commands that show what is stored."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from mathkb.cli.citations import source_notes
from mathkb.cli.options import RESULT_NAMES, article_argument, db_option, json_option, offset_option, opened
from mathkb.cli.output import note, print_json, print_rows, say, say_hanging, warn
from mathkb.support.batches import grouped
from mathkb.support.wording import plural

if TYPE_CHECKING:
    from mathkb.kb.sections import ResultInContext
    from mathkb.model import Identifier
    from mathkb.model.paper import Paper
    from mathkb.model.results import Result

category_option = click.option("--category", metavar="CODE", help="Only this arXiv category or MSC class.")

_NOTE_MARGIN = " " * 6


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
            _show_result(kb.in_context(article, equation))


def _show_result(found: "ResultInContext") -> None:
    paper, result = found.paper, found.result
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
    if found.symbols:
        say("\nSymbols")
        print_symbols(found.symbols, result)
    links = [(f.role, f"{f.link.label} ({f.link.qid})", f.link) for f in paper.links_of(result)]
    terms = [(use.role, use.name, use) for use in paper.terms_of(result)]
    blocks: dict[str, list[tuple[str, str, list[str]]]] = {
        "Concepts": [(role, name, [f"{why.score:.2f}: {why.evidence}"]) for role, name, why in links],
        "Terms": [(role, name, [f"{why.score:.2f}: {why.evidence}"]) for role, name, why in terms],
        "Derived from" if is_equation else "Rests on": _neighbours(paper, result, to_premises=True),
        "Taken from": [(source.name, source.text, source_notes(source)) for source in paper.sources_of(result)],
        "Obtained with": [("", formula, []) for formula in paper.inline_premises.get(result.anchor, ())],
        "Leads to": _neighbours(paper, result, to_premises=False),
    }
    for heading, entries in blocks.items():
        if entries:
            say(f"\n{heading}")
        for name, text, notes in entries:
            say_hanging(f"  {name}  " if name else "  ", text, "  ")
            for line in notes:
                say_hanging(_NOTE_MARGIN, line)


def print_symbols(meanings: "Sequence[Identifier]", result: "Result") -> None:
    """A line for each symbol. The sentence that explains several is quoted once, below them."""
    by_evidence = grouped((meaning.evidence, meaning) for meaning in meanings)
    width = max(len(meaning.symbol) for meaning in meanings)
    for evidence, explained in by_evidence.items():
        for meaning in explained:
            say_hanging(f"  {meaning.symbol:<{width}}  ", _meaning_in_words(meaning, result), "  ")
        if evidence:
            say_hanging(" " * (width + 6), evidence)


def _meaning_in_words(meaning: "Identifier", result: "Result") -> str:
    link, name = meaning.link, meaning.name
    if not name and meaning.definition:
        name = "defined here" if meaning.definition == result.latex else f"defined by {meaning.definition}"
    if link:
        return f"{name} ({link.qid} {link.label})" if name and name != link.label else f"{link.label} ({link.qid})"
    if name and meaning.type and meaning.type not in name:
        return f"{name} ({meaning.type})"
    return name or meaning.type or "no meaning was found"


def _neighbours(paper: "Paper", result: "Result", *, to_premises: bool) -> list[tuple[str, str, list[str]]]:
    neighbours = paper.neighbours(result.anchor, to_premises=to_premises)
    return [(other.name_in(paper.id), other.excerpt, [claim.reason]) for other, claim in neighbours]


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
        say_hanging(f"{result.name:<7}  ", result.excerpt)
        if notes:
            say_hanging(" " * 11, " · ".join(notes))
    for warning in paper.warnings:
        warn(warning)
