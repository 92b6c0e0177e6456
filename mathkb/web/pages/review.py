"""The review queue, and the corrections that have been made."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Response

from mathkb.errors import NotFoundError
from mathkb.web.parameters import Kb, PageNumber, page_of
from mathkb.web.rendering import render

router = APIRouter()

_ITEMS = 15
_CORRECTIONS = 50


@router.get("/review")
def review(kb: Kb, article: str = "", skip: Annotated[int, Query(ge=0, le=1000)] = 0) -> Response:
    """`skip` counts the items that were passed over, which stay at the head of the queue."""
    items = kb.review(article or None, limit=skip + _ITEMS)[skip:]
    return render("review.html", items=items, article=article, skip=skip)


@router.get("/corrections")
def corrections(kb: Kb, article: str = "", page: PageNumber = 1) -> Response:
    made = []
    with suppress(NotFoundError):  # the last trace of a removed paper goes with its last correction
        made = kb.corrections(article or None)[::-1]
    found = page_of(lambda limit, offset: made[offset : offset + limit], page, _CORRECTIONS)
    return render("corrections.html", page=found, article=article)
