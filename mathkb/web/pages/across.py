"""What joins papers: the map of who builds on whom, and the formulas that they share."""

from functools import partial

from fastapi import APIRouter, Response

from mathkb.display.graph import Arrow, DrawnGraph, NodeBox
from mathkb.kb.library_map import PaperLink
from mathkb.model.ids import first_appeared
from mathkb.web.parameters import Kb, PageNumber, page_of
from mathkb.web.rendering import render
from mathkb.web.urls import url

router = APIRouter()

_LINKS = 50  # more arrows than this cannot be followed by eye
_ENTRIES = 30
_ABSENT_WORKS = 10
_FORMULAS = 15


@router.get("/map")
def library_map(kb: Kb, article: str = "", page: PageNumber = 1) -> Response:
    centre = kb.article_id(article) if article else None
    links = page_of(partial(kb.paper_links, centre), page, _LINKS)
    return render(
        "map.html",
        paper=kb.listings([centre])[0] if centre else None,
        links=links,
        drawings=_map(list(links.rows), centre).connected(),
        cites=[entry for entry in kb.references(centre) if entry.refers_to] if centre else [],
        cited_by=kb.cited_by(centre, limit=_ENTRIES, offset=(page - 1) * _ENTRIES) if centre else [],
        absent=kb.absent_works(centre, limit=_ABSENT_WORKS),
    )


@router.get("/formulas")
def shared_formulas(kb: Kb, article: str = "", page: PageNumber = 1) -> Response:
    found = page_of(partial(kb.formulas, article or None), page, _FORMULAS)
    return render("formulas.html", page=found, article=article)


def _map(links: list[PaperLink], centre: str | None) -> DrawnGraph:
    titles = {link.citing: link.citing_title for link in links} | {link.cited: link.cited_title for link in links}
    boxes = (
        NodeBox(
            id,
            id,
            titles[id],
            classes=("prose", "chosen") if id == centre else ("prose",),
            link=url("/map", article=id),
        )
        for id in sorted(titles, key=lambda id: (first_appeared(id, None) or "", id))
    )
    arrows = (
        Arrow(link.cited, link.citing, "builds" if link.results else "cites", badge=str(link.results or ""))
        for link in links
    )
    return DrawnGraph(boxes, arrows)
