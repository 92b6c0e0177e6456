"""Questions about bibliographies: what a paper cites, who cites it, and which absent works the library leans on."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from mathkb.cypher.schema import NODES
from mathkb.kb.indexes import tallies
from mathkb.kb.indexes.citing import Leaning, leaning_in, leaning_on
from mathkb.kb.papers import Papers
from mathkb.model.bibliography import fetch_command
from mathkb.model.paper import ResultSource
from mathkb.model.results import Result
from mathkb.store.transaction import Reader
from mathkb.support.batches import grouped, page

# A page of the library's absent works is chosen among those that have one of the commonest names.
_LEAST_NAMES = 100
_NAMES_PER_WORK = 4  # an arXiv id, a DOI, a journal reference and a title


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
        ids = self.store.column("reference-ids", article=self.article_id(article))
        return self._reports(page(ids, limit, offset))

    def cited_by(self, article: str, *, limit: int | None = None, offset: int = 0) -> list[ReferenceReport]:
        """The entries of other articles that refer to one. Those that most results rest on come first."""
        ids = self.store.column("citing-reference-ids", article=self.article_id(article))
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
        id = None if article is None else self.article_id(article)

        def read(reader: Reader) -> list[AbsentWork]:
            entries = leaning_in(reader, id) if id else _most_leaned_on(reader, limit and offset + limit)
            return _absent_works(reader, page(sorted(_same_works(entries), key=_weight), limit, offset))

        return self.store.read(read)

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


def _most_leaned_on(reader: Reader, wanted: int | None) -> set[Leaning]:
    """All the entries of those works that most articles cite by one name. None stands for every work."""
    most = wanted and max(_LEAST_NAMES, _NAMES_PER_WORK * wanted)
    names = seen = {name for name, _ in page(tallies.ranked(reader, "absent", most), most, 0)}
    found: set[Leaning] = set()
    while names:
        found = found.union(*leaning_on(reader, names).values())
        names = {name for own in {entry.names for entry in found} for name in own} - seen
        seen = seen | names
    return found


def _same_works(entries: Iterable[Leaning]) -> Iterable[list[Leaning]]:
    """The entries in groups, two being in one if they share an id, a journal reference, or a title and its author."""
    alike = grouped((entry.names, entry) for entry in entries)
    groups: dict[str, set[tuple[str, ...]]] = {}
    for names in alike:
        merged = {names}.union(*(groups.get(name, ()) for name in names))
        groups |= {name: merged for own in merged for name in own}
    return (
        [entry for names in group for entry in alike[names]] for group in {id(g): g for g in groups.values()}.values()
    )


def _weight(entries: list[Leaning]) -> tuple[int, int, Leaning]:
    return -len({entry.article for entry in entries}), -sum(entry.results for entry in entries), min(entries)


def _absent_works(reader: Reader, works: list[list[Leaning]]) -> list[AbsentWork]:
    telling = [_telling(entries) for entries in works]
    rows = {row["id"]: row for row in reader.rows("entries-named", ids=[id for ids in telling for id in ids])}
    found = []
    for entries, ids in zip(works, telling, strict=True):
        text, title, arxiv, doi = (
            next((rows[id][name] for id in ids if id in rows and rows[id][name]), None)
            for name in ("text", "title", "arxiv", "doi")
        )
        articles, results = sorted({entry.article for entry in entries}), sum(entry.results for entry in entries)
        found.append(AbsentWork(text or "", title, arxiv, doi, fetch_command(arxiv), articles, results))
    return found


def _telling(entries: list[Leaning]) -> list[str]:
    """The id of the first entry with each mix of names for a work; those with an arXiv id or title first."""
    first = {names: min(ids) for names, ids in grouped((entry.names, entry.id) for entry in entries).items()}
    kinds = grouped((frozenset(name.partition(":")[0] for name in names), id) for names, id in first.items())
    return [id for *_, id in sorted(("arxiv" not in own, "title" not in own, min(ids)) for own, ids in kinds.items())]
