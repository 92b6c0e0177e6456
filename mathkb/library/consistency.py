"""Whether records from outside fit together, so that they can be stored whole and read again."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from mathkb.cypher.schema import EDGES, NODES, Property
from mathkb.library.entries import LONGEST_ID
from mathkb.model import CITATION, DISPLAY, MATH, REFERENCE, Article
from mathkb.model.graph import Edge, Node
from mathkb.store import projection
from mathkb.store.assertions import Assertion
from mathkb.store.entry import Entry
from mathkb.store.paper import Paper

_LARGEST = 2**63 - 1
_TYPES = {"string": str, "float": float, "list": list[str]}  # all that concepts and category relations have


def fault_of_article(identity: str, entry: Entry | None, assertions: Sequence[Assertion]) -> str | None:
    return next(_article_faults(identity, entry, assertions), None)


def fault_of_shared(nodes: Sequence[Node], edges: Sequence[Edge], *, start: str) -> str | None:
    """Concepts, and the edges that start at a concept or a category."""
    for node in nodes:
        if node.label != "Concept" or node.properties.get("qid") != node.key or not 0 < len(node.key) <= LONGEST_ID:
            return f"{node.key} is no concept"
        if not _fits(node.properties, NODES["Concept"].properties):
            return f"{node.key} has a property of the wrong name or type"
    for edge in edges:
        known = EDGES.get(edge.type)
        if not (known and known.start == edge.start_label == start and edge.end_label in known.ends):
            return f"no {edge.type} leads from {edge.start} to {edge.end}"
        if not _fits(edge.properties, known.properties):
            return f"a {edge.type} of {edge.start} has a property of the wrong name or type"
    return None


def _article_faults(identity: str, entry: Entry | None, assertions: Sequence[Assertion]) -> Iterator[str]:
    if not 0 < len(identity) <= LONGEST_ID:
        yield "the id is empty or too long"
    for given in assertions:
        if given.article != identity:
            yield f"an assertion belongs to {given.article}"
        yield from _absent((end for edge in given.edges for end in edge), {pin.anchor for pin in given.pins})
    if entry is None:
        return
    analysis, article = entry.analysis, entry.analysis.article
    if entry.id != identity:
        yield f"the text is that of {entry.id}"
    if abs(article.version or 0) > _LARGEST or sum(abs(mention.count) for mention in analysis.mentions) > _LARGEST:
        yield "a number is too large"
    if not len(article.equations) == len(entry.fingerprints) == len(entry.formula_keys):
        yield "the equations and their fingerprints differ in number"
    if not _is_text_whole(article) or not _within((m.sentence for m in analysis.identifiers), article.sentences):
        yield "something points outside the text"
    anchors = Counter(equation.anchor for equation in article.equations)
    yield from (f"the equation {anchor} comes twice" for anchor, count in anchors.items() if count > 1)
    if len(identity) + max(map(len, anchors), default=0) > LONGEST_ID:
        yield "an equation's id is too long"
    paper = Paper(entry, assertions)
    named = [end for claim in paper.claims for end in (claim.premise, claim.result)]
    named += (anchor for meaning in analysis.identifiers for anchor in (*meaning.equations, *meaning.defined_by))
    named += (anchor for sentence in article.sentences for to in sentence.references for anchor in to.anchors)
    yield from _absent([*named, *analysis.ranking, *(link.equation for link in analysis.formula_links)], set(anchors))
    if any(len(key) > LONGEST_ID for key in (*paper.concepts, *map(projection.category_id, article.categories))):
        yield "the id of a concept or category is too long"


def _is_text_whole(article: Article) -> bool:
    return (
        all(equation.position == position for position, equation in enumerate(article.equations))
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


def _fits(values: dict[str, Any], properties: Sequence[Property]) -> bool:
    types = {known.name: _TYPES[known.type] for known in properties}
    try:
        for name, value in values.items():
            msgspec.convert(value, types[name] | None)
    except (KeyError, msgspec.ValidationError):
        return False
    return True
