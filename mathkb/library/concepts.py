"""One concept across all papers: its equations, its symbols, and what rests on it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from msgspec import Struct

from mathkb.errors import NotFoundError, did_you_mean
from mathkb.model import Concept, Link
from mathkb.model.graph import Node
from mathkb.store import lineage
from mathkb.store.paper import Paper
from mathkb.store.store import Store
from mathkb.store.words import fold

T = TypeVar("T")

_QID = re.compile(r"(?:wd:|(?:https?://)?(?:www\.)?wikidata\.org/(?:wiki|entity)/)?(q[1-9]\d{0,11})", re.IGNORECASE)
_LINKS_AT_FIRST = 400
SYMBOLS_SAMPLED = 1000


class ConceptEntry(Struct, frozen=True):
    qid: str
    label: str
    kind: str
    description: str


class Related(Struct, frozen=True):
    qid: str
    label: str
    relation: str  # SUBCLASS_OF, INSTANCE_OF or PART_OF, from the narrower to the broader


class Occurrence(Struct, frozen=True):
    """An equation that states a concept (`law`), gives it (`quantity`) or has a `symbol` for it."""

    article: str
    anchor: str
    number: str | None
    latex: str
    qid: str
    label: str
    role: str
    symbol: str | None
    score: float
    evidence: str


class Dependent(Struct, frozen=True):
    """A result that rests on a concept. At depth 0 it holds the concept itself."""

    article: str
    anchor: str
    number: str | None
    latex: str
    depth: int
    route: tuple[str, ...]  # anchors, from the equation that holds the concept to this one
    route_names: tuple[str, ...]  # the same, as a reader calls them
    qid: str  # the concept asked for, or the part or case of it that the route starts from
    label: str
    role: str


class ConceptReport(Struct, frozen=True):
    concept: Concept
    broader: list[Related]
    narrower: list[Related]
    symbols: dict[str, int]  # → the number of articles that use it, among the first SYMBOLS_SAMPLED uses
    equations: list[Occurrence]
    mentioned_in: list[str]


def index(store: Store, paper: Paper | None) -> list[ConceptEntry]:
    if paper is None:
        rows = store.rows("concept-names")
        return [ConceptEntry(row["qid"], row["label"], row["kind"], row["description"] or "") for row in rows]
    found = sorted(_stored(store, list(paper.concepts)).values(), key=lambda concept: concept.label.lower())
    return [ConceptEntry(concept.qid, concept.label, concept.kind, concept.description) for concept in found]


def find_concept(store: Store, name: str, *, any_qid: bool = False) -> Concept:
    """By QID or name. Of several senses of a name, the most usual one that the store has."""
    qid = match[1].upper() if (match := _QID.fullmatch(name.strip())) else None
    if qid and (stored := _stored(store, [qid])):
        return stored[qid]
    from mathkb.linking.vocabulary import load_vocabulary

    vocabulary = load_vocabulary()
    if qid:
        if qid in vocabulary.concepts or any_qid:
            return vocabulary.concepts.get(qid) or Concept(qid, qid)
        raise NotFoundError(f"{qid} is neither in the store nor in the vocabulary; `mathkb concepts` lists the store's")
    if senses := vocabulary.senses(name):
        stored = _stored(store, [sense.qid for sense in senses])
        return next((stored[sense.qid] for sense in senses if sense.qid in stored), senses[0])
    names = {known: row["qid"] for row in store.rows("concept-names") for known in (*row["aliases"], row["label"])}
    if qid := next((found for known, found in names.items() if fold(known) == fold(name)), None):
        return _stored(store, [qid])[qid]
    raise NotFoundError(
        f"no concept is called {name!r}{did_you_mean(name, names)}; `mathkb concepts` lists the store's"
    )


def report(store: Store, concept: Concept, limit: int | None, offset: int) -> ConceptReport:
    edges = store.read(lambda transaction: transaction.concepts([concept.qid]))[1]
    parents = _stored(store, [edge.end for edge in edges])
    uses = store.rows("denoting", qids=[concept.qid], limit=SYMBOLS_SAMPLED)
    symbols = Counter(symbol for symbol, _ in sorted({(row["symbol"], row["article"]) for row in uses}))
    return ConceptReport(
        concept,
        [Related(edge.end, parents[edge.end].label, edge.type) for edge in edges if edge.end in parents],
        [Related(**row) for row in store.rows("narrower", qids=[concept.qid])],
        dict(symbols.most_common()),
        page(_equations(store, concept.qid), limit, offset),
        page(linked_articles(store, [concept.qid], "mentioning"), limit, 0),
    )


def dependents(store: Store, concept: Concept) -> Iterator[Dependent]:
    qids = family(store, concept.qid)
    for paper in store.papers(linked_articles(store, sorted(qids), "expressing", "using")):
        starts = {found.anchor: found for found in reversed(list(occurrences(paper, qids)))}
        reached = {step.anchor: step for step in lineage.walk(paper, sorted(starts), to_premises=False)}
        for step in reached.values():
            route = lineage.route_to(step, reached)
            start = starts[route[0].anchor]
            anchors, names = tuple(on.anchor for on in route), tuple(on.name for on in route)
            where = (step.article, step.anchor, step.number, step.latex, step.depth)
            yield Dependent(*where, anchors, names, start.qid, start.label, start.role)


def family(store: Store, qid: str) -> set[str]:
    """A concept with its parts, cases and instances, at any depth."""
    found, latest = {qid}, {qid}
    while latest:
        latest = {row["qid"] for row in store.rows("narrower", qids=sorted(latest))} - found
        found |= latest
    return found


def occurrences(paper: Paper, qids: set[str]) -> Iterator[Occurrence]:
    def at(anchor: str, link: Link, role: str, symbol: str | None = None) -> Occurrence:
        equation = paper.by_anchor[anchor]
        where = (paper.id, anchor, equation.number, equation.latex)
        return Occurrence(*where, link.qid, link.label, role, symbol, link.score, link.evidence)

    yield from (at(found.equation, found.link, found.role) for found in paper.formula_links if found.link.qid in qids)
    for meaning in paper.identifiers:
        if meaning.link and meaning.link.qid in qids:
            yield from (at(anchor, meaning.link, "symbol", meaning.symbol) for anchor in meaning.equations)


def linked_articles(store: Store, qids: Sequence[str], *queries: str) -> Iterator[str]:
    """Each article once. Links are fetched in growing runs, so that a first page costs the same in any library."""
    seen: set[str] = set()
    for query in queries:
        limit = _LINKS_AT_FIRST
        while True:
            articles = store.column(query, qids=qids, limit=limit)
            new = sorted(set(articles) - seen)
            seen.update(new)
            yield from new
            if len(articles) < limit:
                break
            limit *= 8


def page(rows: Iterable[T], limit: int | None, offset: int) -> list[T]:
    return list(islice(rows, offset, None if limit is None else offset + limit))


def _equations(store: Store, qid: str) -> Iterator[Occurrence]:
    """Equations that are about the concept come before those that merely have a symbol for it."""
    for query, as_symbol in (("expressing", False), ("using", True)):
        for paper in store.papers(linked_articles(store, [qid], query)):
            found = (one for one in occurrences(paper, {qid}) if (one.role == "symbol") == as_symbol)
            yield from sorted(found, key=lambda one: paper.by_anchor[one.anchor].position)


def _stored(store: Store, qids: Sequence[str]) -> dict[str, Concept]:
    nodes = store.read(lambda transaction: transaction.concepts(qids))[0] if qids else []
    return {node.key: _concept(node) for node in nodes}


def _concept(node: Node) -> Concept:
    known = node.properties
    return Concept(
        node.key,
        known["label"],
        known["kind"],
        known.get("description") or "",
        tuple(known["aliases"]),
        formulas=(known["formula"],) if known.get("formula") else (),
        enwiki=known.get("enwiki"),
    )
