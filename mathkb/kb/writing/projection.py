"""Turns an article's records into the nodes and edges of the schema."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec.structs import replace

from mathkb.cypher.schema import FORMULA_KEYS
from mathkb.kb.joining.lent_names import NAMED, named_fingerprints
from mathkb.kb.stored import pack
from mathkb.kb.words import category_words, searchable, whole_name
from mathkb.kb.writing.identity import lookup_keys
from mathkb.kb.writing.reference_nodes import front_matter, reference_elements
from mathkb.model import Article, Concept, Equation, Link, Statement, TermUse
from mathkb.model.entry import Entry, StoredArticle
from mathkb.model.graph import Edge, Graph, Node
from mathkb.model.paper import Paper
from mathkb.model.results import exact_names
from mathkb.support.batches import grouped
from mathkb.support.digest import digest

_LONGEST_SYMBOL_IN_ID = 200  # Neo4j cannot index long strings

_REVIEWED = ("DERIVED_FROM", "DEPENDS_ON", "EXPRESSES", "DENOTES")

Elements = Iterator[Node | Edge]


def graph_of(stored: StoredArticle, paper: Paper | None) -> Graph:
    """All that mathkb keeps for an article. A removed one has no paper, and keeps only its private nodes."""
    parts = [_kept(stored, paper)]
    if paper:
        parts += (part(paper, stored.entry) for part in (_article, _results, _identifiers, _derivations, _listing))
        parts.append(reference_elements(stored, addresses(paper.article)))
    graph = Graph()
    for element in (element for part in parts for element in part):
        graph.nodes.append(element) if isinstance(element, Node) else graph.edges.append(element)
    graph.nodes += (_key(stored.id, NAMED + fingerprint) for fingerprint in sorted(named_fingerprints(graph)))
    _note_least_scores(graph)
    return graph


def category_node(identity: str) -> Node:
    scheme, _, code = identity.partition(":")
    return node("Category", id=identity, scheme=scheme, code=code)


def concept_node(concept: Concept, vocabulary: str | None) -> Node:
    return node(
        "Concept",
        qid=concept.qid,
        label=concept.label,
        kind=concept.kind,
        aliases=list(concept.aliases),
        description=concept.description or None,
        formula=next(iter(concept.formulas), None),
        enwiki=concept.enwiki,
        _vocabulary=vocabulary,
    )


def with_search_names(found: Node) -> Node:
    """A concept or term with its names folded, each between bars, its own first."""
    said = found.properties
    names = (said.get("label") or said.get("name") or "", *(said.get("aliases") or ()))
    return replace(found, properties=said | {"_names": "|" + "".join(f"{whole_name(name)}|" for name in names)})


def broader_edges(concept: Concept) -> Iterator[Edge]:
    relations = {"SUBCLASS_OF": concept.subclass_of, "INSTANCE_OF": concept.instance_of, "PART_OF": concept.part_of}
    for relation, qids in relations.items():
        for qid in dict.fromkeys(qids):
            if qid != concept.qid:
                yield Edge(relation, "Concept", concept.qid, "Concept", qid)


def node(label: str, /, **properties: Any) -> Node:
    """A node whose key is its first property."""
    present = {name: value for name, value in properties.items() if value is not None}
    return Node(label, next(iter(present.values())), present)


def addresses(article: Article) -> dict[str, tuple[str, str]]:
    """Each result's anchor → the label and key of its node."""
    items = article.results
    return {item.anchor: (type(item).__name__, f"{article.id}#{item.anchor}") for item in items}


def renamed_meanings(stored: Graph, wanted: Graph) -> Iterator[tuple[tuple[str, str], str]]:
    """A symbol with one meaning keeps its node when that gets another name. Gives the node's address and new key."""
    were, are = (
        grouped((one.properties.get("symbol"), one) for one in graph.nodes if one.label == "Identifier")
        for graph in (stored, wanted if stored.nodes else stored)
    )
    for symbol, (old, *others) in were.items():
        if not others and len(are.get(symbol, ())) == 1:
            yield (old.label, old.key), are[symbol][0].properties["_key"]


def _note_least_scores(graph: Graph) -> None:
    """Tells the review queue which nodes, and which articles, hold the least certain edges and links."""
    least: dict[str, float] = {}
    for edge in (edge for edge in graph.edges if edge.type in _REVIEWED):
        kind, score = edge.properties.get("kind"), edge.properties["score"]
        if kind == "predicted" or (kind is None and score < 1):
            least[edge.start] = min(score, least.get(edge.start, 0.999))
    for found in graph.nodes:
        if found.label == "MathKBListing" and least:
            found.properties["review"] = f"{min(least.values()):.9f} {found.key}"
        elif found.key in least:
            found.properties["_least_score"] = least[found.key]


def _key(article: str, key: str) -> Node:
    return node("MathKBKey", id=digest(key, article), article=article, key=key)


def _kept(stored: StoredArticle, paper: Paper | None) -> Elements:
    entry = stored.entry
    bare = replace(entry, analysis=replace(entry.analysis, article=Article("", "")))
    notes = {"sources": paper.sources, "warnings": list(paper.warnings), "unfit": paper.unfit} if paper else {}
    yield node("MathKBText", id=stored.id, text=pack(entry.article), entry=pack(bare), removed=stored.removed, **notes)
    yield from (_key(stored.id, key) for key in sorted(lookup_keys(entry)))
    for given in stored.with_assertions([]).assertions:
        said = {"kind": given.kind, "source": given.source, "time": given.time}
        yield node("Assertion", id=given.id, article=stored.id, **said, data=msgspec.json.encode(given).decode())


def _article(paper: Paper, _: Entry) -> Elements:
    article = paper.article
    yield node(
        "Article",
        id=article.id,
        aliases=list(article.aliases) or None,
        title=article.title,
        authors=list(article.authors),
        date=article.date,
        version=article.version,
        abstract=article.abstract or None,
        source=article.source,
        format=article.format,
        checksum=article.checksum,
        licence=article.licence,
        _work=front_matter(article),
    )
    for identity, category in {f"{c.scheme}:{c.code}": c for c in reversed(article.categories)}.items():
        yield category_node(identity)
        stated = {"source": category.source, "score": float(category.score)}
        yield Edge("IN_CATEGORY", "Article", paper.id, "Category", identity, stated)
    counts: Counter[str] = Counter()
    for mention in paper.mentions:
        counts[mention.link.qid] += mention.count
    for qid, (at, mention) in {m.link.qid: (at, m) for at, m in reversed(list(enumerate(paper.mentions)))}.items():
        yield _link(
            "MENTIONS", ("Article", paper.id), mention.link, count=counts[qid], _text=mention.text, _position=at
        )


def _results(paper: Paper, entry: Entry) -> Elements:
    article, at = paper.article, addresses(paper.article)

    def place(item: Equation | Statement, sentence: int) -> dict[str, Any]:
        section = article.section_of(min(sentence, len(article.sentences) - 1))
        return {
            "id": at[item.anchor][1],
            "article": article.id,
            "anchor": item.anchor,
            "number": item.number,
            "position": item.position,
            "section": section.title if section else None,
            "page": item.page,
            "_place": item.place,
            "_names": exact_names(item),
            "_key": item.key,
        }

    for equation, traits in zip_longest(article.equations, entry.traits):
        yield node(
            "Equation",
            **place(equation, equation.sentence),
            group=equation.group,
            latex=equation.latex,
            inline_premises=list(paper.inline_premises.get(equation.anchor, ())) or None,
            is_key=equation.anchor == paper.key_equation,
            fingerprint=entry.fingerprints[equation.position],
            **dict(zip(FORMULA_KEYS, entry.formula_keys[equation.position], strict=False)),
            _needs=traits and traits.needs,
            _marks=traits and list(traits.marks),
            _offsets=traits and list(traits.offsets),
        )
        yield Edge("HAS_EQUATION", "Article", paper.id, *at[equation.anchor])
    for statement in article.statements:
        said = {"kind": statement.kind, "name": statement.name, "text": article.statement_text(statement)}
        yield node("Statement", **place(statement, statement.sentences[0]), **said)
        yield Edge("HAS_STATEMENT", "Article", paper.id, *at[statement.anchor])
        parts = [*(("proof", extent) for extent in statement.proofs), ("statement", statement.sentences)]
        for anchor, part in {e.anchor: part for part, extent in parts for e in article.equations_in(extent)}.items():
            yield Edge("CONTAINS", *at[statement.anchor], *at[anchor], {"part": part})
    yield from (_link("EXPRESSES", at[one.equation], one.link, role=one.role) for one in paper.formula_links)
    yield from (_link("EXPRESSES", at[one.statement], one.link, role=one.role) for one in paper.statement_links)
    for owner, uses in grouped((use.anchor, use) for use in paper.terms if use.identifier is None).items():
        yield from _terms(at[owner] if owner else ("Article", paper.id), uses)


def _identifiers(paper: Paper, _: Entry) -> Elements:
    seen: Counter[str] = Counter()
    terms = grouped((use.identifier, use) for use in paper.terms)
    for position, identifier in enumerate(paper.identifiers):
        symbol, name, link = identifier.symbol[:_LONGEST_SYMBOL_IN_ID], identifier.name, identifier.link
        key = f"{identifier.symbol}\n{name}"
        seen.update([f"id {symbol}", key])
        address = ("Identifier", f"{paper.id}#{symbol}@{seen[f'id {symbol}']}")
        yield node(
            "Identifier",
            id=address[1],
            article=paper.id,
            symbol=identifier.symbol,
            name=name,
            definition=identifier.definition,
            type=identifier.type,
            tensor=identifier.tensor,
            score=float(identifier.score) if name else None,
            evidence=identifier.evidence or None,
            _words=searchable([name, link.label if link else ""]) if name else None,
            _sentence=identifier.sentence,
            _position=position,
            _key=f"{key} {seen[key]}",
        )
        yield from _terms(address, terms.get(position, ()))
        yield Edge("HAS_IDENTIFIER", "Article", paper.id, *address)
        for anchor in identifier.equations:
            yield Edge(
                "USES", "Equation", f"{paper.id}#{anchor}", *address, {"defines": anchor in identifier.defined_by}
            )
        if link:
            yield _link("DENOTES", address, link)


def _derivations(paper: Paper, _: Entry) -> Elements:
    at = addresses(paper.article)
    edges = {"DERIVED_FROM": paper.derivations, "DEPENDS_ON": paper.dependencies, "DERIVATION_CLAIM": paper.claims}
    for edge_type, claims in edges.items():
        for claim in claims:
            said = {"kind": claim.kind, "source": claim.source, "score": float(claim.score), "evidence": claim.evidence}
            yield Edge(edge_type, *at[claim.result], *at[claim.premise], said)


def _listing(paper: Paper, entry: Entry) -> Elements:
    article, edges = paper.article, [*paper.derivations, *paper.dependencies]
    names = [*(one.name for one in paper.identifiers), *(one.name for one in article.statements)]
    texts = [article.id, *article.aliases, article.title, *article.authors, article.abstract, *paper.concepts.values()]
    texts += (*(section.title for section in article.sections), *filter(None, names))
    texts += (use.name for use in paper.terms)
    yield node(
        "MathKBListing",
        id=article.id,
        title=article.title,
        equations=len(article.equations),
        edges=len(edges),
        key_equation=paper.key_equation and f"{article.id}#{paper.key_equation}",
        categories=list(dict.fromkeys(category.code for category in article.categories)),
        heading=searchable([article.title]),
        words=searchable(texts) + category_words(article.categories),
        terms="\n".join(sorted(f"{whole_name(name)}|{id}" for id, name in {(u.id, u.name) for u in paper.terms})),
        file=entry.file,
        source=article.source,
        extraction=entry.extraction,
        chosen=entry.choice is not None,
        linker=entry.linker,
    )


def _terms(start: tuple[str, str], uses: Iterable[TermUse]) -> Elements:
    for use in uses:
        yield with_search_names(node("Term", id=use.id, name=use.name))
        said = {"role": use.role, "score": float(use.score), "evidence": use.evidence}
        yield Edge("HAS_TERM", *start, "Term", use.id, said)


def _link(edge_type: str, start: tuple[str, str], link: Link, **more: Any) -> Edge:
    properties = {**more, "score": float(link.score), "evidence": link.evidence}
    return Edge(edge_type, *start, "Concept", link.qid, properties)
