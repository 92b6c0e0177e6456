"""Commands that follow derivation edges."""

from typing import TYPE_CHECKING, Annotated

import typer

from mathkb.cli.options import RESULT_NAMES, ArticleId, Db, EquationName, Json, Source, opened
from mathkb.cli.output import note, print_rows, say_hanging

if TYPE_CHECKING:
    from mathkb.kb.walks import Steps
    from mathkb.model.paper import Claim
    from mathkb.model.results import Result

Local = Annotated[bool, typer.Option("--local", help="Stay within the paper.")]
Depth = Annotated[int | None, typer.Option(min=1, help="Follow at most this many steps.")]
Premise = Annotated[str, typer.Argument(metavar="FROM", help=f"The premise. {RESULT_NAMES}")]
Consequence = Annotated[str, typer.Argument(metavar="TO", help="The result.")]

_WIDEST_INDENT = 80  # a chain of hundreds of steps must still fit a terminal


def ancestors(
    article: ArticleId,
    equation: EquationName,
    depth: Depth = None,
    source: Source = None,
    local: Local = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show what an equation or theorem rests on."""
    with opened(db) as kb:
        steps = kb.ancestors(article, equation, depth=depth, source=source, local=local)
    if as_json:
        print_rows(steps, as_json)
    else:
        print_tree(steps, to_premises=True)


def descendants(
    article: ArticleId,
    equation: EquationName,
    depth: Depth = None,
    source: Source = None,
    local: Local = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show what rests on an equation or theorem."""
    with opened(db) as kb:
        steps = kb.descendants(article, equation, depth=depth, source=source, local=local)
    if as_json:
        print_rows(steps, as_json)
    else:
        print_tree(steps, to_premises=False)


def path(
    article: ArticleId, start: Premise, end: Consequence, source: Source = None, db: Db = None, as_json: Json = False
) -> None:
    """Show the shortest chain of steps between two equations or theorems."""
    with opened(db) as kb:
        steps = kb.path(article, start, end, source=source)
    if not steps:
        note(f"No chain of steps was found between {start} and {end}.")
    if as_json:
        print_rows(steps, as_json)
        return
    for step in steps:
        if step.via:
            say_hanging("  │ ", f"{step.score:.2f}: " * (step.kind == "predicted") + (step.evidence or ""), "  │")
        say_hanging(f"{step.name_in(steps.start.article)}  ", step.excerpt)


def print_tree(steps: "Steps", *, to_premises: bool) -> None:
    """Prints every edge. A result that several edges reach is expanded once, where it is nearest the root."""
    root, onward_from = steps.start, steps.neighbours(to_premises=to_premises)
    reached_via = {(step.article, step.anchor): (step.via_article, step.via) for step in steps}

    def branches(parent: "Result", indent: str) -> "list[tuple[Result, Result, Claim, str, bool]]":
        """The last one first, as they are taken from a stack."""
        others = reversed(onward_from.get(parent, []))
        return [(parent, other, claim, indent, index == 0) for index, (other, claim) in enumerate(others)]

    say_hanging(f"{root.name}  ", root.excerpt)
    pending = branches(root, "")
    if not pending:
        note("No premise was found for it." if to_premises else "Nothing was found to rest on it.")
    while pending:
        parent, other, claim, indent, is_last = pending.pop()
        inner = (indent + ("    " if is_last else "│   "))[-_WIDEST_INDENT:]
        onward = branches(other, inner)
        expands = onward and reached_via.get((other.article, other.anchor)) == (parent.article, parent.anchor)
        elsewhere = "  (continued elsewhere in this tree)" if onward and not expands else ""
        margin = inner + ("│ " if expands else "  ")
        lead = f"{indent}{'└── ' if is_last else '├── '}{other.name_in(root.article)}  "
        say_hanging(lead, other.excerpt + elsewhere, margin)
        say_hanging(margin, claim.reason, margin)
        pending += onward if expands else []
