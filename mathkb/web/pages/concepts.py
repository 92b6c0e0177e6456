"""One concept or term across all papers, and the indexes of them."""

from functools import partial
from itertools import groupby, islice
from typing import Literal

from fastapi import APIRouter, Response

from mathkb.kb.records import TERM
from mathkb.web.parameters import Kb, Offset, PageNumber, Text, page_of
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


@router.get("/terms")
def terms(kb: Kb, q: Text = "", page: PageNumber = 1) -> Response:
    if q.strip():
        named = page_of(partial(kb.search_concepts, q, kind="term"), page, _CONCEPTS)
        return render("terms.html", q=q, page=named.map(lambda term: (term.qid, term.label, None)))
    found = page_of(kb.terms, page, _CONCEPTS).map(lambda term: (TERM + term.id, term.name, term.articles))
    return render("terms.html", q=q, page=found)


@router.get("/concepts/{name:path}")
def concept_page(kb: Kb, name: str, page: PageNumber = 1, results: PageNumber = 1, papers: Offset = 0) -> Response:
    report = kb.concept(name, limit=_EQUATIONS)
    equations = page_of(partial(kb.uses, report.concept.qid), page, _EQUATIONS)
    # Equations that hold the concept themselves are listed above. A library may have no others, so the search ends.
    by_paper = groupby(kb.dependents(report.concept.qid), lambda found: found.article)
    most = max(papers, results * _PAPERS_SEARCHED)
    searched = (found for _, steps in islice(by_paper, most) for found in steps)
    derived = (found for found in searched if found.depth)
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
        papers=papers,
        searched=is_partial and most,
    )
