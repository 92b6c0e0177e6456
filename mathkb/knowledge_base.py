"""The Python API, which the command line and the web app both call."""

# Each method imports its own task, so that a quick question does not pay for loading the models.
from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TextIO

from mathkb.cypher import named_query
from mathkb.library import categories, concepts, search
from mathkb.library.categories import CategoryReport
from mathkb.library.concepts import ConceptEntry, ConceptReport, Dependent
from mathkb.library.search import CategoryCount, FormulaHit, Listing, TextHit
from mathkb.library.steps import Steps, steps_from
from mathkb.library.subgraph import Selection, Subgraph
from mathkb.store import lineage
from mathkb.store.address import locate
from mathkb.store.connection import Login, QueryResult
from mathkb.store.paper import Paper
from mathkb.store.store import Store
from mathkb.support.home import default_db

if TYPE_CHECKING:
    import networkx

    from mathkb.classify import Explanation
    from mathkb.library.backup_file import Backup, Contents
    from mathkb.library.comparison import ComparedEdge
    from mathkb.library.corrections import Correction
    from mathkb.library.gold import ImportReport
    from mathkb.library.report import IngestReport, Progress
    from mathkb.linking.phrases.options import PhraseOptions
    from mathkb.model import LabelledGraph, Link, Role
    from mathkb.pipeline.analyze import Inputs
    from mathkb.store.doubts import Doubt

StrPath = str | os.PathLike[str]
EquationName = str | int  # a printed number, with or without brackets; an anchor; or a \label


class KnowledgeBase:
    """A store of papers: a folder, or a Neo4j URI. The default is $MATHKB_DB, else ./mathkb-data.

    It is safe to share between threads. Close it, or use it in a `with` block.
    """

    def __init__(self, db: StrPath | None = None, *, create: bool = True) -> None:
        place = default_db() if db is None else db
        self._place = place if isinstance(place, str) else Path(place)
        self.store = Store(self._place, create=create)

    def __repr__(self) -> str:
        found = locate(self._place)  # leaves out a password in the address
        return f"<KnowledgeBase at {found if isinstance(found, Path) else found.address}>"

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return int(self.store.column("count-articles")[0])

    def __bool__(self) -> bool:
        return True

    # Putting papers in and taking them out

    def ingest(
        self,
        inputs: Inputs,
        *,
        extractor: str = "default",
        options: Mapping[str, object] | None = None,
        phrases: PhraseOptions | None = None,
        jobs: int | None = None,
        timeout: float | None = None,
        scheduler: str | None = None,
        force: bool = False,
        progress: Progress | None = None,
    ) -> IngestReport:
        """Add files, folders, archives, metadata files or arXiv ids. One that fails is reported, not raised.

        With `scheduler`, the address of a Dask scheduler, the papers are analysed on its workers.
        """
        from mathkb.ingest import find_sources
        from mathkb.library.ingestion import Ingestion
        from mathkb.pipeline.analyze import listed, set_up

        run = Ingestion(self.store, *set_up(extractor, options, phrases, jobs, timeout, scheduler), progress, force)
        return run.ingest(find_sources(listed(inputs)))

    def ingest_bytes(self, name: str, data: bytes, *, progress: Progress | None = None) -> IngestReport:
        """Add an uploaded file. Its name is only a label."""
        from mathkb.library.ingestion import Ingestion
        from mathkb.pipeline.analyze import set_up
        from mathkb.pipeline.workers.uploads import unpack_upload

        run = Ingestion(self.store, *set_up("default", None, None, None, None), progress)
        return run.ingest(unpack_upload(name, data))

    def relink(
        self,
        *,
        extractor: str | None = None,
        options: Mapping[str, object] | None = None,
        phrases: PhraseOptions | None = None,
        jobs: int | None = None,
        force: bool = False,
        progress: Progress | None = None,
    ) -> IngestReport:
        """Link the stored texts with the present vocabulary; and find their edges anew, if an extractor is named."""
        from mathkb.library.ingestion import Ingestion
        from mathkb.pipeline.analyze import set_up

        run = Ingestion(self.store, *set_up(extractor or "default", options, phrases, jobs, None), progress, force)
        return run.relink(extract=extractor is not None)

    def import_edges(self, labels: StrPath | Iterable[LabelledGraph], name: str | None = None) -> ImportReport:
        """Load a gold label set. Its name is by default the file's stem."""
        from mathkb.ingest.labels import read_labels
        from mathkb.library.gold import import_gold

        if isinstance(labels, str | os.PathLike):
            return import_gold(self.store, read_labels(labels), Path(labels).stem if name is None else name)
        return import_gold(self.store, list(labels), "gold" if name is None else name)

    def remove(self, article: str, *, forget: bool = False) -> str:
        """Delete an article, and return its id. Its gold labels and corrections stay, unless it is forgotten."""
        from mathkb.library.removal import remove

        return remove(self.store, article, forget=forget)

    # Asking

    def articles(
        self, text: str = "", *, category: str | None = None, limit: int | None = None, offset: int = 0
    ) -> list[Listing]:
        """The articles by id, or those that hold all the words of `text`, the best first."""
        return search.articles(self.store, text, category, limit, offset)

    def articles_about(
        self, concept: str, *, category: str | None = None, limit: int | None = None, offset: int = 0
    ) -> list[Listing]:
        """The articles that have an equation or a symbol for a concept, or that name it."""
        qid = concepts.find_concept(self.store, concept).qid
        return concepts.page(search.articles_about(self.store, qid, category), limit, offset)

    def categories(self) -> list[CategoryCount]:
        return search.categories(self.store)

    def category(self, code: str, *, limit: int | None = None, offset: int = 0) -> CategoryReport:
        """A class, with its telling concepts, its counterparts in the other scheme and a page of its articles."""
        return categories.report(self.store, code, limit, offset)

    def relate_categories(self) -> int:
        """Make MARKED_BY and CORRESPONDS_TO anew, as any change to a tenth of the store does. Returns their number."""
        return categories.relate(self.store)

    def explain_category(
        self,
        article: str,
        label: str | None = None,
        *,
        model: StrPath = "default",
        method: str = "exact",
        top: int | None = 10,
    ) -> Explanation | None:
        """The words, identifiers and concepts for and against a class, by default the likeliest."""
        from mathkb.classify import load_model

        return categories.explain_paper(self.paper(article), load_model(model), label, method, top)

    def paper(self, article: str) -> Paper:
        """An article with its text, edges, symbols and links."""
        return self.store.paper(article)

    def papers(self, articles: Iterable[str] | None = None) -> Iterator[Paper]:
        """The articles with these ids, by default every one, a few in memory at a time."""
        return self.store.papers(self.store.column("article-ids") if articles is None else articles)

    def ancestors(
        self, article: str, equation: EquationName, *, depth: int | None = None, source: str | None = None
    ) -> Steps:
        """What an equation was derived from, nearest first. `source` follows one extractor or label set."""
        return steps_from(self.paper(article).according_to(source), equation, to_premises=True, depth=depth)

    def descendants(
        self, article: str, equation: EquationName, *, depth: int | None = None, source: str | None = None
    ) -> Steps:
        return steps_from(self.paper(article).according_to(source), equation, to_premises=False, depth=depth)

    def path(self, article: str, start: EquationName, end: EquationName, *, source: str | None = None) -> Steps:
        """The shortest chain of steps between two equations; empty if there is none."""
        paper = self.paper(article).according_to(source)
        return Steps(lineage.path(paper, start, end), paper, paper.equation(start).anchor)

    def compare(self, article: str, *, gold: str | None = None, source: str | None = None) -> list[ComparedEdge]:
        """Which of an extractor's edges a gold set agrees with, and which it misses. By default the latest of each."""
        from mathkb.library.comparison import compare

        return compare(self.paper(article), gold, source)

    def concepts(self, article: str | None = None, *, kind: str | None = None) -> list[ConceptEntry]:
        """The store's concepts, or one article's, by name. `kind` is law, quantity, constant or concept."""
        found = concepts.index(self.store, self.paper(article) if article else None)
        return [concept for concept in found if kind in (None, concept.kind)]

    def concept(self, name: str, *, limit: int | None = None, offset: int = 0) -> ConceptReport:
        """A concept, by QID or name, with its neighbours, its symbols and a page of its equations."""
        return concepts.report(self.store, concepts.find_concept(self.store, name), limit, offset)

    def depends_on(self, name: str, *, limit: int | None = None, offset: int = 0) -> list[Dependent]:
        """The results that rest on a law or quantity, or on a part or case of it, each with its route."""
        return concepts.page(concepts.dependents(self.store, concepts.find_concept(self.store, name)), limit, offset)

    def search(
        self, text: str, *, category: str | None = None, limit: int | None = 20, offset: int = 0
    ) -> list[TextHit]:
        """Articles by the words of their title, authors, abstract, headings, meanings and concepts."""
        return search.search_text(self.store, text, category, limit, offset)

    def search_concepts(
        self, text: str = "", *, kind: str | None = None, limit: int | None = 20, offset: int = 0
    ) -> list[ConceptEntry]:
        """The store's concepts that have the text in a name, the best first."""
        return search.search_concepts(self.store, text, kind, limit, offset)

    def search_formula(
        self, latex: str, *, category: str | None = None, limit: int | None = 20, offset: int = 0
    ) -> list[FormulaHit]:
        """The same formula in any notation, and near variants of it, the best first."""
        return search.search_formula(self.store, latex, category, limit, offset)

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, timeout: float = 30, limit: int | None = None
    ) -> QueryResult:
        """Run read-only Cypher."""
        return self.store.connection.user_query(cypher, parameters, timeout, limit)

    def run_named(
        self, name: str, parameters: Mapping[str, Any] | None = None, *, timeout: float = 30, limit: int | None = None
    ) -> QueryResult:
        """Run one of `mathkb.cypher.named_queries()`."""
        named = named_query(name)
        return self.query(named.cypher, named.bind(parameters or {}), timeout=timeout, limit=limit)

    def login(self) -> Login:
        """What another Bolt client needs in order to read the store."""
        return self.store.connection.login()

    # Correcting

    def accept(self, article: str, premise: EquationName, result: EquationName) -> Correction:
        """Confirm an edge, or add one."""
        from mathkb.library.corrections import judge_edge

        return judge_edge(self.store, article, premise, result, "accepted")

    def reject(self, article: str, premise: EquationName, result: EquationName) -> Correction:
        from mathkb.library.corrections import judge_edge

        return judge_edge(self.store, article, premise, result, "rejected")

    def link(
        self,
        article: str,
        concept: str,
        *,
        equation: EquationName | None = None,
        symbol: str | None = None,
        role: Role | None = None,
    ) -> Correction:
        """Choose the concept of a symbol; else add one to an equation; else to the article's prose."""
        from mathkb.library.corrections import judge_link

        return judge_link(self.store, article, concept, "linked", equation, symbol, role)

    def unlink(
        self, article: str, concept: str, *, equation: EquationName | None = None, symbol: str | None = None
    ) -> Correction:
        from mathkb.library.corrections import judge_link

        return judge_link(self.store, article, concept, "unlinked", equation, symbol, None)

    def suggest(
        self,
        article: str,
        *,
        equation: EquationName | None = None,
        symbol: str | None = None,
        text: str | None = None,
        limit: int = 10,
    ) -> list[Link]:
        """Concepts to choose from for a symbol or an equation, or for a name that is being typed; the best first."""
        from mathkb.library.suggestions import suggest

        return suggest(self.paper(article), equation, symbol, text, limit)

    def corrections(self, article: str | None = None) -> list[Correction]:
        from mathkb.library.corrections import corrections

        return corrections(self.store, article)

    def undo(self, article: str | None = None, *, correction: str | None = None) -> Correction:
        """Take back the correction with this id, else the latest one."""
        from mathkb.library.corrections import undo

        return undo(self.store, article, correction)

    def review(self, article: str | None = None, *, limit: int = 20) -> list[Doubt]:
        """The least certain edges and links that nobody has judged yet."""
        from mathkb.library.corrections import review_queue

        return review_queue(self.store, article, limit)

    # Taking the graph elsewhere

    def subgraph(
        self,
        *articles: str,
        equation: EquationName | None = None,
        concept: str | None = None,
        source: str | None = None,
        corrected: bool = False,
    ) -> Subgraph:
        """Some articles, an equation's ancestry, a concept's neighbourhood, or with no arguments the whole graph."""
        return Subgraph(self.store, Selection(articles, equation, concept, source, corrected))

    def export(
        self,
        to: StrPath | TextIO,
        subgraph: Subgraph | str | None = None,
        *,
        format: str | None = None,
        base: str | None = None,
    ) -> None:
        """Write a subgraph or an article, by default the whole graph. The suffix implies the default format."""
        from mathkb.library.exporting import export

        export(self._as_subgraph(subgraph), to, format, base)

    def export_result(self, to: TextIO, result: QueryResult, *, format: str = "turtle") -> None:
        """Write a query's rows as RDF, with the articles, equations and concepts that they name."""
        from mathkb.library.result_graph import write_result

        write_result(self.store, result, to, format)

    def to_networkx(self, subgraph: Subgraph | str | None = None) -> networkx.MultiDiGraph[str]:
        from mathkb.export import to_networkx

        return to_networkx(self._as_subgraph(subgraph))

    def _as_subgraph(self, part: Subgraph | str | None) -> Subgraph:
        if isinstance(part, Subgraph):
            return part
        return self.subgraph() if part is None else self.subgraph(part)

    def backup(self, path: StrPath, *, overwrite: bool = False) -> Contents:
        from mathkb.library.backup import backup

        return backup(self.store, Path(path), overwrite=overwrite)

    def restore(self, path: StrPath | Backup, *, overwrite: bool = False) -> Contents:
        """Load a backup. A damaged one changes nothing."""
        from mathkb.library.backup import restore
        from mathkb.library.backup_file import Backup, open_backup

        with nullcontext(path) if isinstance(path, Backup) else open_backup(path) as saved:
            return restore(self.store, saved, overwrite=overwrite)
