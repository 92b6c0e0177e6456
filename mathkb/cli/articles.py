"""Commands that show what is stored."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from mathkb.cli.options import ArticleId, Db, Json, Offset, opened
from mathkb.cli.output import note, print_json, print_rows, print_table, say, say_hanging, warn
from mathkb.support.wording import plural

if TYPE_CHECKING:
    from mathkb.model import Equation
    from mathkb.store.paper import Paper

CategoryCode = Annotated[str | None, typer.Option(metavar="CODE", help="Only this arXiv category or MSC class.")]


def articles(
    category: CategoryCode = None,
    limit: Annotated[int, typer.Option(min=0, help="At most this many; 0 for all.")] = 0,
    offset: Offset = 0,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the stored articles."""
    with opened(db) as kb:
        found = kb.articles(category=category, limit=limit or None, offset=offset)
    print_rows(found, as_json, ["id", "equations", "title"])
    if not found:
        note("No articles match." if category or offset else "No articles. Add some with `mathkb ingest PATH`.")


def show(
    article: ArticleId,
    equation: Annotated[str | None, typer.Argument(metavar="[EQUATION]", help="A number, anchor or \\label.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show an article's equations, or one equation's symbols and edges."""
    with opened(db) as kb:
        paper = kb.paper(article)
    chosen = None if equation is None else paper.equation(equation)
    if as_json:
        print_json([_record(paper, found) for found in ([chosen] if chosen else paper.article.equations)])
    elif chosen:
        show_equation(paper, chosen)
    else:
        _show_article(paper)


def show_equation(paper: "Paper", equation: "Equation") -> None:
    section = paper.article.section_of(equation.sentence)
    place = [paper.id, equation.anchor, *([section.title] if section else [])]
    say_hanging(f"{equation.name}  ", equation.latex)
    say(" · ".join([*place, *(["key equation"] if equation.anchor == paper.key_equation else [])]))
    say()
    say_hanging("", paper.article.quote(equation.sentence))
    symbols = [
        (found.symbol, found.name or "?", found.link and f"{found.link.qid} {found.link.label}", found.evidence)
        for found in paper.symbols_of(equation)
    ]
    concepts = [
        (f.role, f"{f.link.qid} {f.link.label}", f.link.score, f.link.evidence) for f in paper.links_of(equation)
    ]
    blocks: dict[str, list[Any]] = {
        "Symbols": symbols,
        "Concepts": concepts,
        "Derived from": _neighbour_rows(paper, equation, to_premises=True),
        "Leads to": _neighbour_rows(paper, equation, to_premises=False),
    }
    for heading, rows in blocks.items():
        if rows:
            say(f"\n{heading}")
            print_table(rows, indent="  ")


def _neighbour_rows(paper: "Paper", equation: "Equation", *, to_premises: bool) -> list[tuple[str, str]]:
    neighbours = paper.neighbours(equation.anchor, to_premises=to_premises)
    return [row for other, claim in neighbours for row in ((other.name, other.latex), ("", claim.reason))]


def _show_article(paper: "Paper") -> None:
    article = paper.article
    say(article.title)
    if article.authors:
        say(", ".join(article.authors))
    categories = [f"{c.code} (predicted)" if c.source == "predicted" else c.code for c in article.categories]
    sizes = [plural(len(article.equations), "equation"), plural(len(paper.derivations), "edge")]
    say(" · ".join([paper.id, *categories, *sizes, f"sources: {', '.join(paper.sources)}"]) + "\n")
    for equation in article.equations:
        premises = [premise for premise, _ in paper.neighbours(equation.anchor, to_premises=True)]
        notes = ["key equation"] if equation.anchor == paper.key_equation else []
        notes += [f"from {', '.join(premise.name for premise in premises)}"] if premises else []
        notes += [f"{found.link.label} ({found.link.qid})" for found in paper.links_of(equation)]
        say_hanging(f"{equation.name:<8} ", equation.latex)
        if notes:
            say_hanging(" " * 11, " · ".join(notes))
    for warning in paper.warnings:
        warn(warning)


def _record(paper: "Paper", equation: "Equation") -> dict[str, Any]:
    from mathkb.pipeline.json_form import identifier_record, link_record

    return {
        "article": paper.id,
        "anchor": equation.anchor,
        "number": equation.number,
        "latex": equation.latex,
        "is_key": equation.anchor == paper.key_equation,
        "identifiers": [identifier_record(found) for found in paper.symbols_of(equation)],
        "concepts": [link_record(found) for found in paper.links_of(equation)],
        "derived_from": [claim for _, claim in paper.neighbours(equation.anchor, to_premises=True)],
    }
