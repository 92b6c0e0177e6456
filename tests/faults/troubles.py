"""A pipeline that misbehaves on papers of certain names. Worker processes import it."""

import os
import re
import signal
import time
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from msgspec.structs import replace
from threadpoolctl import threadpool_info

from mathkb.ingest import find_sources
from mathkb.kb.writing.ingestion import Ingestion
from mathkb.pipeline.stages import Pipeline
from mathkb.pipeline.workers import Workers
from tests.papers import write


class Troubled(Pipeline, frozen=True):
    def read(self, source):
        path = Path(source.name)
        first_time = not path.with_suffix(".seen").exists()
        path.with_suffix(".seen").touch()
        match path.stem:
            case "sleeps":
                time.sleep(3600)
            case "spins":  # with the interpreter's lock held
                re.match(r"(a+)+$", "a" * 99 + "b")
            case "swells":
                bytes(5 << 30)
            case "crashes":
                os.kill(os.getpid(), signal.SIGKILL)
            case "unlucky" if first_time:
                os.kill(os.getpid(), signal.SIGKILL)
            case "kills-dask":
                os.kill(os.getppid(), signal.SIGKILL)
                time.sleep(3600)
            case "raises":
                raise KeyError("oops")
            case "unstorable":  # two equations with one id
                article = super().read(source)
                *others, last = article.equations
                return replace(article, equations=(*others, replace(last, anchor=others[0].anchor)))
        return super().read(source)


def ingest(kb, folder, names, **options):
    """The ids that were added, and each failed paper's message."""
    paths = [write(folder / f"{name}.html", title=name) for name in names]
    workers = Workers(prepare=partial(_load, str(write(folder / "sample.html"))), **options)
    report = Ingestion(kb.store, Troubled(), workers).ingest(paths)
    return report.added, {Path(outcome.source).stem: outcome.message for outcome in report.failed}


def _load(sample):
    Pipeline().run(*find_sources([sample]))


def open_files():
    return {str(path.resolve()) for path in Path("/proc/self/fd").iterdir() if path.name != "2"}


def threads_for_linear_algebra():
    import scipy.linalg  # noqa: F401 (it brings a library of its own)

    return {library["num_threads"] for library in threadpool_info()}


def die_while_replying():
    def send_a_part(connection, data):
        os.write(connection.fileno(), data[:5000])
        if len(data) > 5000:
            os.kill(os.getpid(), signal.SIGKILL)

    Connection._send = send_a_part
    return bytes(300_000)
