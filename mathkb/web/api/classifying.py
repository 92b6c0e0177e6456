"""Questions about subject classes."""

from typing import Annotated

from fastapi import Query

from mathkb.classify.explaining import Explanation
from mathkb.errors import NotFoundError
from mathkb.kb.records import CategoryReport
from mathkb.web.api.description import Api
from mathkb.web.parameters import ArticleId, Kb, Limit, Offset

api = Api("Classifying")

Archive = Annotated[str | None, Query(max_length=100, description="An arXiv archive; by default the likeliest.")]


@api.route("GET", "/categories/{code}")
def get_category(kb: Kb, code: str, limit: Limit = 50, offset: Offset = 0) -> CategoryReport:
    """A class, with its telling concepts, its counterparts in the other scheme and a page of its articles."""
    return kb.category(code, limit=limit, offset=offset)


@api.route("GET", "/explanation")
def explain_category(kb: Kb, article: ArticleId, label: Archive = None, top: Limit = 10) -> Explanation:
    """The words, identifiers and concepts for and against an archive, with their exact weights in log-odds."""
    if (found := kb.explain_category(article, label, top=top)) is None:
        raise NotFoundError(f"{article} has no text that the classifier knows; ingest a version with an abstract")
    return found
