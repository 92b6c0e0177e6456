"""The Cypher console."""

import json
import re
import time
from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Request, Response

from mathkb.cypher import NamedQuery, named_queries, named_query
from mathkb.display.tables import table
from mathkb.errors import NotFoundError, QueryError, UsageError
from mathkb.kb import KnowledgeBase
from mathkb.web.api.exporting import answer, graph_schema, read_parameters
from mathkb.web.guard import is_cross_site
from mathkb.web.parameters import Kb
from mathkb.web.rendering import render
from mathkb.web.urls import article_url, concept_url

router = APIRouter()

_ROWS = 200
_FIRST_QUERY = "MATCH (e:Equation)\nRETURN e.article AS article, e.number AS number, e.latex AS latex\nLIMIT 20"
_TEXT_PARAMETERS = ("article", "id", "number", "anchor")
_QID = re.compile(r"Q[1-9][0-9]*")


@router.get("/query")
def console(request: Request, kb: Kb, cypher: str = "", parameters: str = "", name: str = "") -> Response:
    if name:
        example = named_query(name)
        name, cypher = example.name, example.cypher
        parameters = parameters or (json.dumps(_fitting(kb, example), ensure_ascii=False) if example.parameters else "")
    result = error = hint = None
    began = time.monotonic()
    # A link from another site fills the console in, but may not set the server to work.
    if cypher.strip() and not is_cross_site(request):
        try:
            result = answer(kb, cypher, given := read_parameters(parameters), _ROWS)
            hint = None if result.rows else _why_empty(kb, given)
        except (QueryError, UsageError) as refused:
            error = str(refused)
    return render(
        "query.html",
        cypher=cypher or _FIRST_QUERY,
        parameters=parameters,
        name=name,
        result=result,
        seconds=time.monotonic() - began,
        table=result and table(result, _ROWS, _link),
        error=error or hint,
        examples=named_queries(),
        schema=graph_schema(),
    )


def _why_empty(kb: KnowledgeBase, given: Mapping[str, Any]) -> str | None:
    """A parameter that names nothing, or that is a number where the graph has text."""
    try:
        if isinstance(article := given.get("article"), str):
            paper = kb.paper(article)
            for name in sorted(given.keys() & {"equation", "from", "to"}):
                paper.result(str(given[name]))
    except (NotFoundError, UsageError) as error:
        return str(error)
    numbers = [value for name, value in given.items() if name in _TEXT_PARAMETERS and isinstance(value, int | float)]
    return f'ids and printed numbers are text in the graph; try "{numbers[0]}", in quotes' if numbers else None


def _fitting(kb: KnowledgeBase, example: NamedQuery) -> dict[str, Any]:
    """The example's own parameters are the demo's. In another library they give way to some that find something."""
    given = example.parameters
    if "article" not in given or any(kb.papers([given["article"]])):
        return given
    for paper in kb.papers(listing.id for listing in kb.articles(limit=4)):
        for edge in paper.derivations:
            start = edge.premise if example.name == "descendants" else edge.result
            own = {"article": paper.id, "equation": start, "from": edge.premise, "to": edge.result}
            return {key: own.get(key, value) for key, value in given.items()}
    return given


def _link(column: str, value: str, row: Mapping[str, Any]) -> str | None:
    if _QID.fullmatch(value):
        return concept_url(value)
    article = row.get("article")
    if isinstance(article, str) and column in ("article", "anchor", "number"):
        return article_url(article, eq=None if column == "article" else row.get("anchor") or value)
    return None
