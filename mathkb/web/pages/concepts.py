"""One concept across all papers, and the index of them."""

from functools import partial
from itertools import groupby, islice
from typing import Literal

from fastapi import APIRouter, Response

from mathkb.web.parameters import Kb, Page, PageNumber, Text, page_of
from mathkb.web.rendering import render

router = APIRouter()

_CONCEPTS = 60
_EQUATIONS = 12
_PAPERS_SEARCHED = 60  # for each page of results


@router.get("/concepts")
@router.get("/concepts/")
def index(
    kb: Kb, q: Text = "", kind: Literal["", "law", "quantity", "constant", "concept"] = "", page: PageNumber = 1
) -> Response:
    found = page_of(partial(kb.search_concepts, q, kind=kind or None), page, _CONCEPTS)
    return render("concepts.html", q=q, kind=kind, page=found)


@router.get("/concepts/{name:path}")
def concept_page(kb: Kb, name: str, page: PageNumber = 1, results: PageNumber = 1) -> Response:
    report = kb.concept(name, limit=_EQUATIONS + 1, offset=(page - 1) * _EQUATIONS)
    equations = Page(report.equations[:_EQUATIONS], page, len(report.equations) > _EQUATIONS)
    # Equations that hold the concept themselves are listed above. A library may have no others, so the search ends.
    by_paper = groupby(kb.dependents(report.concept.qid), lambda found: found.article)
    searched = (found for _, steps in islice(by_paper, results * _PAPERS_SEARCHED) for found in steps)
    derived = (found for found in searched if found.depth or found.qid != report.concept.qid)
    resting = page_of(lambda limit, offset: list(islice(derived, offset, offset + limit)), results, _EQUATIONS)
    is_partial = not resting.has_more and next(by_paper, None) is not None
    named = {*(row.article for row in equations.rows), *(row.article for row in resting.rows), *report.mentioned_in}
    titles = {listing.id: listing.title for listing in kb.listings(sorted(named))}
    return render(
        "concept.html",
        concept=report.concept,
        report=report,
        equations=equations,
        resting=resting,
        titles=titles,
        searched=is_partial and results * _PAPERS_SEARCHED,
    )
