"""Questions about bibliographies: what a paper cites, who cites it, and which absent works the library leans on."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from mathkb.cypher.schema import NODES
from mathkb.kb.papers import Papers, find_id
from mathkb.model.bibliography import fetch_command
from mathkb.model.names import folded, surname
from mathkb.model.paper import ResultSource
from mathkb.model.results import Result
from mathkb.support.batches import grouped, page


class CitedArticle(Struct, frozen=True):
    article: str
    title: str
    score: float
    evidence: str


class TakenResult(Result, frozen=True):
    """A result that rests on a cited work, with the results of that work that it was traced to."""

    locator: str | None
    score: float
    evidence: str
    premises: list[Result]


class ReferenceReport(Struct, frozen=True):
    """An entry of an article's bibliography."""

    article: str
    article_title: str
    key: str
    label: str
    text: str
    title: str | None
    authors: list[str]
    year: int | None
    arxiv: str | None
    doi: str | None
    refers_to: list[CitedArticle]  # several only where the entry lists several works
    fetch: str | None  # the command that would add the work, if the library lacks it
    results: list[TakenResult]


class AbsentWork(Struct, frozen=True):
    """A cited work that the library lacks, and that results rest on."""

    text: str
    title: str | None
    arxiv: str | None
    doi: str | None
    fetch: str | None
    articles: list[str]  # those that have such results
    results: int


class Citations(Papers):
    def references(self, article: str, *, limit: int | None = None, offset: int = 0) -> list[ReferenceReport]:
        """An article's bibliography, with the paper that each entry refers to and the results that rest on it."""
        ids = self.store.column("reference-ids", article=self._id_of(article))
        return self._reports(page(ids, limit, offset))

    def cited_by(self, article: str, *, limit: int | None = None, offset: int = 0) -> list[ReferenceReport]:
        """The entries of other articles that refer to one. Those that most results rest on come first."""
        ids = self.store.column("citing-reference-ids", article=self._id_of(article))
        return self._reports(page(ids, limit, offset))

    def taken_from(self, results: Iterable[Result]) -> list[ResultSource]:
        """The cited works that these results, such as the steps of a walk, are taken from."""
        places = [(result.article, result.anchor) for result in results]
        rows = self.store.column("result-sources", ids=sorted({article for article, _ in places}))
        sources = grouped(((one.article, one.result), one) for row in rows for one in ResultSource.of_rows(row))
        return [source for place in places for source in sources.get(place, ())]

    def absent_works(
        self, article: str | None = None, *, limit: int | None = None, offset: int = 0
    ) -> list[AbsentWork]:
        """The works outside the library that its results, or one article's, rest on; those leaned on most first."""
        if article is None:
            rows = self.store.rows("leaned-on")
        else:
            rows = self.store.rows("leaned-on-by", article=self._id_of(article))
        works = map(_absent_work, _same_works(sorted(rows, key=lambda row: row["reference"]["id"])))
        return page(sorted(works, key=lambda work: (-len(work.articles), -work.results, work.text)), limit, offset)

    def _id_of(self, article: str) -> str:
        """The id of a stored article, without loading its text."""
        id = find_id(self.store, article)
        return id if id and self.store.rows("listings-among", ids=[id], words=[]) else self.paper(article).id

    def _reports(self, ids: list[str]) -> list[ReferenceReport]:
        rows = {row["reference"]["id"]: row for row in self.store.rows("references", ids=ids)}
        return [_report(rows[id]) for id in ids if id in rows]


def _report(row: dict[str, Any]) -> ReferenceReport:
    said = NODES["Reference"].declared(row["reference"])
    cited = [CitedArticle(*fields) for fields in sorted(row["cited"])]
    held = {one.article for one in cited}
    results = []
    for result, taken, premises in row["results"]:
        traced = sorted((Result(*one) for one in premises if one[0] in held), key=lambda premise: premise.order)
        results.append(TakenResult.of(Result(*result), *taken, traced))
    return ReferenceReport(
        article_title=row["title"],
        **{name: said.get(name, "") for name in ("article", "key", "label", "text")},
        title=said.get("title"),
        year=said.get("year"),
        arxiv=said.get("arxiv"),
        doi=said.get("doi"),
        authors=said.get("authors", []),
        refers_to=cited,
        fetch=None if cited else fetch_command(said.get("arxiv")),
        results=sorted(results, key=lambda result: (result.order, result.locator or "")),
    )


def _same_works(rows: list[dict[str, Any]]) -> Iterable[list[dict[str, Any]]]:
    """The entries in groups, two being in one if they share an id, a journal reference, or a title and its author."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        own = [row]
        for other in {id(group): group for key in _names(row["reference"]) if (group := groups.get(key))}.values():
            own, other = (other, own) if len(other) > len(own) else (own, other)
            own += other
            groups |= {key: own for member in other for key in _names(member["reference"])}
        groups |= dict.fromkeys(_names(row["reference"]), own)
    return {id(group): group for group in groups.values()}.values()


def _names(said: dict[str, Any]) -> list[str]:
    titled = said.get("title") and folded(said["title"]) + "".join(map(surname, said.get("authors", [])[:1]))
    printed = said.get("_printed", "").partition(":")[2]
    return list(filter(None, (said.get("arxiv"), said.get("doi"), printed, titled))) or [said.get("text", "")]


def _absent_work(rows: list[dict[str, Any]]) -> AbsentWork:
    entries = sorted(
        (row["reference"] for row in rows), key=lambda said: ("arxiv" not in said, "title" not in said, said["id"])
    )
    text, title, arxiv, doi = (
        next((said[name] for said in entries if name in said), None) for name in ("text", "title", "arxiv", "doi")
    )
    articles = sorted({said["article"] for said in entries})
    return AbsentWork(
        text or "", title, arxiv, doi, fetch_command(arxiv), articles, sum(row["results"] for row in rows)
    )
