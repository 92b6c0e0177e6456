"""Records as a notebook shows them: markup that needs no script and no network."""

from collections.abc import Collection
from functools import singledispatch
from importlib.resources import files
from itertools import islice

from markupsafe import Markup

from mathkb.display.graph import Arrow, DrawnGraph, box_id, result_boxes
from mathkb.display.maths import typeset, typeset_text
from mathkb.display.tables import table
from mathkb.kb.subgraph import Subgraph
from mathkb.kb.walks import Steps
from mathkb.model import Analysis, Derivation, Equation
from mathkb.model.paper import Claim, Paper
from mathkb.model.results import as_result
from mathkb.store.user_query import QueryResult

_MOST_PAPERS = 5
_MOST_ROWS = 60


@singledispatch
def to_html(record: object) -> str:
    raise NotImplementedError


@to_html.register
def _equation(equation: Equation) -> str:
    row = Markup('<div style="display:flex;align-items:center;gap:2em;font-size:1.15em">{}<span>{}</span></div>')
    return row.format(typeset(equation.latex, True), equation.name)


@to_html.register
def _paper(paper: Paper | Analysis, anchors: Collection[str] | None = None) -> str:
    article = paper.article
    results = [as_result(article, item) for item in article.results if anchors is None or item.anchor in anchors]
    edges: list[Claim | Derivation] = [*paper.derivations, *paper.dependencies]
    arrows = (Arrow(edge.premise, edge.result, "derived", edge.evidence) for edge in edges)
    heading = Markup("<b>{}</b> · {}").format(typeset_text(article.title), article.id)
    return _drawing(heading, DrawnGraph(result_boxes(results, article.id, key=paper.key_equation), arrows))


@to_html.register
def _steps(steps: Steps) -> str:
    home = steps.start.article
    results = sorted((steps.start, *steps), key=lambda one: one.order)
    arrows = (
        Arrow(box_id(premise, home), box_id(result, home), "derived", claim.evidence)
        for premise, result, claim in steps.edges
    )
    return _drawing(home, DrawnGraph(result_boxes(results, home, chosen=steps.start.anchor), arrows))


@to_html.register
def _subgraph(subgraph: Subgraph) -> str:
    first = list(islice(subgraph.papers(), _MOST_PAPERS + 1))
    more = f"<p>These are the first {_MOST_PAPERS} papers.</p>" if len(first) > _MOST_PAPERS else ""
    return (
        "".join(_paper(one, subgraph.anchors_in(one.id)) for one in first[:_MOST_PAPERS]) + more or "<p>No papers.</p>"
    )


@to_html.register
def _result(result: QueryResult) -> str:
    count = f"{len(result.rows):,}{'+' if result.truncated else ''}"
    note = f"<p>The first {_MOST_ROWS} of {count} rows.</p>" if len(result.rows) > _MOST_ROWS else ""
    return str(table(result, _MOST_ROWS)) + note


def _drawing(heading: str, graph: DrawnGraph) -> str:
    return Markup(
        "<div><style>{}</style><p>{}</p>"
        '<div style="display:flex;flex-wrap:wrap;align-items:start;max-height:40em;overflow:auto">{}</div></div>'
    ).format(
        Markup(files(__package__).joinpath("graph.css").read_text(encoding="utf-8")),
        heading,
        Markup().join([*graph.connected(), *graph.isolated()]),
    )
