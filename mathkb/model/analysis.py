"""What the stages find in an article: edges, meanings and links."""

from collections.abc import Iterable
from typing import Literal
from urllib.parse import quote

from msgspec import Struct

from mathkb.model.article import Article
from mathkb.model.bibliography import TakenFrom
from mathkb.support.notebook import ShownInNotebook

Role = Literal["law", "quantity"]


def wikipedia_url(title: str) -> str:
    return f"https://en.wikipedia.org/wiki/{quote(title.replace(' ', '_'), safe='/:(),')}"


class Derivation(Struct, frozen=True, gc=False):
    """The claim that `result` was derived from `premise`; both are anchors."""

    premise: str
    result: str
    score: float
    evidence: str
    formulas: tuple[str, ...] = ()  # the inline formulas that the step uses, such as the `x=0` of "setting $x=0$"


class LabelledGraph(Struct, frozen=True):
    """A gold graph as a label file gives it. It speaks only of the pairs among `equations`."""

    article: str
    equations: tuple[str, ...]
    edges: tuple[tuple[str, str], ...]  # (premise, result)
    numbers: dict[str, str] = {}  # anchor → printed number
    key_equation: str | None = None
    unjudged: tuple[tuple[str, str], ...] = ()  # but not of these


class Concept(Struct, frozen=True, omit_defaults=True):
    """A Wikidata item, as the vocabulary describes it."""

    qid: str
    label: str
    kind: Literal["concept", "quantity", "constant", "law", "term"] = "concept"
    description: str = ""
    aliases: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()  # TeX, the most usual first
    subjects: tuple[str, ...] = ()  # arXiv archives in which this sense is the usual one; none means any
    formulas: tuple[str, ...] = ()  # TeX, the defining one first
    enwiki: str | None = None
    subclass_of: tuple[str, ...] = ()
    instance_of: tuple[str, ...] = ()
    part_of: tuple[str, ...] = ()
    built_in: bool = False


class Link(Struct, frozen=True, gc=False):
    qid: str
    label: str
    score: float
    evidence: str


class Identifier(Struct, frozen=True, omit_defaults=True, gc=False):
    """One meaning of a symbol in an article. `name` is None where nothing says what it means."""

    symbol: str  # canonical TeX
    name: str | None = None
    score: float = 0.0  # of the name
    evidence: str = ""
    sentence: int | None = None  # the defining sentence
    definition: str | None = None  # the inline formula that defines it
    link: Link | None = None
    equations: tuple[str, ...] = ()  # anchors of the equations that use this meaning
    defined_by: tuple[str, ...] = ()  # those of them that define it
    type: str | None = None  # what is true of it but says little: parameter, natural number, vector
    tensor: str | None = None  # the main spelling, if it has others that differ only in their indices


class FormulaLink(Struct, frozen=True, gc=False):
    """An equation is a law, or gives a quantity."""

    equation: str
    role: Role
    link: Link


class StatementLink(Struct, frozen=True, gc=False):
    """A statement is a named theorem, defines a concept, or uses a named theorem."""

    statement: str
    role: Literal["theorem", "defines", "uses"]
    link: Link


class TermUse(Struct, frozen=True, gc=False):
    """A notion that the paper defines or names, and that the vocabulary lacks."""

    id: str  # the same for every spelling of the notion, in every paper
    name: str
    role: Literal["defines", "mentions", "states", "denotes"]
    score: float
    evidence: str
    anchor: str | None = None  # of the statement or equation that it belongs to
    identifier: int | None = None  # or an index into Analysis.identifiers; with neither, it belongs to the article


class Mention(Struct, frozen=True, gc=False):
    """A concept named in the prose; `text` is its first spelling there."""

    text: str
    count: int
    link: Link
    enwiki: str | None = None


def links_among(*linked: Iterable[FormulaLink | StatementLink | Identifier | Mention]) -> list[Link]:
    return [found.link for some in linked for found in some if found.link]


class Analysis(Struct, ShownInNotebook, frozen=True):
    """All that the stages found in an article. Links, a symbol's meanings and `ranking` come best first."""

    article: Article
    extractor: str
    derivations: tuple[Derivation, ...] = ()
    ranking: tuple[str, ...] = ()  # anchors, by how likely each is the key equation
    identifiers: tuple[Identifier, ...] = ()
    formula_links: tuple[FormulaLink, ...] = ()
    mentions: tuple[Mention, ...] = ()
    warnings: tuple[str, ...] = ()
    dependencies: tuple[Derivation, ...] = ()  # edges with a statement at one end or both
    taken_from: tuple[TakenFrom, ...] = ()
    statement_links: tuple[StatementLink, ...] = ()
    terms: tuple[TermUse, ...] = ()
    inline_premises: dict[str, tuple[str, ...]] = {}  # those formulas by anchor, also for an equation with no edge

    @property
    def key_equation(self) -> str | None:
        return self.ranking[0] if self.ranking else None
