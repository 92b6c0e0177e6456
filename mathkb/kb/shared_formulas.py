"""The formulas that several papers share, as far as it is believable that they mean the same."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from mathkb.kb.papers import Papers, ResultName
from mathkb.model.entry import Traits
from mathkb.model.ids import first_appeared
from mathkb.model.paper import Paper
from mathkb.model.results import Result
from mathkb.support.batches import grouped, growing_batches, page

_CENTRES = 50  # of the notations that one fingerprint has, these many are tried as the one that most papers share


class Twin(Result, frozen=True):
    """An equation, with how surely it is the same formula as the one asked about or shown."""

    title: str
    date: str | None  # when its article first appeared
    score: float
    evidence: str


class SharedFormula(Struct, frozen=True):
    latex: str
    articles: int
    equations: list[Twin]  # the earliest paper's first


class _Held(Struct, frozen=True):
    result: Result
    title: str
    date: str | None
    traits: Traits


class SharedFormulas(Papers):
    def formulas(self, article: str | None = None, *, limit: int | None = None, offset: int = 0) -> list[SharedFormula]:
        """The formulas that most articles share; or, in reading order, those that one article shares with others."""
        if article is None:
            return page(self._most_shared(None if limit is None else offset + limit), limit, offset)
        id = self.paper(article).id
        own = self.store.rows("joinable", article=id)
        return page(self._shared_by(id, [(row["anchor"], row["fingerprint"]) for row in own]), limit, offset)

    def twins(
        self, article: str | Paper, equation: ResultName, *, limit: int | None = None, offset: int = 0
    ) -> list[Twin]:
        """The equations of other articles that are the same formula as this one, the earliest paper's first."""
        paper = article if isinstance(article, Paper) else self.paper(article)
        anchor = paper.equation(equation).anchor
        own = [row for row in self.store.rows("joinable", article=paper.id) if row["anchor"] == anchor]
        shared = self._shared_by(paper.id, [(anchor, row["fingerprint"]) for row in own])
        return page((twin for one in shared for twin in one.equations if twin.article != paper.id), limit, offset)

    def _shared_by(self, article: str, equations: list[tuple[str, str]]) -> Iterator[SharedFormula]:
        for some in growing_batches(equations, size=16):
            alike = self._with_fingerprints(fingerprint for _, fingerprint in some)
            for anchor, fingerprint in some:
                held = alike.get(fingerprint, [])
                for own in (one for one in held if (one.result.article, one.result.anchor) == (article, anchor)):
                    others = [one for one in held if one.result.article != article and _score(own, one)]
                    yield from [_shared(own, [own, *others])] if others else []

    def _most_shared(self, wanted: int | None) -> list[SharedFormula]:
        """No formula is in more articles than its fingerprint is, so the rarer fingerprints need not be read."""
        found: list[SharedFormula] = []
        for rows in growing_batches(self.store.rows("shared-fingerprints"), size=16, largest=256):
            if wanted and len(found) >= wanted and found[wanted - 1].articles > rows[0]["articles"]:
                break
            for held in self._with_fingerprints(row["fingerprint"] for row in rows).values():
                found += _formulas_among(held)
            found.sort(key=lambda one: (-one.articles, _order(one.equations[0])))
        return found

    def _with_fingerprints(self, fingerprints: Iterable[str]) -> dict[str, list[_Held]]:
        """For each, the equations that may have twins, the earliest first."""
        held = (
            (
                row["fingerprint"],
                _Held(
                    result := Result(*row["result"]),
                    row["title"],
                    first_appeared(result.article, row["date"]),
                    Traits(row["needs"], tuple(row["marks"] or ()), tuple(row["offsets"] or ())),
                ),
            )
            for row in self.store.rows("with-fingerprints", fingerprints=sorted(set(fingerprints)))
        )
        return grouped(sorted(held, key=lambda pair: (pair[1].date or "9", pair[1].result.order)))


def _formulas_among(held: list[_Held]) -> Iterator[SharedFormula]:
    """Splits the equations of one fingerprint: each time, the one with twins in most articles takes those."""
    first = {one.traits: one for one in reversed(held)}
    centres = [first[traits] for traits, _ in Counter(one.traits for one in held).most_common(_CENTRES)]
    twins = {centre: [one for one in held if one is centre or _score(centre, one)] for centre in centres}
    while twins:
        centre = max(twins, key=lambda centre: len({one.result.article for one in twins[centre]}))
        members = twins[centre]
        if (formula := _shared(centre, members)).articles < 2:
            return
        yield formula
        taken = set(members)
        twins = {other: [one for one in own if one not in taken] for other, own in twins.items() if other not in taken}


def _shared(centre: _Held, members: list[_Held]) -> SharedFormula:
    from mathkb.linking.citations.twins import twin_evidence

    equations = [
        Twin.of(one.result, one.title, one.date, 1.0, "this one")
        if one is centre
        else Twin.of(one.result, one.title, one.date, _score(centre, one), twin_evidence(centre.traits, one.traits))
        for one in members
    ]
    return SharedFormula(centre.result.latex, len({one.article for one in equations}), sorted(equations, key=_order))


def _score(one: _Held, other: _Held) -> float | None:
    from mathkb.linking.citations.twins import twin_score

    return twin_score(one.traits, other.traits)


def _order(twin: Twin) -> tuple[str, tuple[str, bool, int]]:
    return twin.date or "9", twin.order
