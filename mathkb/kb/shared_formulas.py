"""The formulas that several papers share, as far as it is believable that they mean the same."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import islice, repeat, takewhile

from msgspec import Struct

from mathkb.kb.indexes import tallies
from mathkb.kb.indexes.formula_holders import UNDATED, Alike, Holder, holders
from mathkb.kb.papers import Papers, ResultName, titles_of
from mathkb.model.entry import Traits
from mathkb.model.paper import Paper
from mathkb.model.results import Result
from mathkb.store.transaction import Reader
from mathkb.support.batches import growing_batches, page

_EQUATIONS_ON_A_PAGE = 12  # of each formula


class Twin(Result, frozen=True):
    """An equation, with how surely it is the same formula as the one asked about or shown."""

    title: str
    date: str | None  # when its article first appeared
    score: float
    evidence: str


class SharedFormula(Struct, frozen=True):
    latex: str
    articles: int
    equations: list[Twin]  # the earliest paper's first; on a page of formulas only the first twelve
    total: int  # of its equations


class _Formula(Struct, frozen=True):
    """One equation, and those that are believably the same as it. It is among the members."""

    centre: Holder
    traits: Traits
    members: list[Alike]
    articles: int

    def in_order(self) -> Iterator[tuple[Holder, Traits]]:
        return heapq.merge(*(zip(alike, repeat(traits)) for traits, alike in self.members), key=lambda pair: pair[0])


class SharedFormulas(Papers):
    def formulas(self, article: str | None = None, *, limit: int | None = None, offset: int = 0) -> list[SharedFormula]:
        """The formulas that most articles share; or, in reading order, those that one article shares with others."""
        id = None if article is None else self.article_id(article)

        def read(reader: Reader) -> list[SharedFormula]:
            if id is None:
                every: Iterable[_Formula] = _most_shared(reader, None if limit is None else offset + limit)
            else:
                own = reader.rows("joinable", article=id)
                every = _shared_by(reader, id, [(row["anchor"], row["fingerprint"]) for row in own])
            found, most = page(every, limit, offset), None if limit is None else _EQUATIONS_ON_A_PAGE
            listed = [(one, [(one.centre, one.traits), *islice(one.in_order(), most)]) for one in found]
            return [
                SharedFormula(centre.latex, one.articles, equations, sum(len(alike) for _, alike in one.members))
                for one, (centre, *equations) in zip(found, _twins(reader, listed), strict=True)
            ]

        return self.store.read(read)

    def twins(
        self, article: str | Paper, equation: ResultName, *, limit: int | None = None, offset: int = 0
    ) -> list[Twin]:
        """The equations of other articles that are the same formula as this one, the earliest paper's first."""
        paper = article if isinstance(article, Paper) else self.paper(article)
        anchor = paper.equation(equation).anchor

        def read(reader: Reader) -> list[Twin]:
            own = [(anchor, key) for key in reader.column("fingerprint", id=f"{paper.id}#{anchor}")]
            for formula in _shared_by(reader, paper.id, own):
                others = (pair for pair in formula.in_order() if pair[0].article != paper.id)
                return _twins(reader, [(formula, page(others, limit, offset))])[0]
            return []

        return self.store.read(read)


def _shared_by(reader: Reader, article: str, equations: list[tuple[str, str]]) -> Iterator[_Formula]:
    """Each equation of the article comes as its anchor and its fingerprint."""
    for some in growing_batches(equations, size=32, largest=256):
        held = holders(reader, (fingerprint for _, fingerprint in some))
        for anchor, fingerprint in some:
            groups = held[fingerprint].parts if fingerprint in held else []
            own = ((one, traits) for traits, alike in groups for one in alike if one.article == article)
            for centre, traits in (pair for pair in own if pair[0].anchor == anchor):
                near = ((other, alike) for other, alike in groups if _score(traits, other))
                members = [(other, [one for one in alike if one.article != article]) for other, alike in near]
                if articles := {one.article for _, alike in members for one in alike}:
                    yield _Formula(centre, traits, [(traits, [centre]), *members], 1 + len(articles))


def _most_shared(reader: Reader, wanted: int | None) -> list[_Formula]:
    """The commonest formulas are among those of as many fingerprints, ranked by the commonest formula of each."""
    ranked = takewhile(lambda tally: tally[1] > 1, tallies.ranked(reader, "formula", wanted))
    held = holders(reader, (fingerprint for fingerprint, _ in islice(ranked, wanted)))
    found = []
    for own in map(held.__getitem__, sorted(held)):
        for one in own.formulas:
            traits, (centre, *_) = own.parts[one.centre]
            found.append(_Formula(centre, traits, [own.parts[at] for at in one.parts], one.articles))
    return sorted(found, key=lambda formula: -formula.articles)


def _twins(reader: Reader, listed: list[tuple[_Formula, list[tuple[Holder, Traits]]]]) -> list[list[Twin]]:
    """Some equations of each formula, as the graph has them."""
    from mathkb.linking.citations.twins import twin_evidence

    wanted = {(one.article, one.anchor) for _, some in listed for one, _ in some}
    (rows,) = reader.column("equations", ids=sorted(map("#".join, wanted)))
    results = {(row[0], row[1]): Result(*row) for row in rows}
    titles = titles_of(reader, (article for article, _ in wanted))

    def twin(formula: _Formula, one: Holder, traits: Traits) -> Twin:
        known = results[one.article, one.anchor], titles[one.article], None if one.date == UNDATED else one.date
        if one == formula.centre:
            return Twin.of(*known, 1.0, "this one")
        return Twin.of(*known, _score(formula.traits, traits), twin_evidence(formula.traits, traits))

    return [[twin(formula, *pair) for pair in some] for formula, some in listed]


def _score(one: Traits, other: Traits) -> float | None:
    from mathkb.linking.citations.twins import twin_score

    return twin_score(one, other)
