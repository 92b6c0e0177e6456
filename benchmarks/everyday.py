"""The everyday questions, as each door takes them, and topics to ask them about."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote, urlencode

from benchmarks.inputs import original_title
from mathkb import KnowledgeBase
from mathkb.model.paper import Paper
from mathkb.support.batches import grouped

_PAGE = 20
_CROSSINGS = (
    "MATCH (a:Reference)-[:REFERS_TO]->() WITH DISTINCT a.article AS id "
    "MATCH (:Article {id: id})-[:HAS_EQUATION|HAS_STATEMENT]->(r)-[:DERIVED_FROM|DEPENDS_ON]->(p) "
    "WHERE p.article <> id RETURN id, r.anchor AS result, p.article AS cited, p.anchor AS premise "
    "ORDER BY id, result, cited, premise"
)


@dataclass(frozen=True)
class Topic:
    """What a user who is reading one article might ask about."""

    article: str
    title: str
    equation: str
    latex: str
    statement: tuple[str, str]  # an article and an anchor, as are the next two
    citing: tuple[str, str]  # a result that rests on another paper
    cited: tuple[str, str]  # and one that another paper rests on
    qid: str
    words: str
    term: str
    category: str


@dataclass(frozen=True)
class Question:
    """A door that does not offer it has None. The HTTP request is for the reader's page, where there is one."""

    python: Callable[[KnowledgeBase], object] | None
    http: str | None = None
    mcp: tuple[str, dict[str, Any]] | None = None
    command: tuple[str, ...] | None = None


def draw_topics(kb: KnowledgeBase, originals: list[str], count: int) -> list[Topic]:
    """From random papers. One that has no statement, term or edge into another paper borrows that of another."""
    chance = random.Random(0)
    papers = [
        paper
        for paper in kb.papers(chance.sample(originals, min(count, len(originals))))
        if paper.concepts and paper.article.equations and paper.article.categories
    ]
    crossings = [row for row in kb.query(_CROSSINGS, timeout=600).rows if row["id"] in originals]
    stating, naming = [p for p in papers if p.article.statements], [p for p in papers if p.terms]
    if not (crossings and stating and naming):
        raise SystemExit("give papers that have theorems and terms, and some that take results from others of them")

    def topic(paper: Paper) -> Topic:
        equation, qid = chance.choice(paper.article.equations), chance.choice(list(paper.concepts))
        other, crossing = paper if paper.article.statements else chance.choice(stating), chance.choice(crossings)
        return Topic(
            paper.id,
            paper.article.title,
            equation.anchor,
            (equation.latex or "x")[:500],
            (other.id, chance.choice(other.article.statements).anchor),
            (crossing["id"], crossing["result"]),
            (crossing["cited"], crossing["premise"]),
            qid,
            paper.concepts[qid],
            chance.choice(paper.terms or chance.choice(naming).terms).id,
            paper.article.categories[0].code,
        )

    return list(map(topic, papers))


def spread_over(kb: KnowledgeBase, topics: list[Topic]) -> list[Topic]:
    """The same topics, each of any copy of its paper, so that the whole store is read."""
    chance, copies = random.Random(0), grouped((original_title(one.title), one.id) for one in kb.articles())
    return [replace(one, article=chance.choice(copies[one.title])) if one.title else one for one in topics]


def questions(topic: Topic) -> dict[str, Question]:
    id, anchor, qid, words, latex = topic.article, topic.equation, topic.qid, topic.words, topic.latex
    term, cited, category = f"term:{topic.term}", topic.cited[0], topic.category
    cypher = {"article": id, "equation": anchor}
    return {
        "an equation's ancestors": _walk("ancestors", id, anchor),
        "the same, as Cypher": Question(lambda kb: kb.run_named("ancestors", cypher)),
        "a statement's ancestors": _walk("ancestors", *topic.statement),
        "a statement's descendants": _walk("descendants", *topic.statement),
        "ancestors across papers": _walk("ancestors", *topic.citing),
        "descendants across papers": _walk("descendants", *topic.cited),
        "an article": Question(
            lambda kb: kb.paper(id), f"/articles/{quote(id)}", ("outline", {"article": id}), ("show", id)
        ),
        "an equation": Question(
            lambda kb: kb.equations(id, anchor),
            _url("/fragments/inspector", article=id, eq=anchor),
            ("show", {"article": id, "result": anchor}),
            ("show", id, anchor),
        ),
        "a concept": _concept(qid),
        "what depends on it": Question(
            lambda kb: kb.depends_on(qid, limit=_PAGE),
            _url(f"/api/concepts/{qid}/dependents", limit=_PAGE),
            ("concept", {"name": qid, "dependents": True}),
            ("depends-on", qid),
        ),
        "a term": _concept(term),
        "the concepts": Question(lambda kb: kb.search_concepts(), "/concepts", None, ("concepts",)),
        "the terms": Question(lambda kb: kb.terms(limit=_PAGE), "/terms", None, ("terms",)),
        "the articles": Question(lambda kb: kb.articles(limit=_PAGE), "/", ("search", {}), ("articles", "--limit=50")),
        "a category": Question(lambda kb: kb.category(category, limit=_PAGE), f"/categories/{quote(category)}"),
        "search by words": Question(
            lambda kb: kb.search(words), _url("/", q=words), ("search", {"query": words}), ("search", words)
        ),
        "search by concept": Question(lambda kb: kb.articles_about(qid, limit=_PAGE), _url("/", by="concept", q=qid)),
        "search by formula": Question(
            lambda kb: kb.search_formula(latex),
            _url("/", by="formula", q=latex),
            ("search", {"query": latex, "by": "formula"}),
            ("search", f"--formula={latex}"),
        ),
        "search in an article": Question(
            lambda kb: kb.search_in(id, words), None, ("search", {"query": words, "article": id})
        ),
        "references": Question(
            lambda kb: kb.references(id, limit=_PAGE),
            _url("/api/references", article=id),
            ("citations", {"article": id}),
            ("references", id),
        ),
        "cited by": Question(
            lambda kb: kb.cited_by(cited, limit=_PAGE),
            _url("/api/cited-by", article=cited, limit=_PAGE),
            ("citations", {"article": cited, "cited_by": True}),
            ("cited-by", cited),
        ),
        "absent works": Question(
            lambda kb: kb.absent_works(limit=_PAGE), _url("/api/absent-works", limit=_PAGE), None, ("references",)
        ),
        "shared formulas": Question(lambda kb: kb.formulas(limit=_PAGE), "/formulas", None, ("formulas",)),
        "an article's shared formulas": Question(
            lambda kb: kb.formulas(id, limit=_PAGE), _url("/formulas", article=id), None, ("formulas", id)
        ),
        "the library's map": Question(lambda kb: kb.paper_links(), "/map"),
        "an article's map": Question(lambda kb: kb.paper_links(cited), _url("/map", article=cited)),
        "the review queue": Question(lambda kb: kb.review(), "/review", None, ("review",)),
    }


def _walk(way: str, article: str, anchor: str) -> Question:
    return Question(
        lambda kb: getattr(kb, way)(article, anchor),
        _url(f"/api/{way}", article=article, equation=anchor),
        (way, {"article": article, "result": anchor}),
        (way, article, anchor),
    )


def _concept(name: str) -> Question:
    page = f"/concepts/{quote(name)}"
    return Question(lambda kb: kb.concept(name, limit=_PAGE), page, ("concept", {"name": name}), ("concept", name))


def _url(path: str, **parameters: object) -> str:
    return f"{path}?{urlencode(parameters)}"
