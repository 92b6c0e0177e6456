"""An article as the graph holds it: its text, with its edges, symbols and links."""

from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from mathkb.errors import NotFoundError
from mathkb.model.analysis import FormulaLink, Identifier, Link, Mention, StatementLink, TermUse, links_among
from mathkb.model.article import Article, Equation
from mathkb.model.assertions import USER, Assertion
from mathkb.model.bibliography import fetch_command
from mathkb.model.results import Result, as_result, breadth_first, find
from mathkb.support.batches import grouped
from mathkb.support.notebook import ShownInNotebook


class Claim(Struct, frozen=True, omit_defaults=True):
    """That `result` rests on `premise`, as someone said it. Both are anchors."""

    premise: str
    result: str
    kind: str  # `predicted`, `gold`, `accepted`, `rejected`, or `added` for an edge that was made in Cypher
    source: str
    score: float
    evidence: str
    premise_article: str | None = None  # these two are given where the edge crosses papers
    result_article: str | None = None

    @property
    def reason(self) -> str:
        return f"{self.score:.2f}: {self.evidence}" if self.kind == "predicted" else self.evidence


class ResultSource(Struct, frozen=True):
    """The entry of its article's bibliography that a result is taken from."""

    article: str
    result: str  # an anchor
    locator: str | None
    score: float
    evidence: str
    key: str  # of the entry, as are the next four
    label: str
    text: str
    arxiv: str | None
    doi: str | None
    held: list[str]  # the id of the work, if the library has it
    fetch: str | None = None  # else the command that would add it

    @property
    def name(self) -> str:
        return f"[{self.label or self.key}]" + (f", {self.locator}" if self.locator else "")

    @classmethod
    def of_rows(cls, rows: list[list[Any]]) -> list["ResultSource"]:
        found = (cls(*row) for row in rows)
        found = (one if one.held else replace(one, fetch=fetch_command(one.arxiv)) for one in found)
        return sorted(found, key=lambda one: (-one.score, one.key, one.locator or "", one.result))


class Paper(Struct, ShownInNotebook, frozen=True, dict=True):
    article: Article
    key_equation: str | None
    derivations: list[Claim]  # DERIVED_FROM within the paper
    dependencies: list[Claim]  # DEPENDS_ON within the paper
    claims: list[Claim]  # all that was said of its derivations
    sources: list[str]  # every extractor, label set or person that spoke of them; the present extractor first
    identifiers: tuple[Identifier, ...]
    formula_links: tuple[FormulaLink, ...]
    statement_links: tuple[StatementLink, ...]
    mentions: tuple[Mention, ...]
    warnings: list[str]
    assertions: tuple[Assertion, ...]  # oldest first
    unfit: list[str]  # the ids of those that speak of a result or symbol that is gone
    inline_premises: dict[str, tuple[str, ...]] = {}  # by anchor, the formulas of the prose that it is obtained with
    terms: tuple[TermUse, ...] = ()
    crossings: list[tuple[Result, Claim]] = []  # the edges to and from other papers, each with its far end
    taken_from: list[ResultSource] = []

    def __repr__(self) -> str:
        return f"<Paper {self.id}: {self.article.title}>"

    @property
    def id(self) -> str:
        return self.article.id

    @property
    def corrections(self) -> list[Assertion]:
        return [given for given in self.assertions if given.source == USER]

    @property
    def gold_sets(self) -> dict[str, Assertion]:
        """By name, the latest last."""
        return {given.source: given for given in self.assertions if given.kind == "gold"}

    @cached_property
    def by_anchor(self) -> dict[str, Result]:
        items = self.article.results
        return {item.anchor: as_result(self.article, item) for item in items}

    @cached_property
    def by_key(self) -> dict[str, Result]:
        return {result.key: result for result in self.by_anchor.values()}

    @cached_property
    def concepts(self) -> dict[str, str]:
        """QID → label, of all that the article links to."""
        return {link.qid: link.label for link in self.links}

    @property
    def links(self) -> list[Link]:
        return links_among(self.formula_links, self.statement_links, self.identifiers, self.mentions)

    def in_reading_order(self) -> list[Result]:
        starts = [(equation.sentence, 1, equation.position, equation.anchor) for equation in self.article.equations]
        starts += ((one.sentences[0], 0, one.position, one.anchor) for one in self.article.statements)
        return [self.by_anchor[anchor] for *_, anchor in sorted(starts)]

    def result(self, name: str | int) -> Result:
        """The equation or statement with this printed number, heading, anchor, `\\label` or `@KEY`."""
        return as_result(self.article, find(self.article, name))

    def equation(self, name: str | int) -> Equation:
        """The equation with this printed number, anchor, `\\label` or `@KEY`."""
        if isinstance(found := find(self.article, name), Equation):
            return found
        raise NotFoundError(f"{name} is a {found.kind} of {self.id}, and this takes an equation; name one")

    def source_named(self, source: str) -> str:
        known = {name.casefold(): name for name in self.sources} | {name: name for name in self.sources}
        if name := known.get(source) or known.get(source.casefold()):
            return name
        raise NotFoundError(f"{self.id} has no edges from {source!r}; its sources are {', '.join(self.sources)}")

    def according_to(self, source: str | None) -> "Paper":
        """The same paper with one extractor's or label set's claims in place of the believed edges."""
        if source is None:
            return self
        name = self.source_named(source)
        return replace(
            self,
            derivations=[claim for claim in self.claims if claim.source == name and claim.kind != "rejected"],
            dependencies=[claim for claim in self.dependencies if claim.source == name],
            crossings=[],
        )

    def neighbours(self, anchor: str, *, to_premises: bool) -> list[tuple[Result, Claim]]:
        """The results one edge away: this paper's in reading order, then those of other papers."""
        found = self._neighbours.get((anchor, to_premises), [])
        return sorted(found, key=lambda neighbour: (neighbour[0].article != self.id, neighbour[0].order))

    def reach(self, anchor: str, *, to_premises: bool) -> list[str]:
        """The anchors that this paper's own edges lead to from one, nearest first."""

        def onward(start: str) -> list[tuple[str, Claim]]:
            found = self.neighbours(start, to_premises=to_premises)
            return [(other.anchor, claim) for other, claim in found if other.article == self.id]

        return list(breadth_first([anchor], onward))[1:]

    def edge_name(self, premise: str, result: str) -> str:
        return f"{self.by_anchor[premise].name} → {self.by_anchor[result].name}"

    def symbols_of(self, equation: Equation | Result) -> list[Identifier]:
        return self._symbols.get(equation.anchor, [])

    def sources_of(self, result: Equation | Result) -> list[ResultSource]:
        return [source for source in self.taken_from if source.result == result.anchor]

    def links_of(self, result: Equation | Result) -> list[FormulaLink | StatementLink]:
        return self._links.get(result.anchor, [])

    def terms_of_meaning(self, meaning: Identifier) -> list[TermUse]:
        return [use for use in self.terms if use.identifier is not None and self.identifiers[use.identifier] is meaning]

    def terms_of(self, result: Equation | Result) -> list[TermUse]:
        return [use for use in self.terms if use.anchor == result.anchor]

    def meaning_name(self, meaning: Identifier) -> str:
        """`SYMBOL@N`, for a symbol's Nth meaning."""
        return (
            f"{meaning.symbol}@{[one for one in self.identifiers if one.symbol == meaning.symbol].index(meaning) + 1}"
        )

    def meaning_at(self, symbol: str, sentence: int) -> Identifier | None:
        """Of a symbol's meanings, the one that is defined or used nearest to a sentence, rather before than after."""
        sentences = {equation.anchor: equation.sentence for equation in self.article.equations}

        def distance(meaning: Identifier) -> int:
            places = [meaning.sentence, *map(sentences.get, meaning.equations)]
            gaps = (sentence - place for place in places if place is not None)
            return min((gap if gap >= 0 else -4 * gap for gap in gaps), default=4 * len(self.article.sentences))

        return min((meaning for meaning in self.identifiers if meaning.symbol == symbol), key=distance, default=None)

    @cached_property
    def _neighbours(self) -> dict[tuple[str, bool], list[tuple[Result, Claim]]]:
        edges = [(self.by_anchor[c.premise], self.by_anchor[c.result], c) for c in self.derivations + self.dependencies]
        ends = [((result.anchor, True), (premise, claim)) for premise, result, claim in edges]
        ends += (((premise.anchor, False), (result, claim)) for premise, result, claim in edges)
        for other, claim in self.crossings:
            is_premise = claim.premise_article != self.id
            ends.append(((claim.result if is_premise else claim.premise, is_premise), (other, claim)))
        return grouped(ends)

    @cached_property
    def _symbols(self) -> dict[str, list[Identifier]]:
        return grouped((anchor, meaning) for meaning in self.identifiers for anchor in meaning.equations)

    @cached_property
    def _links(self) -> dict[str, list[FormulaLink | StatementLink]]:
        links: list[tuple[str, FormulaLink | StatementLink]] = [(one.equation, one) for one in self.formula_links]
        return grouped([*links, *((one.statement, one) for one in self.statement_links)])
