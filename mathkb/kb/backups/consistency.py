"""Whether records from outside fit together, so that they can be stored whole and read again."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from mathkb.cypher.declarations import EdgeType, NodeType
from mathkb.cypher.schema import EDGES, NODES
from mathkb.kb.writing.entries import LONGEST_ID
from mathkb.model import CITATION, DISPLAY, MATH, REFERENCE, Article
from mathkb.model.analysis import links_among
from mathkb.model.assertions import Assertion
from mathkb.model.entry import StoredArticle
from mathkb.model.graph import Edge, Node

_LARGEST = 2**63 - 1


def fault_of_article(identity: str, stored: StoredArticle, assertions: Sequence[Assertion]) -> str | None:
    return next(_article_faults(identity, stored, assertions), None)


def fault_of_shared(nodes: Sequence[Node], edges: Sequence[Edge], *, start: str) -> str | None:
    """Checks the library's nodes, and the edges that start at a concept or a category."""
    for node in nodes:
        declared = NODES.get(node.label)
        if not declared or declared.owner != "library" or node.properties.get(declared.key) != node.key:
            return f"{node.key} is no concept"
        if not 0 < len(node.key) <= LONGEST_ID or not _fits(node.properties, declared):
            return f"{node.key} has a property of the wrong name or type"
    for edge in edges:
        known = EDGES.get(edge.type)
        if not (known and known.start == edge.start_label == start and edge.end_label in known.ends):
            return f"no {edge.type} leads from {edge.start} to {edge.end}"
        if not _fits(edge.properties, known):
            return f"a {edge.type} of {edge.start} has a property of the wrong name or type"
    return None


def _article_faults(identity: str, stored: StoredArticle, assertions: Sequence[Assertion]) -> Iterator[str]:
    if not 0 < len(identity) <= LONGEST_ID:
        yield "the id is empty or too long"
    for given in assertions:
        if given.article != identity:
            yield f"an assertion belongs to {given.article}"
        yield from _absent((end for edge in given.edges for end in edge), {pin.anchor for pin in given.pins})
    entry, analysis, article = stored.entry, stored.entry.analysis, stored.entry.article
    if article.id != identity:
        yield f"the text is that of {article.id}"
    if abs(article.version or 0) > _LARGEST or sum(abs(mention.count) for mention in analysis.mentions) > _LARGEST:
        yield "a number is too large"
    if not len(article.equations) == len(entry.fingerprints) == len(entry.formula_keys):
        yield "the equations and their fingerprints differ in number"
    if len(entry.traits) not in (0, len(article.equations)):
        yield "the equations and their traits differ in number"
    if not {claim.key for claim in analysis.taken_from} <= {cited.key for cited in article.bibliography}:
        yield "a result is taken from an entry that the bibliography lacks"
    if not _is_text_whole(article) or not _within((m.sentence for m in analysis.identifiers), article.sentences):
        yield "something points outside the text"
    items = article.results
    anchors, keys = Counter(item.anchor for item in items), Counter(item.key for item in items)
    yield from (f"the equation {name} comes twice" for name, count in (anchors + keys).items() if count > 1)
    if len(identity) + max(map(len, anchors), default=0) > LONGEST_ID:
        yield "an equation's id is too long"
    edges = (*analysis.derivations, *analysis.dependencies, *(e for some in entry.earlier.values() for e in some))
    named = [end for edge in edges for end in (edge.premise, edge.result)]
    named += (anchor for meaning in analysis.identifiers for anchor in (*meaning.equations, *meaning.defined_by))
    named += (anchor for sentence in article.sentences for to in sentence.references for anchor in to.anchors)
    named += (*(one.equation for one in analysis.formula_links), *(one.statement for one in analysis.statement_links))
    named += (use.anchor for use in analysis.terms if use.anchor)
    yield from _absent([*named, *analysis.ranking, *(claim.result for claim in analysis.taken_from)], set(anchors))
    links = links_among(analysis.formula_links, analysis.statement_links, analysis.identifiers, analysis.mentions)
    shared = [*(link.qid for link in links), *(given.qid or "" for given in assertions)]
    if any(
        len(key) > LONGEST_ID
        for key in (
            *shared,
            *article.aliases,
            *(use.id for use in analysis.terms),
            *(one.code for one in article.categories),
        )
    ):
        yield "the id of a concept or category is too long"


def _is_text_whole(article: Article) -> bool:
    return (
        [item.position for item in article.results] == [*range(len(article.equations)), *range(len(article.statements))]
        and all(0 <= a <= b <= len(article.sentences) for s in article.statements for a, b in (s.sentences, *s.proofs))
        and _within((equation.sentence for equation in article.equations), article.sentences)
        and _within((paragraph.section for paragraph in article.paragraphs), article.sections)
        and _within((sentence.paragraph for sentence in article.sentences), article.paragraphs)
        and _within((index for sentence in article.sentences for index in sentence.equations), article.equations)
        and all(
            s.text.count(mark) <= len(items)
            for s in article.sentences
            for mark, items in {
                MATH: s.maths,
                DISPLAY: s.equations,
                REFERENCE: s.references,
                CITATION: s.citations,
            }.items()
        )
    )


def _within(indexes: Iterable[int | None], items: Sequence[object]) -> bool:
    return all(index is None or 0 <= index < len(items) for index in indexes)


def _absent(named: Iterable[str], present: set[str]) -> Iterator[str]:
    return (f"{anchor} is named, but there is no such equation" for anchor in named if anchor not in present)


def _fits(values: dict[str, Any], declared: NodeType | EdgeType) -> bool:
    return declared.declared(values).keys() == {name for name, value in values.items() if value is not None}
