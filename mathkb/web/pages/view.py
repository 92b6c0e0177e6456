"""One way of looking at a paper. All of it is in the address."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from mathkb.classify import Explanation
from mathkb.display.graph import Arrow, DrawnGraph, box_id, result_boxes
from mathkb.errors import NotFoundError, UsageError
from mathkb.kb import KnowledgeBase
from mathkb.kb.sections import symbols_in
from mathkb.kb.shared_formulas import Twin
from mathkb.model import Equation, Identifier, Statement
from mathkb.model.assertions import Assertion
from mathkb.model.paper import Claim, Paper, ResultSource
from mathkb.model.results import EQUATION, Result
from mathkb.web.pages.cut import results_behind, sentences_behind
from mathkb.web.pages.graph_parts import bridged, nearby
from mathkb.web.pages.text import Text
from mathkb.web.urls import article_url, url

T = TypeVar("T")
Pair = tuple[str, str]

_REASONS = 8
_TWINS = 6
_SMALL_GRAPH = 30


class Address(Struct, frozen=True):
    """The parameters of a paper's page. With no `eq` at all, the root of the cut is chosen."""

    eq: str | None = None
    only: str = ""
    source: str = ""
    compare: str = ""
    graph: str = ""


class Neighbour(Struct, frozen=True):
    """A result one edge away from the chosen one."""

    result: Result
    is_premise: bool
    claim: Claim
    comparison: str | None  # its verdict
    prediction: Claim | None  # what the extractor said of the pair, which has the sentence that shows it
    correction: Assertion | None  # a person's last word on the pair


class View:
    """An address may outlive what it names. It then still leads to the paper, with a notice."""

    def __init__(self, kb: KnowledgeBase, paper: Paper, address: Address) -> None:
        self._kb = kb
        self.notices: list[str] = []
        self.key, self.gold_sets = paper.key_equation, list(paper.gold_sets)
        self.source = self._attempt(paper.source_named, address.source)
        self.paper = paper.according_to(self.source)
        compared = self._attempt(lambda gold: kb.compare(paper, gold=gold, source=self.source), address.compare)
        self.against = None if compared is None else address.compare
        self.verdicts = {(edge.claim.premise, edge.claim.result): edge.verdict for edge in compared or ()}
        if compared is not None:
            self.paper = replace(paper, derivations=[edge.claim for edge in compared], dependencies=[], crossings=[])
        offered = {"statements": self.paper.dependencies, "nearby": len(paper.by_anchor) > _SMALL_GRAPH}
        self.parts = [part for part, is_useful in offered.items() if is_useful or part == address.graph]
        self.part = address.graph if address.graph in offered else ""
        self.root = self._attempt(self._result, address.only)
        self.chosen = self.root if address.eq is None else self._attempt(self._result, address.eq)

    def address(self, **changes: Any) -> str:
        return article_url(self.paper.id, **self._state | changes)

    def choosing(self, anchor: str) -> str:
        return url("", **self._state | {"eq": anchor})

    @cached_property
    def ancestors(self) -> list[str]:
        return self._reached(to_premises=True)

    @cached_property
    def descendants(self) -> list[str]:
        return self._reached(to_premises=False)

    @cached_property
    def item(self) -> Equation | Statement | None:
        """The chosen result, as the text has it."""
        anchor = self.chosen.anchor if self.chosen else None
        return next((item for item in self.paper.article.results if item.anchor == anchor), None)

    @cached_property
    def symbols(self) -> list[Identifier]:
        """Those of the chosen result, the best understood first."""
        item = self.item
        found = symbols_in(self.paper, item) if isinstance(item, Statement) else item and self.paper.symbols_of(item)
        return sorted(found or (), key=lambda one: (not one.name, -one.link.score if one.link else 0, not one.type))

    @cached_property
    def twins(self) -> list[Twin]:
        is_equation = isinstance(self.item, Equation)
        return self._kb.twins(self.paper, self.item.anchor, limit=_TWINS) if self.item and is_equation else []

    @cached_property
    def shown(self) -> dict[str, Result]:
        """The results that this view shows, in reading order."""
        needed = results_behind(self.paper, self.root.anchor) if self.root else self.paper.by_anchor
        return {result.anchor: result for result in self.paper.in_reading_order() if result.anchor in needed}

    def text(self) -> Markup:
        sentences = sentences_behind(self.paper, self.shown) if self.root else None
        return Text(self.paper, self.key, self.choosing, self.shown).html(sentences)

    def graph(self) -> DrawnGraph:
        """With the results of other papers that these rest on, and unless it is cut, those that rest on these."""
        paper, results = self.paper, list(self.shown.values())
        claims = [
            *paper.derivations,
            *paper.dependencies,
            *(claim for claim in self._judged if claim.kind == "accepted"),
        ]
        arrows = [_arrow(claim.premise, claim.result, claim, self._kind(claim)) for claim in claims]
        for other, claim in paper.crossings:
            is_premise = claim.premise_article != paper.id
            if claim.result in self.shown if is_premise else self.root is None:
                results.append(other)
                far = box_id(other, paper.id)
                ends = (far, claim.result) if is_premise else (claim.premise, far)
                arrows.append(_arrow(*ends, claim, claim.kind))
        if self.part == "nearby" and (centre := self.chosen.anchor if self.chosen else self.key) in self.shown:
            near = nearby(arrows, centre or "")
            results = [one for one in results if box_id(one, paper.id) in near]
        elif self.part == "statements":
            results = [one for one in results if one.type != EQUATION or one.article != paper.id]
            arrows = list(bridged(arrows, {box_id(one, paper.id) for one in results}))
        return DrawnGraph(result_boxes(results, paper.id, key=self.key, link=self._link), arrows)

    @cached_property
    def subject(self) -> Explanation | None:
        return self._kb.explain_archive(self.paper, top=_REASONS)

    @cached_property
    def tally(self) -> Counter[str]:
        """The comparison's verdicts on the edges that are shown."""
        return Counter(verdict for pair, verdict in self.verdicts.items() if self.shown.keys() >= set(pair))

    def gold_left_out(self) -> tuple[int, int]:
        """How many gold edges lie outside the cut, and how many have an end that this version of the paper lacks."""
        placed = sum(verdict in ("agreed", "missed") for verdict in self.verdicts.values())
        given = len(set(self.paper.gold_sets[self.against or ""].edges))
        return placed - self.tally["agreed"] - self.tally["missed"], given - placed

    def neighbours(self, *, to_premises: bool) -> Iterator[Neighbour]:
        """The surest first. Judged edges that this view lacks come last, so that they can be seen and undone."""
        paper, anchor = self.paper, self.chosen.anchor if self.chosen else ""
        found = sorted(paper.neighbours(anchor, to_premises=to_premises), key=lambda pair: -pair[1].score)
        for claim in self._judged:
            if (claim.result if to_premises else claim.premise) == anchor:
                found.append((paper.by_anchor[claim.premise if to_premises else claim.result], claim))
        for other, claim in found:
            pair = (claim.premise, claim.result) if other.article == paper.id else ("", "")
            prediction = claim if claim.kind == "predicted" else self._predictions.get(pair)
            correction = self._corrections.get(pair) or (self._across.get(other.key) if pair == ("", "") else None)
            yield Neighbour(other, to_premises, claim, self.verdicts.get(pair), prediction, correction)

    def correction_of(self, source: ResultSource) -> Assertion | None:
        return self._across.get(f"[{source.label or source.key}]")

    @cached_property
    def _across(self) -> dict[str | None, Assertion]:
        """The verdicts on what the chosen result takes from elsewhere, by that result's key or that entry's name."""
        return {
            far.result.key if far.result else far.name: given
            for given in self.paper.corrections
            if (far := given.elsewhere) and self.chosen and [pin.key for pin in given.pins] == [self.chosen.key]
        }

    @cached_property
    def _state(self) -> dict[str, Any]:
        eq, only = (result and result.anchor for result in (self.chosen, self.root))
        return {"eq": eq, "only": only, "source": self.source, "compare": self.against, "graph": self.part}

    @cached_property
    def _predictions(self) -> dict[Pair, Claim]:
        return {(claim.premise, claim.result): claim for claim in self.paper.claims if claim.kind == "predicted"}

    @cached_property
    def _corrections(self) -> dict[Pair, Assertion]:
        return {
            (now[premise], now[result]): given
            for given in self.paper.corrections
            for now in [given.places(self.paper.by_key)]
            for premise, result in given.edges
            if premise in now and result in now
        }

    @cached_property
    def _judged(self) -> list[Claim]:
        """The verdicts on pairs that have no edge in this view."""
        drawn = {(claim.premise, claim.result) for claim in (*self.paper.derivations, *self.paper.dependencies)}
        corrections = self._corrections.items()
        return [Claim(*pair, given.kind, given.source, 1.0, "") for pair, given in corrections if pair not in drawn]

    def _kind(self, claim: Claim) -> str:
        pair = (claim.premise, claim.result)
        return self.verdicts.get(pair) or (self._corrections.get(pair) or claim).kind

    def _link(self, result: Result) -> str:
        is_own = result.article == self.paper.id
        return self.choosing(result.anchor) if is_own else article_url(result.article, eq=result.anchor)

    def _reached(self, *, to_premises: bool) -> list[str]:
        """As the graph names them, with the first step into each other paper."""
        if self.chosen is None:
            return []
        own = self.paper.reach(self.chosen.anchor, to_premises=to_premises)
        steps = (self.paper.neighbours(anchor, to_premises=to_premises) for anchor in (self.chosen.anchor, *own))
        far = (other for step in steps if self.paper.crossings for other, _ in step if other.article != self.paper.id)
        return [*own, *dict.fromkeys(box_id(other, self.paper.id) for other in far)]

    def _result(self, name: str) -> Result:
        return self.paper.by_anchor.get(name) or self.paper.result(name)

    def _attempt(self, find: Callable[[str], T], name: str) -> T | None:
        try:
            return find(name) if name else None
        except (NotFoundError, UsageError) as error:
            self.notices.append(str(error))
            return None


def _arrow(premise: str, result: str, claim: Claim, kind: str) -> Arrow:
    return Arrow(premise, result, kind, f"{claim.score:.2f}" if claim.score < 1 else "")
