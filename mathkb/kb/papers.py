"""Finds an article by any of its names, and reads it from the graph."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePath
from typing import Any

from msgspec.structs import replace

from mathkb.cypher.declarations import OWNER
from mathkb.cypher.schema import EDGES, NODES
from mathkb.errors import NotFoundError, UsageError, did_you_mean
from mathkb.kb.cited_meanings import cited_equations, equation_id, with_cited_meanings
from mathkb.kb.records import EquationReport
from mathkb.kb.stored import decode_assertions, unpack
from mathkb.kb.words import name_key
from mathkb.model import Article, FormulaLink, Identifier, Link, Mention, StatementLink, TermUse
from mathkb.model.assertions import USER
from mathkb.model.ids import canonical_id
from mathkb.model.paper import Claim, Paper, ResultSource
from mathkb.model.results import Result
from mathkb.store.store import Store
from mathkb.store.transaction import Reader
from mathkb.support.batches import grouped, growing_batches

ResultName = str | int  # a printed number, with or without brackets; `Theorem 2`; an anchor; a \label; or @KEY

_BY_HAND: dict[str, Any] = {"source": USER, "score": 1.0, "evidence": "added in Cypher"}


class Papers:
    """The part of `KnowledgeBase` that every other part builds on."""

    store: Store

    def paper(self, article: str) -> Paper:
        """An article with its text, edges, symbols and links."""
        return find_paper(self.store, article)

    def papers(self, articles: Iterable[str] | None = None) -> Iterator[Paper]:
        """The articles with these ids, by default every one, a few in memory at a time."""
        for batch in growing_batches(self.store.column("article-ids") if articles is None else articles):
            yield from read_papers(self.store, batch).values()

    def equations(
        self, article: str, equation: ResultName | None = None, *, source: str | None = None
    ) -> list[EquationReport]:
        """One equation or statement of an article, or all its equations, each with its edges, symbols and concepts."""
        paper = self.paper(article).according_to(source)
        every = (paper.by_anchor[found.anchor] for found in paper.article.equations)
        return [
            EquationReport.of_paper(paper, one) for one in (every if equation is None else [paper.result(equation)])
        ]

    def article_id(self, article: str) -> str:
        """The id of a stored article that is named in any spelling. Its text is not loaded."""
        id = find_id(self.store, article)
        return id if id and titles_of(self.store, [id]) else self.paper(article).id


def find_id(reader: Reader, article: str) -> str | None:
    """The id of the article, present or removed, that has this name in any spelling."""
    if not isinstance(article, str):  # as a float, 2303.08260 would lose its last digit
        raise UsageError(f"an article's id is text, and {article!r} is not; give one id, in quotes")
    path = PurePath(canonical_id(article))
    spellings = [article, *map(canonical_id, (article, path.name, path.stem))]
    rows = reader.rows("keyed", keys=sorted(set(map(name_key, spellings))), limit=10)
    named = grouped((row["key"], row["article"]) for row in rows)
    for spelling in spellings:
        ids: list[str] = named.get(name_key(spelling), [])
        if spelling in ids or len(ids) == 1:
            return spelling if spelling in ids else ids[0]
    return None


def find_paper(reader: Reader, article: str) -> Paper:
    found = read_papers(reader, [article]) if isinstance(article, str) else {}
    if found := found or read_papers(reader, [find_id(reader, article) or ""]):
        return next(iter(found.values()))
    ids: list[str] = reader.column("article-ids")
    remedy = "`mathkb articles` lists them" if ids else "the store is empty, so run `mathkb ingest` first"
    raise NotFoundError(f"there is no article {article!r}{did_you_mean(canonical_id(article), ids)}; {remedy}")


def titles_of(reader: Reader, ids: Iterable[str]) -> dict[str, str]:
    return dict(reader.column("titles", ids=sorted(set(ids)))[0])


def read_papers(reader: Reader, ids: Iterable[str]) -> dict[str, Paper]:
    """Those of the articles that are stored, in the order given."""
    ids = list(dict.fromkeys(ids))
    rows = {row["id"]: row for row in reader.rows("papers", ids=ids)}
    papers = {id: _paper(rows[id]) for id in ids if id in rows}
    cited = sorted({equation_id(far) for paper in papers.values() for far, _ in cited_equations(paper)})
    if not cited:
        return papers
    symbols = reader.rows("symbols-of-results", ids=cited)
    named = grouped((row["id"], _identifier(row["said"], row["links"], [])) for row in symbols)
    return {id: with_cited_meanings(paper, named) for id, paper in papers.items()}


def as_claim(premise: str, result: str, properties: Mapping[str, Any]) -> Claim:
    """An edge between results. One that a user made in Cypher may lack any property."""
    if OWNER not in properties:
        properties = _BY_HAND | EDGES["DERIVED_FROM"].declared(properties) | {"kind": "added"}
    said = properties.get
    return Claim(premise, result, said("kind", ""), said("source", ""), said("score", 1.0), said("evidence", ""))


def as_link(qid: str, label: str, properties: Mapping[str, Any]) -> Link:
    said = properties if OWNER in properties else _BY_HAND | EDGES["DENOTES"].declared(properties)
    return Link(qid, label, said.get("score", 1.0), said.get("evidence", ""))


def set_aside_warning(properties: Mapping[str, Any]) -> str:
    what = next((properties[name] for name in ("latex", "symbol", "text", "title") if name in properties), "")
    return f"“{str(what)[:60]}” is gone, so its node is set aside with what you added to it, until it returns"


def _paper(row: dict[str, Any]) -> Paper:
    """The packed text says where each result stands. All else comes from the nodes and edges."""
    article, nodes = unpack(row["text"], Article), {found[0]: found for found in row["results"]}
    equations = tuple(
        e if not (n := nodes.get(e.key)) or n[1:3] == [e.number, e.latex] else replace(e, number=n[1], latex=n[2] or "")
        for e in article.equations
    )
    article = replace(article, title=row["title"] or "", equations=equations)
    anchors = {item.key: item.anchor for item in article.results if item.key in nodes}
    order = {anchor: at for at, anchor in enumerate(anchors.values())}
    uses: dict[str, list[tuple[str, bool]]] = {}
    claims: dict[str, list[Claim]] = {"DERIVED_FROM": [], "DEPENDS_ON": [], "DERIVATION_CLAIM": []}
    formula_links, statement_links, crossings, key = [], [], [], None
    terms = _terms(row["terms"])
    for name, anchor in anchors.items():
        _, _, latex, is_key, _, used, links, named, premises, elsewhere = nodes[name]
        terms += _terms(named, anchor=anchor)
        key = anchor if is_key else key
        for identifier, defines in used:
            uses.setdefault(identifier, []).append((anchor, defines))
        for link in sorted(links, key=lambda link: (-as_link(*link).score, link[0])):
            if latex is None:
                statement_links.append(StatementLink(anchor, link[2].get("role", "theorem"), as_link(*link)))
            else:
                formula_links.append(FormulaLink(anchor, link[2].get("role", "law"), as_link(*link)))
        for edge_type, properties, premise in premises:
            if isinstance(premise, str) and premise in anchors:
                claims[edge_type].append(as_claim(anchors[premise], anchor, properties))
            elif isinstance(premise, list) and premise[1] and edge_type != "DERIVATION_CLAIM":
                crossings.append(_crossing(Result(*premise), anchor, article.id, properties, is_premise=True))
        crossings += (_crossing(Result(*far), anchor, article.id, said, is_premise=False) for said, far in elsewhere)
    for found in claims.values():
        found.sort(key=lambda claim: (order[claim.result], order[claim.premise], claim.kind == "added", claim.source))
    mentions = sorted(row["mentions"], key=lambda mention: (mention[2].get("_position", -1), mention[0]))
    identifiers = sorted(row["identifiers"], key=lambda identifier: identifier[0].get("_position", 0))
    return Paper(
        article,
        key_equation=key,
        derivations=_once_a_pair(claims["DERIVED_FROM"]),
        dependencies=_once_a_pair(claims["DEPENDS_ON"]),
        claims=claims["DERIVATION_CLAIM"],
        sources=row["sources"],
        identifiers=tuple(_identifier(said, links, uses.get(said["id"], [])) for said, links, _ in identifiers),
        formula_links=tuple(formula_links),
        statement_links=tuple(statement_links),
        mentions=tuple(
            Mention(said.get("_text", label), said.get("count", 1), as_link(qid, label, said), enwiki)
            for qid, label, said, enwiki in mentions
        ),
        warnings=[*map(set_aside_warning, row["set_aside"]), *row["warnings"]],
        assertions=decode_assertions(row["assertions"]),
        unfit=row["unfit"],
        inline_premises={anchor: tuple(nodes[name][4]) for name, anchor in anchors.items() if nodes[name][4]},
        terms=(*terms, *(use for at, one in enumerate(identifiers) for use in _terms(one[2], identifier=at))),
        crossings=crossings,
        taken_from=ResultSource.of_rows(row["taken_from"]),
    )


def _crossing(
    far: Result, anchor: str, article: str, said: dict[str, Any], *, is_premise: bool
) -> tuple[Result, Claim]:
    ends = [(far.anchor, far.article), (anchor, article)][:: 1 if is_premise else -1]
    claim = as_claim(ends[0][0], ends[1][0], said)
    return far, replace(claim, premise_article=ends[0][1], result_article=ends[1][1])


def _terms(rows: list[Any], **owner: Any) -> list[TermUse]:
    links = ((as_link(*row), row[2].get("role", "mentions")) for row in rows)
    uses = (TermUse(link.qid, link.label, role, link.score, link.evidence, **owner) for link, role in links)
    return sorted(uses, key=lambda use: (-use.score, use.id))


def _once_a_pair(claims: list[Claim]) -> list[Claim]:
    """A user's own edge comes after ours, and stands for both."""
    return list({(claim.premise, claim.result): claim for claim in claims}.values())


def _identifier(properties: dict[str, Any], links: list[Any], uses: list[tuple[str, bool]]) -> Identifier:
    said = NODES["Identifier"].declared(properties).get
    return Identifier(
        said("symbol", ""),
        name=said("name"),
        score=said("score", 0.0),
        evidence=said("evidence", ""),
        sentence=said("_sentence"),
        definition=said("definition"),
        link=max((as_link(*link) for link in links), key=lambda link: link.score, default=None),
        equations=tuple(anchor for anchor, _ in uses),
        defined_by=tuple(anchor for anchor, defines in uses if defines),
        type=said("type"),
        tensor=said("tensor"),
    )
