"""A subject class: what tells it from the others, what goes with it, and its papers."""

from fastapi import APIRouter, Response

from mathkb.web.parameters import Kb, Page, PageNumber
from mathkb.web.rendering import render

router = APIRouter()

_PAPERS = 25


@router.get("/categories/{code}")
def category_page(kb: Kb, code: str, page: PageNumber = 1) -> Response:
    report = kb.category(code, limit=_PAPERS + 1, offset=(page - 1) * _PAPERS)
    papers = Page(report.articles[:_PAPERS], page, len(report.articles) > _PAPERS)
    summaries = kb.summaries([listing.id for listing in papers.rows])
    return render("category.html", category=report, page=papers, papers=summaries)
