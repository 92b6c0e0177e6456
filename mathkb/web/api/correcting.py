"""A person's word on edges and links."""

from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from mathkb.kb.records import Correction, ReviewItem, Suggestion
from mathkb.model import Concept, Role
from mathkb.web.api.description import Api
from mathkb.web.parameters import Kb, Limit, Text

api = Api("Corrections")


class _Verdict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_max_length=4000)

    article: str


class EdgeVerdict(_Verdict):
    premise: str
    result: str
    verdict: Literal["accept", "reject"]


class LinkVerdict(_Verdict):
    concept: str = Field(description="A QID or a name.")
    verdict: Literal["link", "unlink"]
    equation: str | None = None
    symbol: str | None = None
    role: Role | None = None
    replaces: str | None = Field(None, description="A concept whose link gives way to this one.")


class TermItem(BaseModel):
    model_config = ConfigDict(extra="forbid", str_max_length=4000)

    term: str = Field(description="Its name, or `term:ID`.")
    concept: str | None = Field(description="A QID or a name; null takes the term's item away.")


@api.route("POST", "/corrections/edges", 201)
def judge_edge(kb: Kb, edge: EdgeVerdict) -> Correction:
    """Accept an edge, which adds it if it is new, or reject one."""
    return (kb.accept if edge.verdict == "accept" else kb.reject)(edge.article, edge.premise, edge.result)


@api.route("POST", "/corrections/links", 201)
def judge_link(kb: Kb, link: LinkVerdict) -> Correction:
    """Choose or remove a concept: of a symbol, if one is given; else of an equation; else of the article's prose."""
    if link.verdict == "unlink":
        return kb.unlink(link.article, link.concept, equation=link.equation, symbol=link.symbol)
    return kb.link(
        link.article, link.concept, equation=link.equation, symbol=link.symbol, role=link.role, replaces=link.replaces
    )


@api.route("POST", "/terms/item")
def link_term(kb: Kb, choice: TermItem) -> Concept | None:
    """Give a term its Wikidata item for the whole library, in place of any earlier one."""
    return kb.link_term(choice.term, choice.concept)


@api.route("GET", "/corrections")
def list_corrections(kb: Kb, article: str | None = None) -> list[Correction]:
    """All corrections, or one article's, oldest first."""
    return kb.corrections(article)


@api.route("DELETE", "/corrections/{correction}")
def undo(kb: Kb, correction: str, article: str | None = None) -> Correction:
    """Take back a correction."""
    return kb.undo(article, correction=correction)


@api.route("GET", "/suggestions")
def suggest(
    kb: Kb,
    article: Annotated[str | None, Query(description="Without one, only `text` counts.")] = None,
    equation: str | None = None,
    symbol: str | None = None,
    text: Text = "",
    limit: Annotated[int, Query(ge=1, le=50)] = 8,
) -> list[Suggestion]:
    """Concepts to choose from for a symbol or an equation, or for a name that is being typed; the best first."""
    return kb.suggest(article, equation=equation, symbol=symbol, text=text, limit=limit)


@api.route("GET", "/review")
def review_queue(kb: Kb, article: str | None = None, limit: Limit = 20) -> list[ReviewItem]:
    """The least certain edges and links that nobody has judged yet."""
    return kb.review(article, limit=limit)
