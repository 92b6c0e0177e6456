"""The answers of the knowledge base. Python returns these records, and the other interfaces print them as JSON."""

from collections.abc import Callable
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import asdict, replace

from mathkb.model import Category, Concept, Equation, Identifier, Link, Role, Statement, TermUse
from mathkb.model.paper import Claim, Paper, ResultSource
from mathkb.model.results import EQUATION, Result

Status = Literal["added", "replaced", "unchanged", "kept", "failed"]

TERM = "term:"  # with its id, this stands for a term in place of a QID


class Outcome(Struct, frozen=True):
    """What became of one paper. `kept` means that the stored article is the better one."""

    source: str
    status: Status
    article: str | None = None
    message: str = ""
    warnings: tuple[str, ...] = ()
    equations: int = 0
    edges: int = 0
    links: int = 0
    statements: int = 0

    def with_paper(self, paper: Paper | None) -> Self:
        if paper is None or self.status not in ("added", "replaced"):
            return self
        return replace(
            self,
            warnings=tuple(paper.warnings),
            equations=len(paper.article.equations),
            statements=len(paper.article.statements),
            edges=len(paper.derivations) + len(paper.dependencies),
            links=len(paper.links),
        )


Progress = Callable[[Outcome], None]


class IngestReport(Struct):
    added: list[str] = []  # article ids, as are the next three
    replaced: list[str] = []
    unchanged: list[str] = []
    kept: list[str] = []
    failed: list[Outcome] = []
    equations: int = 0  # of the added and replaced articles, as are the next three
    statements: int = 0
    edges: int = 0
    links: int = 0
    records: int = 0  # catalogue records that were read
    records_matched: int = 0  # those of them whose article is in the store
    described: list[str] = []  # the stored articles that a record changed

    @property
    def articles(self) -> list[str]:
        """The ids of all the papers that were given and are now in the store."""
        return list(dict.fromkeys([*self.added, *self.replaced, *self.unchanged, *self.kept]))

    def count(self, outcome: Outcome) -> None:
        getattr(self, outcome.status).append(outcome if outcome.status == "failed" else outcome.article)
        self.equations += outcome.equations
        self.statements += outcome.statements
        self.edges += outcome.edges
        self.links += outcome.links


class ImportReport(Struct):
    name: str
    articles: list[str] = []
    edges: int = 0
    absent_articles: list[str] = []
    absent_equations: dict[str, list[str]] = {}  # by article
    renumbered: dict[str, list[str]] = {}  # by article, the ids whose number in the file is not the paper's
    overridden: dict[str, list[str]] = {}  # each earlier gold set → the articles in which this one differs and wins


class Listing(Struct, frozen=True):
    id: str
    title: str
    equations: int
    categories: list[str]


class Summary(Struct, frozen=True):
    """What a list of articles shows of one."""

    id: str
    title: str
    authors: list[str]
    categories: list[Category]
    equations: int
    edges: int
    key_equation: Result | None


class Symbol(Identifier, frozen=True, omit_defaults=False):
    """A meaning of a symbol, with its concept also at the top."""

    qid: str | None = None
    label: str | None = None


class ConceptLink(Link, frozen=True):
    """A concept that an equation or statement expresses."""

    role: str
    equation: str
    link: Link


class EquationReport(Result, frozen=True):
    """An equation or statement with its edges, symbols and concepts."""

    equation: Equation | None
    statement: Statement | None
    is_key: bool
    premises: list[Claim]
    results: list[Claim]
    symbols: list[Symbol]
    concepts: list[ConceptLink]
    terms: list[TermUse]
    inline_premises: tuple[str, ...]
    derived_from: list[Claim]  # the same as `premises`
    identifiers: list[Symbol]  # the same as `symbols`
    taken_from: list[ResultSource]

    @classmethod
    def of_paper(cls, paper: Paper, result: Result) -> Self:
        premises, results = ([c for _, c in paper.neighbours(result.anchor, to_premises=up)] for up in (True, False))
        symbols = [
            Symbol(**asdict(one), qid=one.link.qid if one.link else None, label=one.link.label if one.link else None)
            for one in paper.symbols_of(result)
        ]
        concepts = [
            ConceptLink(**asdict(one.link), role=one.role, equation=result.anchor, link=one.link)
            for one in paper.links_of(result)
        ]
        article, at = paper.article, result.position
        items = (article.equations[at], None) if result.type == EQUATION else (None, article.statements[at])
        is_key = result.anchor == paper.key_equation
        sources = paper.sources_of(result)
        return cls.of(
            result,
            *items,
            is_key,
            premises,
            results,
            symbols,
            concepts,
            paper.terms_of(result),
            paper.inline_premises.get(result.anchor, ()),
            premises,
            symbols,
            sources,
        )


class Step(Result, frozen=True):
    """A result that a walk reached, and the edge by which it came. A starting point has depth 0 and no edge."""

    depth: int
    via: str | None = None  # the anchor of the result one step nearer the start
    via_article: str | None = None
    kind: str | None = None
    source: str | None = None
    score: float | None = None
    evidence: str | None = None


class ComparedEdge(Struct, frozen=True):
    """`unlabelled` is a prediction on which the gold set is silent, as it labels only one end or neither."""

    verdict: Literal["agreed", "missed", "extra", "unlabelled"]
    claim: Claim  # the prediction; for a miss, the gold edge


class ConceptEntry(Struct, frozen=True):
    qid: str
    label: str
    kind: str
    description: str


class TermEntry(Struct, frozen=True):
    id: str
    name: str
    articles: int
    qid: str | None  # the item that a user gave it


class Related(Struct, frozen=True):
    qid: str
    label: str
    relation: str  # SUBCLASS_OF, INSTANCE_OF or PART_OF, from the narrower to the broader


class Occurrence(Result, frozen=True):
    """A result that states a concept (`law`), gives it (`quantity`) or has a `symbol` for it."""

    qid: str
    label: str
    role: str
    symbol: str | None
    score: float
    evidence: str


class Dependent(Result, frozen=True):
    """A result that rests on a concept. At depth 0 it holds the concept itself."""

    depth: int
    route: tuple[str, ...]  # anchors, from the result that holds the concept to this one
    route_names: tuple[str, ...]  # the same, as a reader calls them; those in other papers with their article
    qid: str  # the concept asked for, or the part or case of it that the route starts from
    label: str
    role: str


class ConceptReport(Struct, frozen=True):
    concept: Concept
    broader: list[Related]
    narrower: list[Related]
    symbols: dict[str, int]  # → the number of articles that use it, among its first thousand uses
    equations: list[Occurrence]
    mentioned_in: list[str]


class Suggestion(Link, frozen=True):
    description: str


class Meaning(Struct, frozen=True):
    symbol: str
    name: str
    qid: str | None
    equations: tuple[str, ...]


class TextHit(Struct, frozen=True):
    """An article that holds all the words, with those of its symbols whose meanings hold them."""

    article: str
    title: str
    meanings: list[Meaning]


class FormulaHit(Result, frozen=True):
    score: float
    match: str  # "same formula" or "near variant"


class CategoryCount(Struct, frozen=True):
    scheme: str
    code: str
    articles: int  # with those of its narrower classes
    name: str  # for an MSC code, that of its field


class TellingConcept(Struct, frozen=True):
    qid: str
    label: str
    weight: float


class Counterpart(Struct, frozen=True):
    scheme: str
    code: str
    weight: float


class CategoryReport(Struct, frozen=True):
    scheme: str
    code: str
    concepts: list[TellingConcept]
    counterparts: list[Counterpart]
    articles: list[Listing]  # a page of them, with those of its narrower classes
    name: str


class Correction(Struct, frozen=True):
    id: str
    article: str
    kind: str
    time: str
    description: str  # with today's numbers
    fits: bool = True  # false once its equation, symbol or article is gone
    warnings: tuple[str, ...] = ()  # given when it is made
    results: tuple[Result, ...] = ()  # those that it speaks of and that are still there, the premise first


class ReviewItem(Struct, frozen=True):
    """An edge or link that a machine decided on, and that no person has judged."""

    kind: Literal["edge", "symbol", "formula"]
    article: str
    title: str
    description: str  # with results as a reader calls them
    score: float
    evidence: str
    results: tuple[Result, ...]  # a premise and its result; the linked result; or one equation that has the symbol
    equation: str | None  # the anchor of the last of those
    premise: str | None = None
    symbol: str | None = None
    meaning: str | None = None  # `SYMBOL@N`, which tells it from the symbol's other meanings
    name: str | None = None
    qid: str | None = None
    label: str | None = None
    role: Role | None = None
    verb: str | None = None  # what a result does to the concept: `state`, `give`, `define` or `use`
