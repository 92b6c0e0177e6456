"""Questions about articles, equations and concepts."""

from typing import Annotated

from fastapi import Query

from mathkb.kb.library_map import PaperLink
from mathkb.kb.records import (
    CategoryCount,
    ComparedEdge,
    ConceptEntry,
    ConceptReport,
    Dependent,
    EquationReport,
    FormulaHit,
    Listing,
    Step,
    TermEntry,
    TextHit,
)
from mathkb.model.paper import Paper
from mathkb.web.api.description import Api
from mathkb.web.parameters import ArticleId, EquationName, Kb, Limit, Offset, Source, Text

api = Api("Reading")

Local = Annotated[bool, Query(description="Stay within the paper.")]
AnyLimit = Annotated[int | None, Query(ge=1, description="At most this many steps; by default all.")]
Depth = Annotated[int | None, Query(ge=1, description="At most this many steps away.")]


@api.route("GET", "/articles")
def list_articles(
    kb: Kb, q: Text = "", concept: Text = "", category: str | None = None, limit: Limit = 50, offset: Offset = 0
) -> list[Listing]:
    """The articles that are linked to `concept`, if it is given; else those that hold all the words of `q`."""
    if concept:
        return kb.articles_about(concept, category=category, limit=limit, offset=offset)
    return kb.articles(q, category=category, limit=limit, offset=offset)


@api.route("GET", "/articles/{article:path}")
def get_article(kb: Kb, article: str, source: Source = None) -> Paper:
    """An article with its text, edges, symbols and links."""
    return kb.paper(article).according_to(source)


@api.route("GET", "/equation")
def get_equation(kb: Kb, article: ArticleId, equation: EquationName, source: Source = None) -> EquationReport:
    """An equation or statement with its edges, symbols and concepts."""
    return kb.equations(article, equation, source=source)[0]


@api.route("GET", "/ancestors")
def ancestors(
    kb: Kb,
    article: ArticleId,
    equation: EquationName,
    depth: Depth = None,
    source: Source = None,
    local: Local = False,
    limit: AnyLimit = None,
    offset: Offset = 0,
) -> list[Step]:
    """What an equation or statement rests on, nearest first."""
    return kb.ancestors(article, equation, depth=depth, source=source, local=local, limit=limit, offset=offset)


@api.route("GET", "/descendants")
def descendants(
    kb: Kb,
    article: ArticleId,
    equation: EquationName,
    depth: Depth = None,
    source: Source = None,
    local: Local = False,
    limit: AnyLimit = None,
    offset: Offset = 0,
) -> list[Step]:
    """What rests on an equation or statement, nearest first."""
    return kb.descendants(article, equation, depth=depth, source=source, local=local, limit=limit, offset=offset)


@api.route("GET", "/path")
def path(kb: Kb, article: ArticleId, start: EquationName, end: EquationName, source: Source = None) -> list[Step]:
    """The shortest chain of steps between two results; empty if there is none."""
    return kb.path(article, start, end, source=source)


@api.route("GET", "/comparison")
def compare(kb: Kb, article: ArticleId, gold: str | None = None, source: Source = None) -> list[ComparedEdge]:
    """An extractor's edges against a gold set's; by default the latest of each."""
    return kb.compare(article, gold=gold, source=source)


@api.route("GET", "/map")
def paper_links(kb: Kb, article: str | None = None, limit: Limit = 50, offset: Offset = 0) -> list[PaperLink]:
    """The papers that cite each other, or those pairs that one article is in, with the number of results taken."""
    return kb.paper_links(article, limit=limit, offset=offset)


@api.route("GET", "/categories")
def list_categories(kb: Kb) -> list[CategoryCount]:
    """Each category in use, with its number of articles."""
    return kb.categories()


@api.route("GET", "/search")
def search(kb: Kb, q: Text, category: str | None = None, limit: Limit = 20, offset: Offset = 0) -> list[TextHit]:
    """Articles by words, with the symbols whose meanings hold them."""
    return kb.search(q, category=category, limit=limit, offset=offset)


@api.route("GET", "/search/formula")
def search_formula(
    kb: Kb, q: Text, category: str | None = None, limit: Limit = 20, offset: Offset = 0
) -> list[FormulaHit]:
    """The same formula in any notation, and near variants of it. `q` is TeX."""
    return kb.search_formula(q, category=category, limit=limit, offset=offset)


@api.route("GET", "/concepts")
def list_concepts(
    kb: Kb, q: Text = "", kind: str | None = None, limit: Limit = 50, offset: Offset = 0
) -> list[ConceptEntry]:
    """The store's concepts that have `q` in a name."""
    return kb.search_concepts(q, kind=kind, limit=limit, offset=offset)


@api.route("GET", "/terms")
def list_terms(kb: Kb, limit: Limit = 50, offset: Offset = 0) -> list[TermEntry]:
    """The notions that the papers define or name and the vocabulary lacks. As a concept, each is `term:ID`."""
    return kb.terms(limit=limit, offset=offset)


@api.route("GET", "/concepts/{concept}")
def get_concept(kb: Kb, concept: str, limit: Limit = 50, offset: Offset = 0) -> ConceptReport:
    """A concept, by QID or name, with its neighbours, its symbols and a page of its equations."""
    return kb.concept(concept, limit=limit, offset=offset)


@api.route("GET", "/concepts/{concept}/dependents")
def depends_on(kb: Kb, concept: str, limit: Limit = 50, offset: Offset = 0) -> list[Dependent]:
    """The results that rest on a concept, each with its route."""
    return kb.depends_on(concept, limit=limit, offset=offset)
