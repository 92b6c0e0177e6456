"""Ingests to disturb, and what must hold of a store afterwards."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress

import psutil

from tests.papers import FORMULAS, snapshot, write

PATIENCE = 200  # seconds, for a heavily loaded machine

# The real command line, but with a few articles a transaction, so that a small library has many moments to fail in.
_IN_SMALL_BATCHES = """
import mathkb.cli, mathkb.kb.writing.saving, mathkb.support.pool
mathkb.kb.writing.saving.NODES_PER_TRANSACTION = 100
mathkb.support.pool._PAPERS_AHEAD = 4
{}
mathkb.cli.main()
"""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def workers_of(pid):
    """The live children of a process, less any graph server and resource tracker."""
    found = []
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(pid).children():
            with suppress(psutil.NoSuchProcess):
                if is_running(child) and not re.search("embedded.server|resource_tracker", " ".join(child.cmdline())):
                    found.append(child)
    return found


class Library:
    def __init__(self, folder, size=90):
        self.folder = folder
        self.ids = [f"p{number:03}" for number in range(size)]
        self.graph = None
        for number, name in enumerate(self.ids):
            formulas = [*FORMULAS[: 3 + number % 4], f"E={number + 2}kA^2"]
            write(folder / f"{name}.html", title=f"Spring {number}", formulas=formulas)

    def whole_articles(self, kb):
        """The stored ids. Each article must have every node and edge that it has after a clean run, and its text."""
        clean, found = _by_article(self.graph), _by_article(snapshot(kb))
        assert found == {article: clean[article] for article in found}
        assert [paper.id for paper in kb.papers()] == sorted(found)
        return set(found)


def _by_article(graph):
    rows = defaultdict(list)
    for text in graph:
        row = json.loads(text)
        if (key := row.get("a") or row["p"].get("id", "")).startswith("p"):
            rows[key.partition("#")[0]].append(text)
    return rows


class Runs:
    """Commands, each in a process group of its own as in a terminal."""

    def __init__(self):
        self._started = []

    def start(self, *arguments, first="", **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        process = subprocess.Popen(
            [sys.executable, "-c", _IN_SMALL_BATCHES.format(first), *map(str, arguments)],
            process_group=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job's is ignored
            **options,
        )
        self._started.append(process)
        return process

    def kill_all(self):
        for process in self._started:
            with process:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)


def finish(process, code=0):
    output, errors = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in errors and process.returncode == code, errors
    return output, errors
