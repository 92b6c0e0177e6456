"""Papers into the store: skip what is unchanged, analyse the rest in workers, and write it in batches."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from mathkb.ingest import Failure, Source
from mathkb.library import entries
from mathkb.library.batches import batches
from mathkb.library.catalogue import Catalogue
from mathkb.library.categories import relate_after
from mathkb.library.identity import choose_id, reason_to_keep
from mathkb.library.report import IngestReport, Outcome, Progress
from mathkb.library.saving import save_all
from mathkb.model import Article, Metadata
from mathkb.pipeline.stages import Pipeline, file_version
from mathkb.pipeline.workers import Workers
from mathkb.store.entry import Entry, stamp_of
from mathkb.store.paper import Paper
from mathkb.store.store import Store
from mathkb.store.transaction import Transaction
from mathkb.support.digest import digest

_SOURCES_A_LOOKUP = 32


class Ingestion:
    """One run. With `force`, every paper is analysed and replaces the stored one, even a newer or richer one."""

    def __init__(
        self, store: Store, pipeline: Pipeline, workers: Workers, progress: Progress | None = None, force: bool = False
    ) -> None:
        self._store = store
        self._pipeline = pipeline
        self._workers = workers
        self._progress = progress
        self._force = force
        self._report = IngestReport()
        self._given: set[str] = set()

    def ingest(self, found: Iterable[Source | Metadata | Failure]) -> IngestReport:
        self._store.ensure_schema()
        with Catalogue() as catalogue:
            sources = self._changed(self._papers_among(found, catalogue))
            results = self._workers.map(partial(entries.make_entry, self._pipeline), sources)
            save_all(self._store, results, self._save, self._tell)
            self._report.records = catalogue.size
            self._report.records_matched = catalogue.attach(self._store, self._pipeline)
        relate_after(self._store, len(self._report.added) + len(self._report.replaced) + self._report.records_matched)
        return self._report

    def relink(self, *, extract: bool) -> IngestReport:
        """Analyse the stored texts again. Unless edges are wanted too, only where the vocabulary or linker changed."""
        if extract or self._force:
            ids = self._store.column("article-ids")
        else:
            ids = self._store.column("linked-otherwise", linker=self._pipeline.linker_version())
        task = partial(entries.reanalysed if extract else entries.relinked, self._pipeline)
        stored = ((paper.id, paper.entry) for paper in self._store.papers(ids))
        save_all(self._store, self._workers.map(task, stored), _save_again, self._tell)
        relate_after(self._store, len(self._report.replaced))
        return self._report

    def _tell(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            self._report.count(outcome)
            if outcome.article:
                self._given.add(outcome.article)
            if self._progress:
                self._progress(outcome)

    def _papers_among(self, found: Iterable[Source | Metadata | Failure], catalogue: Catalogue) -> Iterator[Source]:
        for item in found:
            if isinstance(item, Source):
                yield item
            elif isinstance(item, Failure):
                self._tell([Outcome.of_failure(item)])
            else:
                catalogue.add(item)

    def _changed(self, sources: Iterable[Source]) -> Iterator[tuple[str, tuple[Source, str]]]:
        models = (self._pipeline.extraction_version(), self._pipeline.linker_version())
        for batch in batches(sources, _SOURCES_A_LOOKUP):
            files = [file_version(source) for source in batch]
            stamps = [stamp_of(file, *models) for file in files]
            stored = {row["stamp"]: row["id"] for row in self._store.rows("stamped", stamps=stamps)}
            for source, file, stamp in zip(batch, files, stamps, strict=True):
                if stamp in stored and not self._force:
                    self._tell([Outcome(source.name, "unchanged", stored[stamp])])
                else:
                    yield source.name, (source, file)

    def _save(self, batch: Sequence[Entry], transaction: Transaction) -> list[Outcome]:
        before: dict[str, Paper | None] = {entry.id: None for entry in batch}
        before |= transaction.papers(before)
        asserted = transaction.assertions(before)
        after: dict[str, Paper] = {}

        def current(identity: str) -> Paper | None:
            if identity not in before:
                before[identity] = transaction.papers([identity]).get(identity)
                asserted.update(transaction.assertions([identity]))
            return after.get(identity) or before[identity]

        def stored(identity: str) -> Article | None:
            paper = current(identity)
            return paper.article if paper else None

        outcomes = []
        for entry in batch:
            new = entry.analysis.article
            from_here = transaction.column("from-origin", origin=digest(new.source)) if new.id_origin == "file" else []
            identity = choose_id(new, stored, from_here)
            old = current(identity)
            given = identity in after or identity in self._given
            if old and not self._force and (reason := reason_to_keep(old.article, new, given_in_this_run=given)):
                outcomes.append(Outcome(new.source, "kept", identity, f"{identity} was not replaced: {reason}"))
                continue
            renamed = replace(entry, analysis=replace(entry.analysis, article=replace(new, id=identity)))
            whole = entries.with_earlier_predictions(renamed, old.entry) if old else renamed
            paper = Paper(entries.with_catalogue(self._pipeline, whole, asserted[identity]), asserted[identity])
            after[identity] = paper
            message = f"stored as {identity}, since {new.id} is another paper" if identity != new.id and not old else ""
            outcomes.append(Outcome.of_paper(paper, "replaced" if old else "added", message))
        replaced = [was for identity in after if (was := before[identity])]
        entries.replace_papers(transaction, replaced, list(after.values()))
        return outcomes


def _save_again(batch: Sequence[Entry], transaction: Transaction) -> list[Outcome]:
    stored = transaction.papers(entry.id for entry in batch)
    # An article that another command has removed or replaced in the meantime is left as it is.
    fresh = [entry for entry in batch if entry.id in stored and stored[entry.id].entry.file == entry.file]
    papers = [Paper(entry, stored[entry.id].assertions) for entry in fresh]
    entries.replace_papers(transaction, [stored[paper.id] for paper in papers], papers)
    return [Outcome.of_paper(paper, "replaced") for paper in papers]
