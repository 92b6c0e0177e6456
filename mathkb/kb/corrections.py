"""A person's verdict on an edge or a link, and taking it back."""

from collections.abc import Callable, Iterator
from typing import Literal

from msgspec.structs import replace

from mathkb.errors import NotFoundError, UsageError
from mathkb.kb.concepts import Concepts
from mathkb.kb.papers import ResultName, find_id, find_paper, read_papers
from mathkb.kb.records import Correction
from mathkb.kb.review import meaning_of
from mathkb.kb.stored import decode_assertions, load_articles
from mathkb.model import Identifier, Role
from mathkb.model.assertions import USER, Assertion, Pin, timestamp
from mathkb.model.paper import Paper
from mathkb.model.results import Result
from mathkb.store.transaction import Transaction
from mathkb.support.batches import grouped
from mathkb.support.digest import digest


class Corrections(Concepts):
    def accept(self, article: str, premise: ResultName, result: ResultName) -> Correction:
        """Confirm an edge, or add one.

        A result of another paper is `ARTICLE#NAME`. An entry of the bibliography is `ref:12`: as the premise, it is
        what the result is taken from; as the result, its premise is the article that it refers to.
        """
        return self._judge_edge(article, premise, result, "accepted")

    def reject(self, article: str, premise: ResultName, result: ResultName) -> Correction:
        """Say that a result does not rest on a premise."""
        return self._judge_edge(article, premise, result, "rejected")

    def link(
        self,
        article: str,
        concept: str,
        *,
        equation: ResultName | None = None,
        symbol: str | None = None,
        role: Role | None = None,
        replaces: str | None = None,
    ) -> Correction:
        """Choose the concept of a symbol; else add one to an equation or statement; else to the article's prose.

        The link to the concept that it `replaces` goes in the same correction.
        """
        return self._judge_link(article, concept, "linked", equation, symbol, role, replaces)

    def unlink(
        self, article: str, concept: str, *, equation: ResultName | None = None, symbol: str | None = None
    ) -> Correction:
        """Remove a concept from a symbol, a result or the article's prose."""
        return self._judge_link(article, concept, "unlinked", equation, symbol, None)

    def corrections(self, article: str | None = None) -> list[Correction]:
        """All corrections, or one article's, oldest first. Those of removed articles are among them."""
        made = self._made(article)
        found: list[Correction] = []
        by_article = grouped((given.article, given) for given in made)
        for paper in self.papers(list(by_article)):
            found += (_correction(given, paper) for given in by_article.pop(paper.id))
        found += (_correction(given, None) for removed in by_article.values() for given in removed)
        return sorted(found, key=lambda correction: correction.time)

    def undo(self, article: str | None = None, *, correction: str | None = None) -> Correction:
        """Take back the correction with this id, else the latest one."""
        from mathkb.kb.writing import saving

        made = [given for given in self._made(article) if correction in (None, given.id)]
        if not made:
            which = f"correction {correction}" if correction else "correction to undo"
            raise NotFoundError(f"there is no {which}; `mathkb corrections` lists them")
        undone = made[-1]

        def write(transaction: Transaction) -> Correction:
            paper = read_papers(transaction, [undone.article]).get(undone.article)
            for stored in load_articles(transaction, [undone.article]).values():
                rest = tuple(given for given in stored.assertions if given.id != undone.id)
                saving.save_one(transaction, replace(stored, assertions=rest))
            return _correction(undone, paper)

        return self.store.write(write)

    def _made(self, article: str | None) -> list[Assertion]:
        ids = (
            [find_id(self.store, article) or self.paper(article).id] if article else self.store.column("corrected-ids")
        )
        rows = self.store.rows("assertions", ids=ids, kind=None)
        return [given for given in decode_assertions(row["data"] for row in rows) if given.source == USER]

    def _judge_edge(
        self, article: str, premise: ResultName, result: ResultName, kind: Literal["accepted", "rejected"]
    ) -> Correction:
        from mathkb.kb.cited_names import elsewhere_in, owner_of

        article, premise, result = owner_of(self, article, premise, result)
        far = elsewhere_in(self, article, premise, result)

        def assertion(paper: Paper, blank: Assertion) -> Assertion:
            if far:
                pins = () if far.entry and far.article else (Pin.of(paper.result(result)),)
                return replace(blank, kind=kind, pins=pins, elsewhere=far)
            start, end = paper.result(premise), paper.result(result)
            if start == end:
                raise UsageError(f"{start.name} cannot be derived from itself; name two results")
            claimed = {(c.premise, c.result): c for c in (*paper.claims, *paper.derivations, *paper.dependencies)}
            edge = claimed.get(pair := (start.anchor, end.anchor))
            if kind == "rejected" and not edge and pair[::-1] in claimed:
                raise NotFoundError(f"the edge runs from {end.name} to {start.name}; give the premise first")
            if kind == "rejected" and edge and edge.kind == "added":
                raise UsageError(f"you added {start.name} → {end.name} in Cypher, so mathkb leaves it; delete it there")
            return replace(blank, kind=kind, pins=(Pin.of(start), Pin.of(end)), edges=(pair,))

        return self._assert(article, assertion)

    def _judge_link(
        self,
        article: str,
        name: str,
        kind: Literal["linked", "unlinked"],
        equation: ResultName | None,
        symbol: str | None,
        role: Role | None,
        replaces: str | None = None,
    ) -> Correction:
        concept = self.find_concept(name, any_qid=True)
        replaced = self.find_concept(replaces, any_qid=True).qid if replaces else None

        def assertion(paper: Paper, blank: Assertion) -> Assertion:
            where = paper.result(equation) if equation is not None else None
            meaning = meaning_of(paper, symbol, where) if symbol is not None else None
            if where is None and meaning and meaning.equations:
                where = paper.by_anchor[meaning.equations[0]]
            if kind == "unlinked" and concept.qid not in _linked_to(paper, meaning, where):
                raise NotFoundError(f"there is no link to {concept.label} ({concept.qid}); `mathkb show` lists them")
            return replace(
                blank,
                kind=kind,
                pins=(Pin.of(where),) if where else (),
                symbol=meaning.symbol if meaning else None,
                name=meaning.name if meaning else None,
                qid=concept.qid,
                label=concept.label,
                replaces=replaced,
                role=role or ("quantity" if concept.kind in ("quantity", "constant") else "law"),
            )

        return self._assert(article, assertion)

    def _assert(self, article: str, make: Callable[[Paper, Assertion], Assertion]) -> Correction:
        from mathkb.kb.writing import saving

        time = timestamp()  # taken once, so that a repeated transaction makes the same assertion

        def write(transaction: Transaction) -> Correction:
            before = find_paper(transaction, article)
            given = make(before, Assertion(digest(before.id, time, length=16), before.id, "accepted", USER, time))
            stored = load_articles(transaction, [before.id])[before.id]
            # Saying the same again is one correction, so that one undo takes it back.
            others = tuple(
                old for old in stored.assertions if (_gist(old), old.replaces) != (_gist(given), given.replaces)
            )
            after = saving.save_one(transaction, replace(stored, assertions=others).with_assertions([given])) or before
            after = find_paper(transaction, before.id) if given.elsewhere else after
            return replace(_correction(given, after), warnings=tuple(_surprises(given, before, after)))

        return self.store.write(write)


def _correction(given: Assertion, paper: Paper | None) -> Correction:
    by_key = paper.by_key if paper else {}
    results = tuple(by_key[pin.key] for pin in given.pins if pin.key and pin.key in by_key)
    fits = paper is not None and given.id not in paper.unfit
    return Correction(given.id, given.article, given.kind, given.time, given.describe(by_key), fits, results=results)


def _gist(given: Assertion) -> tuple[object, ...]:
    pins = [pin.key for pin in given.pins]
    return given.kind, pins, given.symbol, given.name, given.qid, given.role, given.elsewhere


def _surprises(assertion: Assertion, before: Paper, after: Paper) -> Iterator[str]:
    """Where a verdict on an edge does less, or more, than it says."""
    were, are = (
        {(claim.premise, claim.result) for claim in (*paper.derivations, *paper.dependencies) if claim.kind != "added"}
        for paper in (before, after)
    )
    if (
        assertion.kind == "rejected"
        and (far := assertion.elsewhere)
        and assertion.pins
        and _outside(before) == _outside(after)
    ):
        yield f"there was no edge {far.name} → {assertion.pins[0].name}; this only keeps one from being added"
    for premise, result in assertion.edges:
        if assertion.kind == "rejected" and (premise, result) not in were:
            yield f"there was no edge {before.edge_name(premise, result)}; this only keeps one from being added"
        if assertion.kind == "accepted":
            if dropped := [before.edge_name(*edge) for edge in sorted(were - are)]:
                yield f"this leaves out the predicted {', '.join(dropped)}, which would close a cycle with it"
            if premise in after.reach(result, to_premises=False):
                yield f"{after.edge_name(premise, result)} closes a cycle; check that the premise came first"


def _outside(paper: Paper) -> tuple[int, int]:
    return len(paper.crossings), len(paper.taken_from)


def _linked_to(paper: Paper, meaning: Identifier | None, where: Result | None) -> list[str]:
    if meaning:
        return [meaning.link.qid] if meaning.link else []
    return [found.link.qid for found in (paper.links_of(where) if where else paper.mentions)]
