"""Commands that follow derivation edges."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from mathkb.cli.citations import source_notes
from mathkb.cli.options import (
    RESULT_NAMES,
    article_argument,
    db_option,
    equation_argument,
    json_option,
    offset_option,
    opened,
    source_option,
)
from mathkb.cli.output import note, note_if_more, print_rows, print_table, say, say_hanging
from mathkb.support.batches import grouped
from mathkb.support.wording import plural

if TYPE_CHECKING:
    from mathkb.kb.walks import Steps
    from mathkb.model.paper import Claim, ResultSource
    from mathkb.model.results import Result

local_option = click.option("--local", is_flag=True, help="Stay within the paper.")
depth_option = click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Follow at most this many steps.")
step_limit_option = click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help="At most this many steps; 0 for all. Default: all with --json, else 1000.",
)
premise_argument = click.argument("premise", metavar="FROM", help=f"The premise. {RESULT_NAMES}")
consequence_argument = click.argument("result", metavar="TO", help="The result.")

_COLUMNS = ("depth", "article", "type", "number", "latex")
_STEPS_FOR_A_READER = 1000
_STEPS_AT_A_GLANCE = 10
_WIDEST_INDENT = 80  # a chain of hundreds of steps must still fit a terminal


@click.command()
@article_argument
@equation_argument
@depth_option
@source_option
@local_option
@step_limit_option
@offset_option
@db_option
@json_option
def ancestors(
    article: str,
    equation: str,
    depth: int | None,
    source: str | None,
    local: bool,
    limit: int | None,
    offset: int,
    db: str | None,
    as_json: bool,
) -> None:
    """Show what an equation or theorem rests on."""
    limit = _step_limit(limit, as_json)
    with opened(db) as kb:
        steps = kb.ancestors(article, equation, depth=depth, source=source, local=local, limit=limit, offset=offset)
        sources = [] if as_json or offset else kb.taken_from([steps.start, *steps])
    if as_json or offset:
        print_rows(steps, as_json, _COLUMNS)
    else:
        print_tree(steps, to_premises=True, sources=sources)
    note_if_more(steps, limit)


@click.command()
@article_argument
@equation_argument
@depth_option
@source_option
@local_option
@step_limit_option
@offset_option
@db_option
@json_option
def descendants(
    article: str,
    equation: str,
    depth: int | None,
    source: str | None,
    local: bool,
    limit: int | None,
    offset: int,
    db: str | None,
    as_json: bool,
) -> None:
    """Show what rests on an equation or theorem."""
    limit = _step_limit(limit, as_json)
    with opened(db) as kb:
        steps = kb.descendants(article, equation, depth=depth, source=source, local=local, limit=limit, offset=offset)
    if as_json or offset:
        print_rows(steps, as_json, _COLUMNS)
    else:
        print_tree(steps, to_premises=False)
    note_if_more(steps, limit)


@click.command()
@article_argument
@premise_argument
@consequence_argument
@source_option
@db_option
@json_option
def path(article: str, premise: str, result: str, source: str | None, db: str | None, as_json: bool) -> None:
    """Show the shortest chain of steps between two equations or theorems."""
    with opened(db) as kb:
        steps = kb.path(article, premise, result, source=source)
    if not steps:
        note(f"No chain of steps was found between {premise} and {result}.")
    if as_json:
        print_rows(steps, as_json)
        return
    crosses = any(step.article != steps.start.article for step in steps)
    for step in steps:
        if step.via:
            say_hanging("  │ ", f"{step.score:.2f}: " * (step.kind == "predicted") + (step.evidence or ""), "  │")
        say_hanging(f"{step.article} " * crosses + f"{step.name}  ", step.excerpt)


def _step_limit(limit: int | None, as_json: bool) -> int | None:
    return _STEPS_FOR_A_READER if limit is None and not as_json else limit or None


def print_tree(steps: "Steps", *, to_premises: bool, sources: "Sequence[ResultSource]" = ()) -> None:
    """Prints every edge. A result that several edges reach is shown once, where it is nearest the root."""
    root, onward_from = steps.start, steps.neighbours(to_premises=to_premises)
    reached_via = {(step.article, step.anchor): (step.via_article, step.via) for step in steps}

    def branches(parent: "Result", indent: str) -> "list[tuple[Result, Result, Claim, str, bool]]":
        """The last one first, as they are taken from a stack."""
        others = reversed(onward_from.get(parent, []))
        return [(parent, other, claim, indent, index == 0) for index, (other, claim) in enumerate(others)]

    def say_inline(result: "Result", margin: str) -> None:
        """Where it has an edge, that edge's evidence quotes them."""
        if to_premises and result not in onward_from and (formulas := steps.inline_premises.get(result)):
            say_hanging(margin, f"obtained with {', '.join(f'${formula}$' for formula in formulas)}", margin)

    say_hanging(f"{root.name}  ", root.excerpt)
    say_inline(root, "  ")
    pending = branches(root, "")
    if not pending and not sources and not (to_premises and root in steps.inline_premises):
        note("No premise was found for it." if to_premises else "Nothing was found to rest on it.")
    while pending:
        parent, other, claim, indent, is_last = pending.pop()
        inner = (indent + ("    " if is_last else "│   "))[-_WIDEST_INDENT:]
        onward = branches(other, inner)
        is_nearest = reached_via.get((other.article, other.anchor)) == (parent.article, parent.anchor)
        expands = onward and is_nearest
        margin = inner + ("│ " if expands else "  ")
        lead = f"{indent}{'└── ' if is_last else '├── '}{other.name_in(root.article)}  "
        say_hanging(lead, other.excerpt if is_nearest else "(shown elsewhere in this tree)", margin)
        say_hanging(margin, claim.reason, margin)
        if is_nearest:
            say_inline(other, margin)
            pending += onward
    _print_sources(steps, sources)
    if len(steps) > _STEPS_AT_A_GLANCE:
        _print_by_article(steps)


def _print_by_article(steps: "Steps") -> None:
    """A large tree runs to many screens, so it ends with the names of all that is in it."""
    rows = []
    for article, reached in grouped((step.article, step) for step in steps).items():
        ordered = sorted(reached, key=lambda step: step.order)
        statements = [step.name for step in ordered if step.type != "equation"]
        numbered = [step.name for step in ordered if step.type == "equation" and step.number]
        others = len(ordered) - len(statements) - len(numbered)
        rows.append((article, [*statements, *numbered, *[plural(others, "unnumbered equation")] * bool(others)]))
    say(f"\nThese are {plural(len(steps), 'result')} in {plural(len(rows), 'article')}; --depth 1 gives the nearest.")
    print_table(rows, indent="  ")


def _print_sources(steps: "Steps", sources: "Sequence[ResultSource]") -> None:
    """The cited works at which the walk ends, since they are absent or the result was not found in them."""
    results = {(result.article, result.anchor): result for result in (steps.start, *steps)}
    followed = {(result.article, result.anchor, premise.article) for premise, result, _ in steps.edges}
    for source in sources:
        if not any((source.article, source.result, cited) in followed for cited in source.held):
            result = results[source.article, source.result]
            verb = "is taken from" if result.type == "equation" else "rests on"
            say(f"\n{result.name_in(steps.start.article)} {verb} {source.name}")
            print_table(((text,) for text in (source.text, *source_notes(source))), indent="    ")
