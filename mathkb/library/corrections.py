"""A person's word on an edge or a link, and taking it back."""

from collections.abc import Callable, Iterator
from heapq import nsmallest
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from mathkb.errors import NotFoundError, UsageError, did_you_mean
from mathkb.formula import canonical_symbol
from mathkb.library import entries
from mathkb.library.concepts import find_concept
from mathkb.model import Equation, Identifier, Role
from mathkb.model.ids import canonical_id
from mathkb.store import lineage
from mathkb.store.assertions import USER, Assertion, new_assertion, timestamp
from mathkb.store.doubts import Doubt, doubts
from mathkb.store.paper import Paper
from mathkb.store.store import Store, find_paper
from mathkb.store.transaction import Transaction

_BY_SCORE = attrgetter("score")
_LONGEST_QUEUE = 100_000


class Correction(Struct, frozen=True):
    id: str
    article: str
    kind: str
    time: str
    description: str
    fits: bool = True  # false once its equation, symbol or article is gone
    warnings: tuple[str, ...] = ()  # given when it is made

    @classmethod
    def of(cls, given: Assertion, fits: bool = True) -> "Correction":
        return cls(given.id, given.article, given.kind, given.time, given.describe(), fits)


def judge_edge(
    store: Store, article: str, premise: str | int, result: str | int, kind: Literal["accepted", "rejected"]
) -> Correction:
    def assertion(paper: Paper, time: str) -> Assertion:
        start, end = paper.equation(premise), paper.equation(result)
        if start == end:
            raise UsageError(f"equation {start.name} cannot be derived from itself; name two equations")
        claimed = {(claim.premise, claim.result) for claim in paper.claims}
        if kind == "rejected" and (end.anchor, start.anchor) in claimed and (start.anchor, end.anchor) not in claimed:
            raise NotFoundError(f"the edge runs from {end.name} to {start.name}; give the premise first")
        return replace(
            new_assertion(paper.article, kind, USER, time, (start, end)), edges=((start.anchor, end.anchor),)
        )

    return _assert(store, article, assertion)


def judge_link(
    store: Store,
    article: str,
    name: str,
    kind: Literal["linked", "unlinked"],
    equation: str | int | None,
    symbol: str | None,
    role: Role | None,
) -> Correction:
    concept = find_concept(store, name, any_qid=True)

    def assertion(paper: Paper, time: str) -> Assertion:
        where = paper.equation(equation) if equation is not None else None
        meaning = meaning_of(paper, symbol, where) if symbol is not None else None
        if where is None and meaning and meaning.equations:
            where = paper.by_anchor[meaning.equations[0]]
        if kind == "unlinked" and concept.qid not in _linked_to(paper, meaning, where):
            raise NotFoundError(f"there is no such link to {concept.label} ({concept.qid}); `mathkb show` lists them")
        return replace(
            new_assertion(paper.article, kind, USER, time, [where] if where else []),
            symbol=meaning.symbol if meaning else None,
            name=meaning.name if meaning else None,
            qid=concept.qid,
            label=concept.label,
            role=role or ("quantity" if concept.kind in ("quantity", "constant") else "law"),
        )

    return _assert(store, article, assertion)


def corrections(store: Store, article: str | None = None) -> list[Correction]:
    """Oldest first. Those of removed articles are among them."""

    def read(transaction: Transaction) -> list[Correction]:
        ids = transaction.column("asserted-articles")
        if article is not None:
            ids = [canonical_id(article) if canonical_id(article) in ids else find_paper(transaction, article).id]
        made = [given for found in transaction.assertions(ids).values() for given in found if given.source == USER]
        papers = transaction.papers(given.article for given in made)
        return [Correction.of(g, g.article in papers and g not in papers[g.article].unfit) for g in made]

    return sorted(store.read(read), key=lambda correction: correction.time)


def undo(store: Store, article: str | None = None, identity: str | None = None) -> Correction:
    """Take back one correction: the one with this id, else the latest."""
    made = [correction for correction in corrections(store, article) if identity in (None, correction.id)]
    if not made:
        which = f"correction {identity}" if identity else "correction to undo"
        raise NotFoundError(f"there is no {which}; `mathkb corrections` lists them")
    undone = made[-1]

    def write(transaction: Transaction) -> None:
        if paper := transaction.papers([undone.article]).get(undone.article):
            _revise(transaction, paper, paper.without_assertion(undone.id))
        else:
            transaction.delete("Assertion", [undone.id])

    store.write(write)
    return undone


def review_queue(store: Store, article: str | None, limit: int) -> list[Doubt]:
    """The least certain edges and links that no person has judged."""
    if article:
        return nsmallest(limit, doubts(store.paper(article)), key=_BY_SCORE)
    least = {row["id"]: row["score"] for row in store.rows("least-certain", limit=min(limit, _LONGEST_QUEUE))}
    queue: list[Doubt] = []
    for paper in store.papers(least):
        if len(queue) == limit and least[paper.id] >= queue[-1].score:
            break  # no later article holds anything less certain
        queue = nsmallest(limit, [*queue, *doubts(paper)], key=_BY_SCORE)
    return queue


def _assert(store: Store, article: str, make: Callable[[Paper, str], Assertion]) -> Correction:
    time = timestamp()  # taken once, so that a repeated transaction makes the same assertion

    def write(transaction: Transaction) -> Correction:
        paper = find_paper(transaction, article)
        assertion = make(paper, time)
        revised = paper.with_assertion(assertion)
        _revise(transaction, paper, revised)
        return replace(Correction.of(assertion), warnings=tuple(_surprises(assertion, paper, revised)))

    return store.write(write)


def _surprises(assertion: Assertion, before: Paper, after: Paper) -> Iterator[str]:
    """Where a word on an edge does less, or more, than it says."""
    were, are = ({(claim.premise, claim.result) for claim in paper.derivations} for paper in (before, after))
    for premise, result in assertion.edges:
        if assertion.kind == "rejected" and (premise, result) not in were:
            yield f"there was no edge {before.edge_name(premise, result)}; this only keeps one from being added"
        if assertion.kind == "accepted":
            if dropped := [before.edge_name(*edge) for edge in sorted(were - are)]:
                yield f"this leaves out the predicted {', '.join(dropped)}, which would close a cycle with it"
            if any(step.anchor == premise for step in lineage.walk(after, [result], to_premises=False)):
                yield f"{after.edge_name(premise, result)} closes a cycle; check that the premise came first"


def _revise(transaction: Transaction, before: Paper, after: Paper) -> None:
    entries.add_concepts(transaction, [after], only_absent=True)
    transaction.revise([before], [after])
    entries.prune(transaction, [before], [after])


def meaning_of(paper: Paper, symbol: str, where: Equation | None) -> Identifier:
    among = paper.symbols_of(where) if where else paper.identifiers
    found = [meaning for meaning in among if meaning.symbol in (symbol, canonical_symbol(symbol))]
    place = f"equation {where.name}" if where else paper.id
    if not found:
        hint = did_you_mean(symbol, (meaning.symbol for meaning in among))
        raise NotFoundError(f"{place} has no symbol {symbol}{hint}; `mathkb show` lists them")
    if len(found) > 1:
        names = ", ".join(meaning.name or "unnamed" for meaning in found)
        raise UsageError(
            f"{symbol} has several meanings in {place} ({names}); name an equation that uses the one meant"
        )
    return found[0]


def _linked_to(paper: Paper, meaning: Identifier | None, where: Equation | None) -> list[str]:
    if meaning:
        return [meaning.link.qid] if meaning.link else []
    if where:
        return [found.link.qid for found in paper.links_of(where)]
    return [mention.link.qid for mention in paper.mentions]
