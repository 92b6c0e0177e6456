"""A paper beside its graph, and the parts of that page that change as one reads."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from mathkb.errors import NotFoundError, UsageError
from mathkb.formula import parse
from mathkb.model import Citation
from mathkb.model.paper import Paper
from mathkb.web.pages.view import Address, View
from mathkb.web.parameters import Kb
from mathkb.web.rendering import render

router = APIRouter()

_CHANGED = "the paper has changed since this page was loaded; reload it"


def _paper(kb: Kb, article: str, version: str = "") -> Paper:
    """The paper, unless the page that asks for a part of it shows another version."""
    paper = kb.paper(article)
    if version not in ("", paper.article.checksum):
        raise NotFoundError(_CHANGED)
    return paper


Shown = Annotated[Paper, Depends(_paper)]


def _view(
    kb: Kb, paper: Shown, eq: str | None = None, only: str = "", source: str = "", compare: str = "", graph: str = ""
) -> View:
    return View(kb, paper, Address(eq, only, source, compare, graph))


@router.get("/articles/{article:path}")
def article_page(view: Annotated[View, Depends(_view)]) -> Response:
    return render("article.html", view=view, paper=view.paper)


@router.get("/fragments/inspector")
def inspector(view: Annotated[View, Depends(_view)]) -> Response:
    return render("choice.html", view=view, paper=view.paper)


@router.get("/fragments/symbols")
def symbols(paper: Shown, at: Annotated[str, Query(pattern=r"^[0-9]{1,7}\.[0-9]{1,5}$")]) -> Response:
    """What the symbols of one inline formula mean there. `at` is its sentence and its place in it."""
    sentence, index = map(int, at.split("."))
    try:
        tex = paper.article.sentences[sentence].maths[index]
    except IndexError:
        raise NotFoundError(_CHANGED) from None
    formula = parse(tex)
    meanings = {name: paper.meaning_at(name, sentence) for name in filter(None, (formula.head, *formula.symbols))}
    return render("symbols.html", paper=paper, meanings=meanings)


@router.get("/fragments/references")
def references(kb: Kb, paper: Shown, at: Annotated[str, Query(pattern=r"^(c[0-9]{1,7}\.|r)[0-9]{1,5}$")]) -> Response:
    """The entries that a citation names. `at` is `c` with its sentence and its place in it, or `r` with an entry's."""
    place = [int(number) for number in at[1:].split(".")]
    try:
        if at[0] == "r":
            citation = Citation("", (paper.article.bibliography[place[0]].key,))
        else:
            citation = paper.article.sentences[place[0]].citations[place[1]]
    except IndexError:
        raise NotFoundError(_CHANGED) from None
    entries = [entry for entry in kb.references(paper.id) if entry.key in citation.keys]
    places = {}
    if citation.locator and len(entries) == 1:
        for cited in entries[0].refers_to:
            with suppress(NotFoundError, UsageError):  # a locator may also be a section or a page
                places[cited.article] = kb.result(cited.article, citation.locator).anchor
    return render("references.html", entries=entries, locator=citation.locator, places=places)
