"""The names in a verdict that lie beyond an article's own results: `OTHER#RESULT`, and `ref:12` for an entry."""

from mathkb.errors import NotFoundError, UsageError
from mathkb.kb.papers import Papers, ResultName
from mathkb.kb.writing.reference_nodes import entries_by_identity
from mathkb.model.assertions import Elsewhere, Pin
from mathkb.model.paper import Paper

_ENTRY = "ref:"


def owner_of(kb: Papers, article: str, premise: ResultName, result: ResultName) -> tuple[str, ResultName, ResultName]:
    """The same edge as seen from the article of its result, which is the one that keeps a verdict on it."""
    other, _, name = str(result).partition("#")
    if not (other and name):
        return article, premise, result
    return other, premise if "#" in str(premise)[1:] else f"{kb.paper(article).id}#{premise}", name


def elsewhere_in(kb: Papers, article: str, premise: ResultName, result: ResultName) -> Elsewhere | None:
    """What the verdict speaks of outside the article's results, if anything."""
    other, _, name = str(premise).partition("#")
    if other and name:
        cited = kb.paper(other)
        return Elsewhere(cited.id, Pin.of(cited.result(name))) if cited.id != kb.paper(article).id else None
    if not any(str(end).startswith(_ENTRY) for end in (premise, result)):
        return None
    paper = kb.paper(article)
    if entry := _entry(paper, result):
        cited = kb.paper(str(premise))
        if cited.id == paper.id:
            raise UsageError(f"{paper.id} cannot cite itself; name the article that the entry refers to")
        return Elsewhere(cited.id, None, *entry)
    return Elsewhere(None, None, *entry) if (entry := _entry(paper, premise)) else None


def _entry(paper: Paper, name: ResultName) -> tuple[str, str] | None:
    """The identity and label of the entry with this printed label or key. A `\\label` may begin with `ref:` too."""
    wanted = str(name).removeprefix(_ENTRY).strip("[] ")
    if not str(name).startswith(_ENTRY) or any(name in item.aliases for item in paper.article.results):
        return None
    entries = entries_by_identity(paper.article).items()
    found = [pair for pair in entries if pair[1].label == wanted] or [pair for pair in entries if pair[1].key == wanted]
    if not found:
        raise NotFoundError(f"{paper.id} has no reference {wanted}; `mathkb references {paper.id}` lists them")
    return found[0][0], found[0][1].label or found[0][1].key
