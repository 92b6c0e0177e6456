"""A queue of uploads and arXiv ids, which one background thread adds to the knowledge base in turn."""

import secrets
import threading
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Literal

from msgspec import Struct

from mathkb.errors import BusyError, NotFoundError, UsageError
from mathkb.kb import KnowledgeBase
from mathkb.kb.records import Outcome
from mathkb.support.worker import explained

_MAX_WAITING = 100
_MAX_REMEMBERED = 200


class Job(Struct):
    """One upload or arXiv id. `failed` means that no paper of it reached the store."""

    id: str
    name: str
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    outcomes: list[Outcome] = []
    error: str | None = None
    records: int = 0  # catalogue records that it held
    records_matched: int = 0  # those of them whose article is in the store
    described: list[str] = []  # the stored articles that they changed


class Jobs:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._queue: SimpleQueue[tuple[Job, Path | None] | None] = SimpleQueue()
        self._closed = False
        self._uploads: TemporaryDirectory[str] | None = None
        # A daemon, so that stopping the server does not wait for a paper or for arXiv.
        threading.Thread(target=self._run_all, daemon=True).start()

    def new_upload(self) -> Path:
        """A path to write an upload to, where it waits for its turn."""
        self._uploads = self._uploads or TemporaryDirectory(prefix="mathkb-uploads-", ignore_cleanup_errors=True)
        return Path(self._uploads.name, secrets.token_hex(8))

    def submit(self, name: str, upload: Path | None = None) -> Job:
        """Queues an upload, which is deleted once it has been read. With none, the name is an arXiv id."""
        job = Job(secrets.token_hex(8), name)
        with self._lock:
            if self._queue.qsize() >= _MAX_WAITING:
                raise BusyError(f"{_MAX_WAITING} files are waiting; add many at once with `mathkb ingest`")
            self._jobs[job.id] = job
            if len(self._jobs) > _MAX_REMEMBERED:
                del self._jobs[next(iter(self._jobs))]
            self._queue.put((job, upload))
        return job

    def get(self, identity: str) -> Job:
        if job := self._jobs.get(identity):
            return job
        raise NotFoundError("there is no such job; it is forgotten when the reader is restarted")

    def all(self) -> list[Job]:
        with self._lock:
            return list(self._jobs.values())

    def dismiss(self, identity: str) -> Job:
        """Forgets a job that is over."""
        if (job := self.get(identity)).state in ("waiting", "running"):
            raise UsageError(f"{job.name} is still being added; wait until it is done")
        with self._lock:
            return self._jobs.pop(identity, job)

    def close(self) -> None:
        """Drops the jobs that are waiting."""
        self._closed = True
        self._queue.put(None)
        if self._uploads:
            self._uploads.cleanup()

    def _run_all(self) -> None:
        while (waiting := self._queue.get()) and not self._closed:
            job, upload = waiting
            job.state = "running"
            try:
                if upload:
                    data = upload.read_bytes()
                    upload.unlink()
                    report = self._kb.ingest_bytes(job.name, data, progress=job.outcomes.append)
                else:  # as a URL, since a bare id could also be the name of a folder here
                    report = self._kb.ingest(f"https://arxiv.org/abs/{job.name}", progress=job.outcomes.append)
                job.records, job.records_matched = report.records, report.records_matched
                job.described = report.described
            except Exception as error:
                job.error = str(explained(error))
            stored = any(outcome.article for outcome in job.outcomes)
            job.state = "failed" if (job.outcomes or job.error) and not stored else "done"
