"""Questions across papers."""

from mathkb.kb.citations import AbsentWork, ReferenceReport
from mathkb.kb.shared_formulas import SharedFormula, Twin
from mathkb.web.api.description import Api
from mathkb.web.parameters import ArticleId, EquationName, Kb, Limit, Offset

api = Api("Citations")


@api.route("GET", "/references")
def references(kb: Kb, article: ArticleId, limit: Limit = 50, offset: Offset = 0) -> list[ReferenceReport]:
    """An article's bibliography, with the paper that each entry refers to and the results that rest on it."""
    return kb.references(article, limit=limit, offset=offset)


@api.route("GET", "/cited-by")
def cited_by(kb: Kb, article: ArticleId, limit: Limit = 50, offset: Offset = 0) -> list[ReferenceReport]:
    """The entries of other articles that refer to one."""
    return kb.cited_by(article, limit=limit, offset=offset)


@api.route("GET", "/absent-works")
def absent_works(kb: Kb, article: str | None = None, limit: Limit = 50, offset: Offset = 0) -> list[AbsentWork]:
    """The works outside the library that its results, or one article's, rest on."""
    return kb.absent_works(article, limit=limit, offset=offset)


@api.route("GET", "/formulas")
def formulas(kb: Kb, article: str | None = None, limit: Limit = 50, offset: Offset = 0) -> list[SharedFormula]:
    """The formulas that most articles share, or those that one article shares with others."""
    return kb.formulas(article, limit=limit, offset=offset)


@api.route("GET", "/twins")
def twins(kb: Kb, article: ArticleId, equation: EquationName, limit: Limit = 50, offset: Offset = 0) -> list[Twin]:
    """The equations of other articles that are the same formula as this one."""
    return kb.twins(article, equation, limit=limit, offset=offset)
