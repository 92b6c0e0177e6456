"""One way of looking at a paper. All of it is in the address."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from mathkb.classify import Explanation
from mathkb.display.graph import Arrow, Graph
from mathkb.errors import NotFoundError, UsageError
from mathkb.kb import KnowledgeBase
from mathkb.model import Equation
from mathkb.model.assertions import Assertion
from mathkb.model.paper import Claim, Paper
from mathkb.model.results import Result
from mathkb.web.pages.text import Text, sentences_behind
from mathkb.web.urls import article_url, url

_REASONS = 8


class Neighbour(Struct, frozen=True):
    """A result one edge away from the chosen one."""

    equation: Result
    is_premise: bool
    claim: Claim
    kind: str  # the claim's, or the comparison's verdict
    prediction: Claim | None  # what the extractor said of the pair, which has the sentence that shows it
    correction: str | None  # the id of a person's last word on the pair


class View:
    def __init__(self, kb: KnowledgeBase, paper: Paper, eq: str, only: str, source: str, against: str) -> None:
        self._kb = kb
        self.paper = paper.according_to(source or None)
        self.key = paper.key_equation
        self.source, self.against = source, against
        self.gold_sets = list(paper.gold_sets)
        self.verdicts: dict[tuple[str, str], str] = {}
        if against:
            compared = kb.compare(paper, gold=against, source=source)
            self.verdicts = {(edge.claim.premise, edge.claim.result): edge.verdict for edge in compared}
            self.paper = replace(paper, derivations=[edge.claim for edge in compared], dependencies=[], crossings=[])
        self.notice: str | None = None
        self.root = self._find(only)
        self.chosen = self._find(eq) or self.root

    def address(self, **changes: Any) -> str:
        return article_url(self.paper.id, **self._state | changes)

    def choosing(self, anchor: str) -> str:
        return url("", **self._state | {"eq": anchor})

    @cached_property
    def ancestors(self) -> list[str]:
        return self._reached(self.chosen, to_premises=True)

    @cached_property
    def descendants(self) -> list[str]:
        return self._reached(self.chosen, to_premises=False)

    @cached_property
    def equations(self) -> list[Equation]:
        """The equations that this view shows."""
        everything = self.paper.article.equations
        if self.root is None:
            return list(everything)
        needed = {self.root.anchor, *self._reached(self.root, to_premises=True)}
        return [equation for equation in everything if equation.anchor in needed]

    def text(self) -> Markup:
        sentences = sentences_behind(self.paper, self.equations) if self.root else None
        return Text(self.paper, self.key, self.choosing, {e.anchor for e in self.equations}).html(sentences)

    def graph(self) -> Graph:
        arrows = (
            Arrow(claim.premise, claim.result, self._kind(claim), f"{claim.score:.2f}" if claim.score < 1 else "")
            for claim in self.paper.derivations
        )
        return Graph(self.equations, arrows, key=self.key, link=self.choosing)

    @cached_property
    def subject(self) -> Explanation | None:
        return self._kb.explain_archive(self.paper, top=_REASONS)

    def tally(self, verdict: str) -> int:
        return sum(found == verdict for found in self.verdicts.values())

    def neighbours(self, *, to_premises: bool) -> Iterator[Neighbour]:
        """Rejected edges come last, so that a rejection can be seen and undone."""
        anchor = self.chosen.anchor if self.chosen else ""
        found = self.paper.neighbours(anchor, to_premises=to_premises)
        if not self.source and not self.against:
            for (premise, result), given in self._corrections.items():
                if given.kind == "rejected" and (result if to_premises else premise) == anchor:
                    claim = Claim(premise, result, given.kind, given.source, 1.0, "")
                    found.append((self.paper.by_anchor[premise if to_premises else result], claim))
        for other, claim in found:
            pair = (claim.premise, claim.result) if other.article == self.paper.id else ("", "")
            prediction = claim if claim.kind == "predicted" else self._predictions.get(pair)
            made = self._corrections.get(pair)
            yield Neighbour(other, to_premises, claim, self._kind(claim), prediction, made.id if made else None)

    @cached_property
    def _state(self) -> dict[str, Any]:
        eq, only = (equation and equation.anchor for equation in (self.chosen, self.root))
        return {"eq": eq, "only": only, "source": self.source, "compare": self.against}

    @cached_property
    def _predictions(self) -> dict[tuple[str, str], Claim]:
        return {(claim.premise, claim.result): claim for claim in self.paper.claims if claim.kind == "predicted"}

    @cached_property
    def _corrections(self) -> dict[tuple[str, str], Assertion]:
        return {
            (now[premise], now[result]): given
            for given in self.paper.corrections
            for now in [given.places(self.paper.by_key)]
            for premise, result in given.edges
            if premise in now and result in now
        }

    def _kind(self, claim: Claim) -> str:
        return self.verdicts.get((claim.premise, claim.result), claim.kind)

    def _reached(self, start: Result | None, *, to_premises: bool) -> list[str]:
        return self.paper.reach(start.anchor, to_premises=to_premises) if start else []

    def _find(self, name: str) -> Result | None:
        """An address may outlive its equation, and then still leads to the paper."""
        try:
            return (self.paper.by_anchor.get(name) or self.paper.result(name)) if name else None
        except (NotFoundError, UsageError) as error:
            self.notice = str(error)
            return None
