"""Puts papers in, and takes them out."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from mathkb.kb.categories import Categories
from mathkb.kb.citations import Citations
from mathkb.kb.papers import find_id
from mathkb.kb.records import IngestReport, Progress
from mathkb.kb.stored import load_articles
from mathkb.store.transaction import Transaction

if TYPE_CHECKING:
    from mathkb.linking.phrases.options import PhraseOptions
    from mathkb.pipeline.analyze import Inputs

REFERENCES_TO_FETCH = 10


# Each method imports what it needs, so that a quick question does not pay for loading the models.
class Adding(Categories, Citations):
    def ingest(
        self,
        inputs: Inputs,
        *,
        extractor: str | None = None,
        options: Mapping[str, object] | None = None,
        phrases: PhraseOptions | None = None,
        jobs: int | None = None,
        timeout: float | None = None,
        scheduler: str | None = None,
        force: bool = False,
        progress: Progress | None = None,
    ) -> IngestReport:
        """Add files, folders, archives, metadata files or arXiv ids. One that fails is reported, not raised.

        An `extractor` stays with these papers until another is named. With `scheduler`, the address of a Dask
        scheduler, the papers are analysed on its workers.
        """
        from mathkb.kb.writing.ingestion import Ingestion
        from mathkb.pipeline.analyze import listed, set_up

        stages = set_up(extractor or "default", options, phrases, jobs, timeout, scheduler)
        run = Ingestion(self.store, *stages, progress, force=force, chooses_extractor=bool(extractor or options))
        return self._related(run.ingest(listed(inputs)))

    def references_to_fetch(self, article: str, *, limit: int | None = REFERENCES_TO_FETCH) -> list[str]:
        """The absent arXiv papers that an article's results rest on, as `ingest` takes them; the most used first."""
        return [f"arXiv:{work.arxiv}" for work in self.absent_works(article) if work.arxiv][:limit]

    def ingest_bytes(self, name: str, data: bytes, *, progress: Progress | None = None) -> IngestReport:
        """Add an uploaded file. Its name is only a label."""
        from mathkb.kb.writing.ingestion import Ingestion
        from mathkb.pipeline.analyze import set_up
        from mathkb.pipeline.workers.uploads import unpack_upload

        run = Ingestion(self.store, *set_up("default", None, None, None, None), progress)
        return self._related(run.ingest(uploaded=unpack_upload(name, data)))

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
        from mathkb.kb.writing.ingestion import Ingestion
        from mathkb.pipeline.analyze import set_up

        stages = set_up(extractor or "default", options, phrases, jobs, None)
        run = Ingestion(self.store, *stages, progress, force=force, chooses_extractor=extractor is not None)
        return self._related(run.relink())

    def remove(self, article: str, *, forget: bool = False) -> str:
        """Delete an article, and return its id. What you said of it stays, unless it is forgotten."""
        from mathkb.kb.writing import saving

        # What was asserted of an article can still be forgotten after the article itself has gone.
        identity = (forget and find_id(self.store, article)) or self.paper(article).id

        def write(transaction: Transaction) -> None:
            for stored in load_articles(transaction, [identity]).values():
                saving.save_one(transaction, replace(stored, removed=True))
            if forget:
                saving.erase(transaction, [identity])

        self.store.write(write)
        self._relate_after(1)
        return identity

    def _related(self, report: IngestReport) -> IngestReport:
        self._relate_after(len(report.added) + len(report.replaced) + report.records_matched)
        return report
