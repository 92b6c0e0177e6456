"""The library: search, filter and add."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from fastapi import APIRouter, Request, Response
from msgspec import Struct

from mathkb.errors import NotFoundError, UsageError
from mathkb.ingest.limits import MB
from mathkb.kb import KnowledgeBase
from mathkb.kb.records import TERM, ConceptEntry, FormulaHit, Meaning
from mathkb.kb.words import whole_name
from mathkb.model import Concept
from mathkb.web.parameters import Kb, Page, PageNumber, Text, page_of
from mathkb.web.rendering import render

router = APIRouter()

_ROWS = 15
_OTHER_CONCEPTS = 8


class Found(Struct, frozen=True):
    """A page of article ids, and whatever else its kind of search has to show."""

    page: Page[str]
    meanings: dict[str, list[Meaning]] = {}
    formulas: Sequence[FormulaHit] = ()
    concept: Concept | None = None
    others: Sequence[ConceptEntry] = ()
    notice: str | None = None


@router.get("/")
def library(
    request: Request,
    kb: Kb,
    q: Text = "",
    by: Literal["words", "concept", "formula"] = "words",
    category: Text = "",
    page: PageNumber = 1,
    arxiv: Text = "",
) -> Response:
    q = q.strip()
    search = {"words": _by_words, "concept": _by_concept, "formula": _by_formula}[by] if q else _everything
    try:
        found = search(kb, q, category or None, page)
    except (NotFoundError, UsageError) as error:
        found = Found(Page([], 1, False), notice=str(error))
    return render(
        "library.html",
        q=q,
        by=by,
        arxiv=arxiv,
        category=category,
        found=found,
        papers={paper.id: paper for paper in kb.summaries(list(dict.fromkeys(found.page.rows)))},
        total=len(kb),
        categories=[known for known in kb.categories() if known.articles],
        upload_mb=request.app.state.settings.upload_bytes / MB,
    )


def _everything(kb: KnowledgeBase, _: str, category: str | None, page: int) -> Found:
    return Found(page_of(partial(kb.articles, category=category), page, _ROWS).map(lambda listing: listing.id))


def _by_words(kb: KnowledgeBase, q: str, category: str | None, page: int) -> Found:
    hits = page_of(partial(kb.search, q, category=category), page, _ROWS)
    return Found(hits.map(lambda hit: hit.article), meanings={hit.article: hit.meanings for hit in hits.rows})


def _by_formula(kb: KnowledgeBase, q: str, category: str | None, page: int) -> Found:
    hits = page_of(partial(kb.search_formula, q, category=category), page, _ROWS)
    return Found(hits.map(lambda hit: hit.article), formulas=hits.rows)


def _by_concept(kb: KnowledgeBase, q: str, category: str | None, page: int) -> Found:
    alike = [one for kind in (None, "term") for one in kb.search_concepts(q, kind=kind, limit=_OTHER_CONCEPTS)]
    alike.sort(key=lambda one: whole_name(one.label) != whole_name(q))
    alike = [] if q.startswith(TERM) else alike[:_OTHER_CONCEPTS]
    concept = kb.find_concept(alike[0].qid if alike else q)
    listings = page_of(partial(kb.articles_about, concept.qid, category=category), page, _ROWS)
    return Found(listings.map(lambda listing: listing.id), concept=concept, others=alike[1:])
