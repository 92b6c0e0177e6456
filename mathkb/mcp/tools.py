"""The tools. An assistant reads each one's docstring and arguments in every conversation, so they are kept short."""

import json
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from mathkb.cypher.query_warnings import query_warnings
from mathkb.kb import KnowledgeBase
from mathkb.kb.walks import Steps
from mathkb.mcp import rows
from mathkb.mcp.graph_schema import ADVICE, schema_rows
from mathkb.mcp.remedies import EMPTY_LIBRARY
from mathkb.mcp.replies import ToolAnswer, rows_needed
from mathkb.model.results import EQUATION
from mathkb.support.batches import grouped
from mathkb.support.wording import plural

# 7 may come as a number. 2.10 may not, as it would arrive as 2.1.
Name = Annotated[str, Field(max_length=500), BeforeValidator(lambda given: str(given) if type(given) is int else given)]
Query = Annotated[str, Field(max_length=10_000)]
Offset = Annotated[int, Field(ge=0, le=100_000)]
Depth = Annotated[int, Field(ge=0)]

_HITS = 20
_CONCEPT_HITS = 5
_TWINS = 10
_TEX_SIGNS = frozenset("=\\^")


class Tools:
    def __init__(self, kb: KnowledgeBase, timeout: float) -> None:
        self._kb, self._timeout = kb, timeout

    def all(self) -> list[Callable[..., ToolAnswer]]:
        texts = (self.outline, self.section, self.citations)
        return [self.search, self.show, self.ancestors, self.descendants, self.concept, *texts, self.cypher]

    def search(
        self, query: Query = "", by: Literal["words", "formula"] = "words", article: Name = "", offset: Offset = 0
    ) -> ToolAnswer:
        """Find articles, concepts and terms by a few words (all must match, in titles, authors, abstracts, headings or
        the meanings of symbols), or equations by TeX in any notation. With an article, find its sentences or
        equations. No query lists the library."""
        kb, limit, head, note = self._kb, rows_needed(offset, _HITS), f"matches for {query}", ""
        if by == "formula":
            inside = article and kb.article_id(article)
            hits = kb.search_formula(query, limit=None if inside else limit)
            found = [rows.formula_hit(hit) for hit in hits if inside in ("", hit.article)]
            remedy = "Give a whole equation, such as F=-kx, or search for its name by words."
        elif article:
            found = [*map(rows.sentence_hit, kb.search_in(article, query, limit=limit))]
            remedy = "Try fewer words: one sentence must hold them all."
        elif query.strip():
            found = [*map(rows.text_hit, kb.search(query, limit=limit))]
            note = "To find the places in one article, search again with article." if found else ""
            named = (kb.search_concepts(query, kind=kind, limit=_CONCEPT_HITS) for kind in (None, "term"))
            found[:0] = map(rows.concept_entry, chain.from_iterable(named))
            remedy = "Try fewer words. For the words of all theorems, use cypher."
        else:
            found, head = [*map(rows.listing, kb.articles(limit=limit))], f"{plural(len(kb), 'article')} in the library"
            remedy = EMPTY_LIBRARY
        if by == "words" and _TEX_SIGNS.intersection(query):
            note = remedy = "This was a search by words. For TeX, set by='formula'."
        return ToolAnswer(head, found, offset, note if found else f"Nothing was found. {remedy}", _HITS)

    def show(self, article: Name, result: Name, offset: Offset = 0) -> ToolAnswer:
        """One equation or statement in full: its concepts, direct premises, sources, symbols' meanings and proof.
        Name it as printed, such as (2.3) or Theorem 4, or by its anchor or \\label."""
        found = self._kb.in_context(article, result)
        paper, one = found.paper, found.result
        twins = self._kb.twins(paper, f"@{one.key}", limit=_TWINS) if one.type == EQUATION else []
        where = (found.within and f"under {rows.name(found.within)}", found.page and f"page {found.page}")
        head = rows.row(rows.located(one), found.title, *where, rows.heading(found.section), paper.article.title)
        return ToolAnswer(head, rows.result_in_context(found, twins), offset)

    def ancestors(self, article: Name, result: Name, depth: Depth = 0, offset: Offset = 0) -> ToolAnswer:
        """Where an equation or statement comes from: all that it rests on, across papers, nearest first, with each
        step's evidence and the cited works. Depth 0 is no limit."""
        return self._walk(self._kb.ancestors(article, result, depth=depth or None), offset, to_premises=True)

    def descendants(self, article: Name, result: Name, depth: Depth = 0, offset: Offset = 0) -> ToolAnswer:
        """All that rests on an equation or statement, across papers, nearest first, with each step's evidence."""
        return self._walk(self._kb.descendants(article, result, depth=depth or None), offset, to_premises=False)

    def concept(self, name: Name, dependents: bool = False, offset: Offset = 0) -> ToolAnswer:
        """A law, theorem, quantity or term, by name or id: its symbols and the results that state it. With
        dependents, all the results that rest on it, each with its route."""
        limit = rows_needed(offset)
        report = self._kb.concept(name, limit=0 if dependents else limit)
        head = rows.concept_entry(report.concept)
        if dependents:
            found = self._kb.depends_on(report.concept.qid, limit=limit)
            return ToolAnswer(
                head, map(rows.dependent, found), offset, "" if found else "No result is known to rest on it."
            )
        note = "No result is linked to this concept itself. Try dependents=true, or search in an article for its name."
        return ToolAnswer(head, rows.concept(report), offset, "" if report.equations else note)

    def outline(self, article: Name, offset: Offset = 0) -> ToolAnswer:
        """An article's authors, abstract, key equation and sections, with the statements and equations of each."""
        found = self._kb.outline(article)
        return ToolAnswer(rows.row(f"article {found.paper.id}", found.paper.article.title), rows.outline(found), offset)

    def section(self, article: Name, section: Name, offset: Offset = 0) -> ToolAnswer:
        """The text of a section and its subsections. Name it by number or title, or as the outline does."""
        found = self._kb.section(article, section)
        lines = [line for text in found for line in rows.section(text)]
        return ToolAnswer(f"{found[0].article} {lines[0]}", lines[1:], offset)

    def citations(self, article: Name, cited_by: bool = False, offset: Offset = 0) -> ToolAnswer:
        """An article's bibliography, or with cited_by the library's articles that cite it; with the results that
        rest on each citation."""
        if cited_by:
            found = self._kb.cited_by(article, limit=rows_needed(offset))
            lines = chain.from_iterable(map(rows.citing, found))
            return ToolAnswer(f"articles that cite {article}", lines, offset, "" if found else "The library has none.")
        found = sorted(self._kb.references(article), key=lambda entry: (not entry.refers_to, not entry.results))
        head = f"{plural(len(found), 'reference')} of {article}; those in the library or in use come first"
        return ToolAnswer(head, chain.from_iterable(map(rows.reference, found)), offset)

    def cypher(self, query: Query = "", offset: Offset = 0) -> ToolAnswer:
        """Run read-only Cypher, for what the other tools do not answer. Call it first with no query, for the schema."""
        if not query.strip():
            return ToolAnswer("the graph's schema", schema_rows(), offset, ADVICE)
        found = self._kb.query(query, timeout=self._timeout, limit=rows_needed(offset))
        lines = (json.dumps(list(row.values()), ensure_ascii=False) for row in found.rows)
        note = "" if found.rows else "No rows. "
        if not found.rows or not all(any(row[column] for row in found.rows) for column in found.columns):
            note += "; ".join(query_warnings(query))
        return ToolAnswer(f"columns: {', '.join(found.columns) or 'none'}", lines, offset, note)

    def _walk(self, steps: Steps, offset: int, *, to_premises: bool) -> ToolAnswer:
        start, near = steps.start, steps[: rows_needed(offset)]
        places = {(one.article, one.anchor): rows.place(one) for one in (start, *near)}
        taken = self._kb.taken_from([start, *near]) if to_premises else []
        sources = grouped(((one.article, one.result), one) for one in taken)

        def cited(place: tuple[str, str]) -> Iterator[str]:
            return (f"- {places[place]} is {rows.source(one)}" for one in sources.get(place, ()))

        def lines() -> Iterator[str]:
            yield from cited((start.article, start.anchor))
            for step in near:
                nearer = places[step.via_article or step.article, step.via or ""]
                yield rows.step(step, nearer, "premise of" if to_premises else "rests on")
                yield from cited((step.article, step.anchor))

        kind = "ancestors" if to_premises else "descendants"
        count = f"{len(steps):,} in {plural(len({step.article for step in steps}), 'article')}" if steps else "none"
        note = "" if steps else "No step was found, which does not prove that there is none: read its section."
        return ToolAnswer(f"{kind} ({count}) of {rows.quoted(start)}", lines(), offset, note)
