"""One concept across all papers: its equations, its symbols, and what rests on it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from mathkb.cypher import internal
from mathkb.cypher.schema import BROADER_EDGES
from mathkb.errors import NotFoundError, did_you_mean
from mathkb.kb.dependents import DependentsWalk
from mathkb.kb.papers import Papers, as_link, find_id
from mathkb.kb.records import TERM, ConceptEntry, ConceptReport, Dependent, Occurrence, Related
from mathkb.kb.words import fold, whole_name
from mathkb.model import Concept
from mathkb.model.results import Result
from mathkb.store.transaction import Reader
from mathkb.support.batches import grouped, growing_batches, page

_QID = re.compile(r"(?:wd:|(?:https?://)?(?:www\.)?wikidata\.org/(?:wiki|entity)/)?(q[1-9]\d{0,11})", re.IGNORECASE)
_ROWS_AT_FIRST = 200
_SYMBOLS_SAMPLED = 1000
_RARE = 400  # links of one type


class Concepts(Papers):
    def concepts(self, article: str | None = None, *, kind: str | None = None) -> list[ConceptEntry]:
        """The store's concepts, or one article's, by name. `kind` is law, quantity, constant or concept."""
        if article:
            rows = self.store.rows("concept-entries", article=find_id(self.store, article) or self.paper(article).id)
        else:
            rows = self.store.rows("concept-names")
        found = (ConceptEntry(row["qid"], row["label"], row["kind"], row["description"] or "") for row in rows)
        return [concept for concept in found if kind in (None, concept.kind)]

    def concept(self, name: str, *, limit: int | None = None, offset: int = 0) -> ConceptReport:
        """A concept or term, by QID or name, with its neighbours, its symbols and a page of its equations."""
        concept = self.find_concept(name)
        label, key = address_of(concept.qid)
        edges = [edge for edge in self.store.graph(label, [key]).edges if edge.type in (*BROADER_EDGES, "SAME_AS")]
        parents = _stored(self.store, (edge.end for edge in edges))
        broader = (Related(edge.end, parents[edge.end].label, edge.type) for edge in edges if edge.end in parents)
        uses = _linked(self.store, [concept.qid], "DENOTES", _SYMBOLS_SAMPLED)
        symbols = Counter(symbol for symbol, _ in sorted({(symbol, article) for article, symbol in uses}))
        return ConceptReport(
            concept,
            sorted(broader, key=lambda related: (related.relation, related.qid)),
            [Related(**row) for row in self.store.rows("narrower", qids=[concept.qid])],
            dict(symbols.most_common()),
            page(occurrences(self.store, concept), limit, offset),
            page(linked_articles(self.store, [concept.qid], "MENTIONS"), limit, 0),
        )

    def uses(self, name: str, *, limit: int | None = None, offset: int = 0) -> list[Occurrence]:
        """The results that hold a concept, the surest first, then those that hold a part or case of it."""
        concept = self.find_concept(name)
        qids = self._with_narrower(concept.qid) - {concept.qid}
        narrower = _stored(self.store, qids)
        narrower |= {term.qid: term for qid in qids if qid.startswith(TERM) for term in find_terms(self.store, qid)}
        concepts = (concept, *(narrower[qid] for qid in sorted(narrower)))
        return page((found for one in concepts for found in occurrences(self.store, one, by_score=True)), limit, offset)

    def depends_on(self, name: str, *, limit: int | None = None, offset: int = 0) -> list[Dependent]:
        """The results that rest on a law, quantity or term, or on a part or case of it, each with its route."""
        return page(self.dependents(name), limit, offset)

    def dependents(self, name: str) -> Iterator[Dependent]:
        """The same, a paper at a time. Those that rest on it only through another paper come last."""
        qids, links = sorted(self._with_narrower(self.find_concept(name).qid)), ("EXPRESSES", "DENOTES")
        are_rare = all(len(_linked(self.store, qids, link, _RARE)) < _RARE for link in reversed(links))
        walk = DependentsWalk(self.store, qids, are_rare=are_rare)
        for articles in growing_batches(linked_articles(self.store, qids, *links)):
            yield from walk.within(articles)
        yield from walk.across()

    def find_concept(self, name: str, *, any_qid: bool = False) -> Concept:
        """A concept by QID or name, in the most usual sense that the store has; or else, without `any_qid`, a term."""
        qid = match[1].upper() if (match := _QID.fullmatch(name.strip())) else None
        if qid and (stored := _stored(self.store, [qid])):
            return stored[qid]
        if name.startswith(TERM) and not any_qid and (terms := find_terms(self.store, name)):
            return terms[0]
        from mathkb.linking.vocabulary import load_vocabulary

        vocabulary, remedy = load_vocabulary(), "`mathkb concepts` lists the store's"
        if qid:
            if qid in vocabulary.concepts or any_qid:
                return vocabulary.concepts.get(qid) or Concept(qid, qid)
            raise NotFoundError(f"{qid} is neither in the store nor in the vocabulary; {remedy}")
        senses = vocabulary.senses(name)
        stored = _stored(self.store, (sense.qid for sense in senses))
        found = [stored[sense.qid] for sense in senses if sense.qid in stored]
        if not found and not any_qid:
            found = find_terms(self.store, name)
        if found := found or list(senses):
            return found[0]
        rows = self.store.rows("concept-names")
        names = {known: row["qid"] for row in rows for known in (*row["aliases"], row["label"])}
        if qid := next((item for known, item in names.items() if fold(known) == fold(name)), None):
            return _stored(self.store, [qid])[qid]
        raise NotFoundError(f"no concept is called {name!r}{did_you_mean(name, names)}; {remedy}")

    def _with_narrower(self, qid: str) -> set[str]:
        qids = latest = {qid}
        while latest := {row["qid"] for row in self.store.rows("narrower", qids=sorted(latest))} - qids:
            qids = qids | latest
        return qids


def find_terms(reader: Reader, name: str) -> list[Concept]:
    """The term with this name or id, if there is one."""
    rows = reader.rows("term", id=name.removeprefix(TERM), names=f"|{whole_name(name)}|")
    return [Concept(TERM + row["id"], row["name"], "term") for row in rows]


def address_of(qid: str) -> tuple[str, str]:
    """The label and key of a concept's node. In place of a QID, a term has `term:ID`."""
    return ("Term", qid.removeprefix(TERM)) if qid.startswith(TERM) else ("Concept", qid)


def occurrences(reader: Reader, concept: Concept, *, by_score: bool = False) -> Iterator[Occurrence]:
    """The results that are about the concept, then those that merely have a symbol for it."""
    label, key = address_of(concept.qid)
    # The embedded server runs each part of a UNION to its end, unless that part has a limit of its own.
    cypher = internal("term-occurrences" if label == "Term" else "occurrences")
    cypher = cypher.replace(" AS symbol\n", " AS symbol LIMIT $limit\n")

    def fetch(limit: int) -> list[Occurrence]:
        rows = reader.run(cypher, {"qid": key, "limit": limit})[0]["uses"]
        return [
            Occurrence.of(Result(*result), to.qid, to.label, role or "law", symbol, to.score, to.evidence)
            for result, role, symbol, link in rows
            for to in [as_link(concept.qid, concept.label, link)]
        ]

    def order(one: Occurrence) -> tuple[object, ...]:
        return one.role == "symbol", -one.score if by_score else 0, one.order, one.symbol or ""

    return _in_growing_runs(fetch, order, set())


def linked_articles(reader: Reader, qids: Sequence[str], *links: str) -> Iterator[str]:
    """Each article that has an edge of one of these types to one of the concepts."""
    seen: set[str] = set()
    for link in links:
        yield from _in_growing_runs(
            lambda limit: [article for article, _ in _linked(reader, qids, link, limit)],  # noqa: B023 (used at once)
            str,
            seen,
        )


def _in_growing_runs(fetch: Callable[[int], list[Any]], order: Callable[[Any], Any], seen: set[Any]) -> Iterator[Any]:
    """Each row once. Rows are fetched in growing runs, so that a first page costs the same in any library."""
    limit = _ROWS_AT_FIRST
    while True:
        rows = fetch(limit)
        new = sorted(set(rows) - seen, key=order)
        seen.update(new)
        yield from new
        if len(rows) < limit:
            return
        limit *= 8


def _linked(reader: Reader, qids: Sequence[str], link: str, limit: int) -> list[list[str]]:
    """The article and the symbol, if any, of each node that has such an edge."""
    keys = grouped(map(address_of, qids))
    queries = {"Concept": internal("linked").replace(":LINK", f":{link}"), "Term": internal("term-linked")}
    asked = {"link": link, "limit": limit}
    rows = (reader.run(queries[label], asked | {"qids": some})[0] for label, some in keys.items())
    return [one for row in rows for one in row["links"]]


def _stored(reader: Reader, qids: Iterable[str]) -> dict[str, Concept]:
    return {
        node.key: Concept(
            node.key,
            known["label"],
            known["kind"],
            known.get("description", ""),
            tuple(known["aliases"]),
            formulas=(known["formula"],) if "formula" in known else (),
            enwiki=known.get("enwiki"),
        )
        for node in reader.graph("Concept", qids).nodes
        for known in [node.properties]
    }
