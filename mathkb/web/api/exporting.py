"""Cypher, and the graph as files."""

import io
import json
import re
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import Annotated, Any, Literal, TextIO

from fastapi import Query, Response
from fastapi.responses import StreamingResponse
from msgspec import Struct
from msgspec.structs import replace
from pydantic import BaseModel, ConfigDict, Field

from mathkb.cypher import NamedQuery, named_queries, schema
from mathkb.cypher.declarations import EdgeType, NodeType
from mathkb.errors import UsageError
from mathkb.export import choose_format
from mathkb.export.tables import write_csv
from mathkb.kb import KnowledgeBase
from mathkb.store.user_query import QueryResult
from mathkb.web.api.description import Api
from mathkb.web.parameters import Kb, Source

api = Api("Queries and export")

MOST_ROWS = 100_000
_PIECE = 1 << 16


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cypher: str | None = Field(None, description="One read-only statement.")
    name: str | None = Field(None, description="A named query, in place of `cypher`.")
    parameters: dict[str, Any] = {}
    limit: int = Field(1000, ge=1, le=MOST_ROWS)
    timeout: float = Field(30, gt=0, le=600, description="In seconds.")


class GraphSchema(Struct):
    nodes: list[NodeType]
    edges: list[EdgeType]


@api.route("POST", "/query")
def run_query(kb: Kb, question: Question) -> QueryResult:
    """Run read-only Cypher."""
    if (question.cypher is None) == (question.name is None):
        raise UsageError("give exactly one of `cypher` and `name`")
    run = kb.query if question.name is None else kb.run_named
    text = question.cypher or question.name or ""
    return run(text, question.parameters, timeout=question.timeout, limit=question.limit)


@api.route("GET", "/query/download")
def download_result(
    kb: Kb,
    cypher: str,
    parameters: Annotated[str, Query(description="A JSON object.")] = "",
    format: Literal["csv", "turtle", "ntriples", "jsonld"] = "csv",
) -> Response:
    """A query's rows as CSV, or as RDF together with the articles, equations and concepts that they name."""
    result = answer(kb, cypher, read_parameters(parameters), MOST_ROWS)
    if result.truncated:
        raise UsageError(f"the result has more than {MOST_ROWS:,} rows; take it in parts, with SKIP and LIMIT")
    if format == "csv":
        return _download("result.csv", "text/csv", lambda file: write_csv(result.rows, file, result.columns))
    chosen = choose_format(format)
    name = f"result{chosen.suffixes[0]}"
    return _download(name, chosen.media_type, lambda file: kb.export_result(file, result, format=format))


@api.route("GET", "/queries")
def list_queries() -> list[NamedQuery]:
    """The named queries, with example parameters."""
    return named_queries()


@api.route("GET", "/schema")
def graph_schema() -> GraphSchema:
    """The graph's public labels, edge types and properties."""
    nodes = [replace(node, properties=node.public_properties) for node in schema.NODES.values() if node.public]
    return GraphSchema(nodes, [replace(edge, properties=edge.public_properties) for edge in schema.EDGES.values()])


@api.route("GET", "/export")
def export(
    kb: Kb,
    article: Annotated[list[str] | None, Query(description="Repeatable. Default: all.")] = None,
    equation: Annotated[str | None, Query(description="Only this equation and its ancestors.")] = None,
    concept: Annotated[str | None, Query(description="Only this concept's neighbourhood.")] = None,
    source: Source = None,
    corrected: Annotated[bool, Query(description="Only the articles that have corrections.")] = False,
    format: Annotated[str, Query(description="As for `mathkb export`; `labels` is what `train` reads.")] = "turtle",
) -> Response:
    """A subgraph, by default the whole graph."""
    part = kb.subgraph(*article or (), equation=equation, concept=concept, source=source, corrected=corrected)
    stem = "-".join(filter(None, [article[0] if article and len(article) == 1 else None, equation, concept]))
    if format == "labels":
        suffix, media_type = "-labels.json", "application/json"
    else:
        suffix, media_type = choose_format(format).suffixes[0], choose_format(format).media_type
    return _download((stem or "mathkb") + suffix, media_type, lambda file: kb.export(file, part, format=format))


def answer(kb: KnowledgeBase, cypher: str, parameters: dict[str, Any], limit: int) -> QueryResult:
    """A named query that is given as its text still takes articles and results in any spelling."""
    for named in named_queries():
        if named.cypher.split() == cypher.split() and named.parameters.keys() == parameters.keys():
            return kb.run_named(named.name, parameters, limit=limit)
    return kb.query(cypher, parameters, limit=limit)


def read_parameters(text: str) -> dict[str, Any]:
    try:
        parameters = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError):
        parameters = None
    if not isinstance(parameters, dict):
        raise UsageError('the parameters are not a JSON object; write them as {"article": "spring"}')
    return parameters


def _download(name: str, media_type: str, write: Callable[[TextIO], None]) -> Response:
    """Written in full before the first byte is sent, so that a failure never looks like a shorter file."""
    file = TemporaryFile()  # noqa: SIM115 (`pieces` closes it)
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    try:
        write(text)
        text.flush()
    except BaseException:
        text.close()
        raise

    def pieces() -> Iterator[bytes]:
        with text:
            file.seek(0)
            yield from iter(lambda: file.read(_PIECE), b"")

    plain = re.sub(r"[^\w.-]+", "_", name, flags=re.ASCII)
    headers = {"Content-Disposition": f'attachment; filename="{plain}"', "Content-Length": str(file.tell())}
    return StreamingResponse(pieces(), media_type=media_type, headers=headers)
