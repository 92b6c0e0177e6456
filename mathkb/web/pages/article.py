"""A paper beside its graph, and the parts of that page that change as one reads."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from mathkb.errors import NotFoundError
from mathkb.formula import parse
from mathkb.model.paper import Paper
from mathkb.web.pages.view import View
from mathkb.web.parameters import Kb
from mathkb.web.rendering import render

router = APIRouter()


def _paper(kb: Kb, article: str, version: str = "") -> Paper:
    """The paper, unless the page that asks for a part of it shows another version."""
    paper = kb.paper(article)
    if version not in ("", paper.article.checksum):
        raise NotFoundError("the paper has changed since this page was loaded; reload it")
    return paper


Shown = Annotated[Paper, Depends(_paper)]


def _view(kb: Kb, paper: Shown, eq: str = "", only: str = "", source: str = "", compare: str = "") -> View:
    return View(kb, paper, eq, only, source, compare)


@router.get("/articles/{article:path}")
def article_page(view: Annotated[View, Depends(_view)]) -> Response:
    return render("article.html", view=view, paper=view.paper)


@router.get("/fragments/inspector")
def inspector(view: Annotated[View, Depends(_view)]) -> Response:
    return render("inspector.html", view=view, paper=view.paper)


@router.get("/fragments/symbols")
def symbols(paper: Shown, at: Annotated[str, Query(pattern=r"^[0-9]{1,7}\.[0-9]{1,5}$")]) -> Response:
    """What the symbols of one inline formula mean there. `at` is its sentence and its place in it."""
    sentence, index = map(int, at.split("."))
    try:
        tex = paper.article.sentences[sentence].maths[index]
    except IndexError:
        raise NotFoundError("the paper has changed since this page was loaded; reload it") from None
    formula = parse(tex)
    # Of u(x, t), it is u that one asks about.
    meanings = {
        name: paper.meaning_at(name, sentence) for name in ([formula.head] if formula.head else formula.symbols)
    }
    return render("symbols.html", paper=paper, meanings=meanings)
