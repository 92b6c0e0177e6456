"""One run of ingest or relink: skips what is unchanged, analyses the rest in workers, and writes it in batches."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import PurePath

from msgspec.structs import replace

from mathkb.ingest import Failure, Source
from mathkb.kb.records import IngestReport, Outcome, Progress
from mathkb.kb.stored import decode_assertions, load_articles
from mathkb.kb.words import name_key
from mathkb.kb.writing import entries, saving
from mathkb.kb.writing.batch_writing import write_all
from mathkb.kb.writing.catalogue import with_record
from mathkb.kb.writing.identity import is_gone
from mathkb.kb.writing.placing import Placement
from mathkb.kb.writing.versions import with_other_file
from mathkb.model import Metadata
from mathkb.model.entry import Entry, StoredArticle
from mathkb.pipeline.catalogue import Catalogue, likely_ids, merged
from mathkb.pipeline.stages import Pipeline, file_version
from mathkb.pipeline.survey import surveyed
from mathkb.pipeline.workers import Workers
from mathkb.store.store import Store
from mathkb.store.transaction import Transaction
from mathkb.support import progress
from mathkb.support.batches import batches, growing_batches

_SOURCES_PER_LOOKUP = 32
_IDS_PER_LOOKUP = 2000
_ARTICLES_PER_TRANSACTION = 40


class Ingestion:
    """With `force`, every paper is analysed and replaces the stored one, even a newer or richer one.

    Unless the run `chooses_extractor`, an article keeps the extractor that was chosen for it.
    """

    def __init__(
        self,
        store: Store,
        pipeline: Pipeline,
        workers: Workers,
        on_outcome: Progress | None = None,
        *,
        force: bool = False,
        chooses_extractor: bool = False,
    ) -> None:
        self._store, self._pipeline, self._workers, self._on_outcome = store, pipeline, workers, on_outcome
        self._force, self._chooses_extractor = force, chooses_extractor
        self._report = IngestReport()
        self._met: set[str] = set()  # the articles of this run's papers and records
        self._written: set[str] = set()
        self._named: dict[str, str] = {}  # a file's name → its article, which a record of that id is meant for
        self._phase, self._done, self._total = "", 0, 0

    def ingest(
        self, inputs: Iterable[str | os.PathLike[str]] = (), uploaded: Iterable[Source | Metadata | Failure] = ()
    ) -> IngestReport:
        self._store.ensure_schema()
        with closing(Catalogue()) as catalogue:
            found, total = surveyed(inputs, catalogue)

            def save(
                batch: Sequence[Entry], transaction: Transaction, begun: Sequence[saving.Begun] = ()
            ) -> list[Outcome]:
                options = {"force": self._force, "chooses_extractor": self._chooses_extractor}
                return Placement(transaction, catalogue.record, self._written, **options).save(batch, begun)

            def save_new(batch: Sequence[Entry], wait: Callable[[], None]) -> list[Outcome]:
                def begin(transaction: Transaction) -> list[saving.Begun]:
                    new = [with_record(StoredArticle(one), catalogue.record([one.article.id])) for one in batch]
                    begun = saving.begin(transaction, new)
                    wait()
                    return begun

                return self._store.write_after(begin, lambda begun, transaction: save(batch, transaction, begun))

            sources = self._changed(self._papers_among(chain(found, uploaded), catalogue), catalogue)
            results = self._workers.map(partial(entries.make_entry, self._pipeline), sources)
            self._begin("Ingesting papers", total)
            # One writer keeps up with a few workers. The embedded server has no use for more.
            is_parallel = self._workers.are_many and not self._store.connection.embedded and not self._force
            write_all(self._store, results, save, self._tell, self._count, save_new if is_parallel else None)
            self._attach(catalogue)
        # A record that came after its paper, or an edit of a paper with a chosen extractor, leaves work to do.
        ids = [
            id
            for some in batches(sorted(self._met), _IDS_PER_LOOKUP)
            for id in self._store.column("unfinished", ids=some)
        ]
        self._analyse_again(ids, extract=False, link=False)
        return self._report

    def relink(self) -> IngestReport:
        """Analyses the stored texts again: all if an extractor is chosen, else those that another linker linked."""
        if self._chooses_extractor or self._force:
            ids = self._store.column("article-ids")
        else:
            ids = self._store.column("linked-otherwise", linker=self._pipeline.linker_version())
        self._analyse_again(ids, extract=self._chooses_extractor, link=True)
        return self._report

    def _begin(self, phase: str, total: int) -> None:
        self._phase, self._done, self._total = phase, 0, total
        progress.report(phase, 0, total)

    def _count(self) -> None:
        self._done += 1
        progress.report(self._phase, self._done, self._total)

    def _tell(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            self._report.count(outcome)
            if outcome.article:
                self._met.add(outcome.article)
                if outcome.status in ("added", "replaced"):
                    self._written.add(outcome.article)
                stem = PurePath(outcome.source).stem
                if outcome.article == stem or outcome.article.startswith(f"{stem}-"):
                    self._named[stem] = min(outcome.article, self._named.get(stem, outcome.article))
            if self._on_outcome:
                self._on_outcome(outcome)

    def _papers_among(self, found: Iterable[Source | Metadata | Failure], catalogue: Catalogue) -> Iterator[Source]:
        for item in found:
            if isinstance(item, Source):
                yield item
            elif isinstance(item, Failure):
                self._tell([Outcome(item.name, "failed", message=item.message)])
                self._count()
            else:
                catalogue.add(item)

    def _changed(
        self, sources: Iterable[Source], catalogue: Catalogue
    ) -> Iterator[tuple[str, tuple[Source, str, dict[str, Metadata]]]]:
        extraction, linker = self._pipeline.extraction_version(), self._pipeline.linker_version()
        for batch in batches(sources, _SOURCES_PER_LOOKUP):
            files = [file_version(source) for source in batch]
            stored = {
                row["file"]: row
                for row in ([] if self._force else self._store.rows("from-files", files=files))
                if row["linker"] == linker
                and (row["extraction"] == extraction or (row["chosen"] and not self._chooses_extractor))
            }
            pairs = list(zip(batch, files, strict=True))
            moves = {row["id"]: s.name for s, file in pairs if (row := stored.get(file)) and row["source"] != s.name}
            if moves:
                self._store.write(partial(_note_paths, moves))
            ids = {file: likely_ids(source) for source, file in pairs if file not in stored}
            known = self._records([id for some in ids.values() for id in some])
            for source, file in pairs:
                if file in stored:
                    self._tell([Outcome(source.name, "unchanged", stored[file]["id"])])
                    self._count()
                else:
                    records = {
                        id: found for id in ids[file] if (found := merged(known.get(id), catalogue.record([id])))
                    }
                    yield source.name, (source, file, records)

    def _records(self, ids: Sequence[str]) -> dict[str, Metadata | None]:
        rows = self._store.rows("assertions", ids=ids, kind="metadata") if ids else []
        return {row["id"]: decode_assertions([row["data"]])[0].metadata for row in rows}

    def _attach(self, catalogue: Catalogue) -> None:
        """Gives the stored articles those records that they do not have yet."""

        def write(records: dict[str, Metadata | None], transaction: Transaction) -> None:
            stored = load_articles(transaction, records).items()
            changes = [(with_record(article, records[id]), [id]) for id, article in stored if not article.removed]
            saving.save(transaction, changes)

        self._report.records = catalogue.size
        for some in batches(progress.counted("Matching records", catalogue.counts(), catalogue.size), _IDS_PER_LOOKUP):
            wanted = [(name_key(self._named.get(name, name)), name, count) for name, count in some]
            rows = self._store.rows("keyed", keys=sorted({key for key, _, _ in wanted}), limit=1)
            found = {row["key"]: row["article"] for row in rows}
            present = set(self._store.column("listings-among", ids=list(found.values()), words=[]))
            matched = [(found[key], name, count) for key, name, count in wanted if found.get(key) in present]
            self._report.records_matched += sum(count for _, _, count in matched)
            self._met |= present
            known = self._records(sorted(present))
            records = ((id, catalogue.record([name])) for id, name, _ in matched)
            new = ((id, record) for id, record in records if merged(known.get(id), record) != known.get(id))
            for batch in batches(new, _ARTICLES_PER_TRANSACTION):
                self._store.write(partial(write, dict(batch)))
                self._report.described += dict(batch)

    def _analyse_again(self, ids: Sequence[str], *, extract: bool, link: bool) -> None:
        def tell(outcomes: Iterable[Outcome]) -> None:
            self._tell(outcome for outcome in outcomes if link or outcome.status == "failed")

        loaded = (self._store.read(partial(load_articles, ids=some)) for some in growing_batches(ids))
        stored = ((id, article.entry) for some in loaded for id, article in some.items())
        task = partial(entries.analyse_again, self._pipeline, extract, link)
        self._begin("Linking articles", len(ids))
        write_all(self._store, self._workers.map(task, stored), _save_again, tell, self._count)


def _save_again(batch: Sequence[Entry], transaction: Transaction) -> list[Outcome]:
    def basis(entry: Entry) -> tuple[object, ...]:
        return entry.file, entry.record, entry.article.aliases, entry.article.source

    stored = load_articles(transaction, (entry.article.id for entry in batch))
    # An article that another command has removed or changed in the meantime is left as it is.
    changes = [
        (replace(old, entry=entry), [old.id])
        for entry in batch
        if (old := stored.get(entry.article.id)) and not old.removed and basis(old.entry) == basis(entry)
    ]
    papers = saving.save(transaction, changes).values()
    return [Outcome(paper.article.source, "replaced", paper.id).with_paper(paper) for paper in papers]


def _note_paths(paths: dict[str, str], transaction: Transaction) -> None:
    """Remembers where unchanged papers lie now, so that a later edit there is known for what it is."""
    changes = []
    for id, stored in load_articles(transaction, paths).items():
        entry = stored.entry
        if is_gone(entry.article.source):
            changes.append((replace(stored, entry=entry.with_article(source=paths[id])), [id]))
        elif paths[id] not in entry.paths:
            changes.append((replace(stored, entry=with_other_file(entry, paths[id], entry.article.checksum)), [id]))
    saving.save(transaction, changes, refresh_concepts=False)
