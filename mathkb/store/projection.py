"""Records → the nodes and edges of the schema."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from mathkb.cypher.schema import FORMULA_KEYS
from mathkb.model import Category, Concept, Identifier, Link
from mathkb.model.graph import Edge, Node
from mathkb.store.assertions import Assertion
from mathkb.store.doubts import doubts
from mathkb.store.paper import Paper
from mathkb.store.words import searchable, shelved
from mathkb.support.digest import digest

_LONGEST_SYMBOL_IN_ID = 200  # Neo4j cannot index long strings


def equation_id(article: str, anchor: str) -> str:
    return f"{article}#{anchor}"


def category_id(category: Category) -> str:
    return f"{category.scheme}:{category.code}"


def category_node(identity: str) -> Node:
    scheme, _, code = identity.partition(":")
    return _node("Category", id=identity, scheme=scheme, code=code)


def concept_node(concept: Concept, vocabulary: str | None) -> Node:
    return _node(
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


def broader_edges(concept: Concept) -> Iterator[Edge]:
    relations = {"SUBCLASS_OF": concept.subclass_of, "INSTANCE_OF": concept.instance_of, "PART_OF": concept.part_of}
    for relation, qids in relations.items():
        for qid in dict.fromkeys(qids):
            if qid != concept.qid:
                yield Edge(relation, "Concept", concept.qid, "Concept", qid)


def assertion_node(given: Assertion) -> Node:
    data = msgspec.json.encode(given).decode()
    return _node(
        "Assertion",
        id=given.id,
        article=given.article,
        kind=given.kind,
        source=given.source,
        time=given.time,
        data=data,
    )


def own_nodes(paper: Paper) -> Iterator[Node]:
    """The public nodes that belong to this article alone."""
    article, key = paper.article, paper.key_equation
    yield _node(
        "Article",
        id=article.id,
        title=article.title,
        authors=list(article.authors),
        date=article.date,
        version=article.version,
        abstract=article.abstract or None,
        source=article.source,
        format=article.format,
        checksum=article.checksum,
        licence=article.licence,
    )
    for equation in article.equations:
        section = article.section_of(equation.sentence)
        yield _node(
            "Equation",
            id=equation_id(article.id, equation.anchor),
            article=article.id,
            anchor=equation.anchor,
            number=equation.number,
            group=equation.group,
            latex=equation.latex,
            position=equation.position,
            section=section.title if section else None,
            is_key=equation.anchor == key,
            fingerprint=paper.entry.fingerprints[equation.position],
            **dict(zip(FORMULA_KEYS, paper.entry.formula_keys[equation.position], strict=False)),
        )
    for identity, identifier in _with_ids(paper):
        yield _node(
            "Identifier",
            id=identity,
            article=article.id,
            symbol=identifier.symbol,
            name=identifier.name,
            definition=identifier.definition,
            score=float(identifier.score) if identifier.name else None,
            evidence=identifier.evidence or None,
        )


def text_node(paper: Paper) -> Node:
    return _node("MathKBText", id=paper.id, data=paper.entry.pack())


def listing_node(paper: Paper) -> Node:
    article = paper.article
    names = (identifier.name or "" for identifier in paper.identifiers)
    headings = (section.title for section in article.sections)
    texts = (article.id, article.title, *article.authors, article.abstract, *headings, *names, *paper.concepts.values())
    return _node(
        "MathKBListing",
        id=article.id,
        title=article.title,
        equations=len(article.equations),
        categories=list(dict.fromkeys(category.code for category in article.categories)),
        heading=searchable([article.title]),
        **shelved(texts, article.categories),
        stamp=paper.entry.stamp,
        origin=digest(article.source),
        least_score=float(min((doubt.score for doubt in doubts(paper)), default=1.0)),
        linker=paper.entry.linker,
    )


def structure_edges(paper: Paper) -> Iterator[Edge]:
    """The edges that no assertion can change."""
    for equation in paper.article.equations:
        yield Edge("HAS_EQUATION", "Article", paper.id, "Equation", equation_id(paper.id, equation.anchor))
    for identity, identifier in _with_ids(paper):
        yield Edge("HAS_IDENTIFIER", "Article", paper.id, "Identifier", identity)
        for anchor in identifier.equations:
            defines = {"defines": anchor in identifier.defined_by}
            yield Edge("USES", "Equation", equation_id(paper.id, anchor), "Identifier", identity, defines)
    for identity, category in {category_id(found): found for found in reversed(paper.article.categories)}.items():
        stated = {"source": category.source, "score": float(category.score)}
        yield Edge("IN_CATEGORY", "Article", paper.id, "Category", identity, stated)


def belief_edges(paper: Paper) -> Iterator[Edge]:
    """The edges that are rebuilt when an assertion comes or goes."""
    for edge_type, claims in (("DERIVED_FROM", paper.derivations), ("DERIVATION_CLAIM", paper.claims)):
        for claim in claims:
            said = {"kind": claim.kind, "source": claim.source, "score": float(claim.score), "evidence": claim.evidence}
            result, premise = equation_id(paper.id, claim.result), equation_id(paper.id, claim.premise)
            yield Edge(edge_type, "Equation", result, "Equation", premise, said)
    for found in paper.formula_links:
        yield _link("EXPRESSES", "Equation", equation_id(paper.id, found.equation), found.link, role=found.role)
    for identity, identifier in _with_ids(paper):
        if identifier.link:
            yield _link("DENOTES", "Identifier", identity, identifier.link)
    counts: Counter[str] = Counter()
    for mention in paper.mentions:
        counts[mention.link.qid] += mention.count
    for qid, mention in {mention.link.qid: mention for mention in reversed(paper.mentions)}.items():
        yield _link("MENTIONS", "Article", paper.id, mention.link, count=counts[qid])


def _with_ids(paper: Paper) -> Iterator[tuple[str, Identifier]]:
    meanings: Counter[str] = Counter()
    for identifier in paper.identifiers:
        symbol = identifier.symbol[:_LONGEST_SYMBOL_IN_ID]
        meanings[symbol] += 1
        yield f"{paper.id}#{symbol}@{meanings[symbol]}", identifier


def _link(edge_type: str, label: str, start: str, link: Link, **more: Any) -> Edge:
    properties = {**more, "score": float(link.score), "evidence": link.evidence}
    return Edge(edge_type, label, start, "Concept", link.qid, properties)


def _node(label: str, /, **properties: Any) -> Node:
    """The key comes first."""
    present = {name: value for name, value in properties.items() if value is not None}
    return Node(label, next(iter(present.values())), present)
