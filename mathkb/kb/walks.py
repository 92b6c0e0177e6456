"""Follows the edges between results. The server walks, by the same Cypher as the named queries."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mathkb.cypher import internal
from mathkb.errors import UsageError
from mathkb.kb.papers import Papers, ResultName, as_claim
from mathkb.kb.records import Step
from mathkb.model.paper import Claim
from mathkb.model.results import Result, breadth_first
from mathkb.support.batches import grouped
from mathkb.support.notebook import ShownInNotebook

Edges = list[tuple[Result, Result, Claim]]  # each from a premise to a result

_BELIEVED = "DERIVED_FROM|DEPENDS_ON"


class Steps(list[Step], ShownInNotebook):
    """The steps of a walk, with the result that it started from and all the edges among them."""

    def __init__(
        self, steps: Iterable[Step], start: Result, edges: Edges, inline: Mapping[Result, list[str]] = {}
    ) -> None:
        super().__init__(steps)
        self.start = start
        self.edges = edges
        self.inline_premises = inline  # the formulas of the prose that each is obtained with

    def page(self, limit: int | None, offset: int) -> "Steps":
        """Some of the steps, with the edges among them and all nearer ones."""
        end = None if limit is None else offset + limit
        near = {(result.article, result.anchor) for result in (self.start, *self[:end])}
        edges = [edge for edge in self.edges if all((one.article, one.anchor) in near for one in edge[:2])]
        return Steps(self[offset:end], self.start, edges, self.inline_premises)

    def neighbours(self, *, to_premises: bool) -> dict[Result, list[tuple[Result, Claim]]]:
        return _neighbours(self.edges, to_premises=to_premises)


class Walks(Papers):
    def ancestors(
        self,
        article: str,
        equation: ResultName,
        *,
        depth: int | None = None,
        source: str | None = None,
        local: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> Steps:
        """What an equation or statement rests on, nearest first.

        `source` follows one extractor or label set. With `local`, the walk stays in the paper.
        """
        return self._walk(article, equation, True, depth, source, local).page(limit, offset)

    def descendants(
        self,
        article: str,
        equation: ResultName,
        *,
        depth: int | None = None,
        source: str | None = None,
        local: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> Steps:
        """What rests on an equation or statement, nearest first."""
        return self._walk(article, equation, False, depth, source, local).page(limit, offset)

    def path(self, article: str, start: ResultName, end: ResultName, *, source: str | None = None) -> Steps:
        """The shortest chain of steps between two results, whichever is the premise; empty if there is none.

        One in another paper is named `ARTICLE#NAME`.
        """
        first, last = self.result(article, start), self.result(article, end)
        for premise, result in ((first, last), (last, first)):
            if source is None and premise != result:
                cypher = internal("route").replace("$article", "$other", 1) + "\n" + internal("steps")
                ends = {"other": premise.article, "from": f"@{premise.key}", "to": f"@{result.key}"}
                rows = self.store.run(cypher, ends | {"article": result.article})
                steps = _steps(first, _edges(rows), to_premises=first is result)
            else:
                steps = self._walk(first.article, f"@{first.key}", first is result, None, source, False)
            reached = {(step.article, step.anchor): step for step in (Step.of(first, 0), *steps)}
            if (step := reached.get((last.article, last.anchor))) is not None:
                route = [step]
                while (via := reached.get((route[-1].via_article or "", route[-1].via or ""))) is not None:
                    route.append(via)
                return Steps(route[::-1], first, steps.edges)
        return Steps([], first, [])

    def result(self, article: str, name: ResultName) -> Result:
        """An equation or statement of an article, or of another one if it is named `ARTICLE#NAME`."""
        other, _, rest = str(name).partition("#")
        return self.paper(other).result(rest) if other and rest else self.paper(article).result(name)

    def _walk(
        self, article: str, name: ResultName, to_premises: bool, depth: int | None, source: str | None, local: bool
    ) -> Steps:
        if depth is not None and depth < 0:
            raise UsageError(f"a depth of {depth} means nothing; give 1 or more")
        cypher = internal("premises" if to_premises else "consequences") + "\n" + internal("steps")
        cypher = cypher.replace("*0..]", f"*0..{min(int(depth), 10**6)}]") if depth is not None else cypher
        if source is not None:
            source = self.paper(article).source_named(source)
            cypher = cypher.replace(_BELIEVED, "DERIVATION_CLAIM|DEPENDS_ON")
        rows = self.store.run(cypher, {"article": article, "equation": str(name)}) if isinstance(article, str) else []
        if len(starts := [Result(*row["result"]) for row in rows if row["depth"] == 0]) != 1:
            starts = [start := self.result(article, name)]  # it was spelt another way
            rows = self.store.run(cypher, {"article": start.article, "equation": f"@{start.key}"})
        edges = [
            (premise, result, claim)
            for premise, result, claim in _edges(rows, once=source is None)
            if (source is None or (claim.source == source and claim.kind != "rejected"))
            and (not local or premise.article == result.article)
        ]
        steps = _steps(starts[0], edges, to_premises=to_premises, depth=depth)
        steps.inline_premises = {Result(*row["result"]): row["inline"] for row in rows if row["inline"]}
        return steps


def _neighbours(edges: Edges, *, to_premises: bool) -> dict[Result, list[tuple[Result, Claim]]]:
    """For each result, those one edge onward: its own paper's first, and in reading order."""
    ends = ((result, premise, claim) if to_premises else (premise, result, claim) for premise, result, claim in edges)
    ordered = sorted(ends, key=lambda edge: (edge[1].article != edge[0].article, edge[1].order))
    return grouped((near, (far, claim)) for near, far, claim in ordered)


def _edges(rows: list[dict[str, Any]], *, once: bool = True) -> Edges:
    """The edges among the results that a walk reached. With `once`, a user's own edge stands for ours beside it."""
    results = {(row["result"][0], row["result"][1]): Result(*row["result"]) for row in rows}

    def every() -> Iterator[tuple[Result, Result, Claim]]:
        for row in rows:
            result = results[row["result"][0], row["result"][1]]
            for article, anchor, properties in sorted(row["edges"], key=lambda edge: "_mathkb" not in edge[2]):
                if premise := results.get((article, anchor)):
                    yield premise, result, as_claim(anchor, result.anchor, properties)

    return list({edge[:2]: edge for edge in every()}.values() if once else every())


def _steps(start: Result, edges: Edges, *, to_premises: bool, depth: int | None = None) -> Steps:
    onward = _neighbours(edges, to_premises=to_premises)
    reached = breadth_first([start], lambda result: onward.get(result, ()), depth)
    steps = (
        Step.of(result, level, via.anchor, via.article, claim.kind, claim.source, claim.score, claim.evidence)
        for result, (level, via, claim) in reached.items()
        if via and claim
    )
    ordered = sorted(steps, key=lambda step: (step.depth, step.article != start.article, step.order))
    followed = {result for result, (level, _, _) in reached.items() if level != depth}
    return Steps(ordered, start, [edge for edge in edges if (edge[1] if to_premises else edge[0]) in followed])
