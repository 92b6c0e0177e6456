"""How long everyday questions take through each door, at two sizes: `python -m benchmarks.questions PAPER...`.

The papers are ingested once, and copies of them under new ids fill the rest of each library.
"""

import argparse
import os
import random
import secrets
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from benchmarks.everyday import Question, draw_topics, questions, spread_over
from benchmarks.inputs import grow, originals_in
from benchmarks.timing import Run, command, percentile, row, seconds, table
from mathkb import KnowledgeBase

_TOPICS = 200
_WARM_UP = 10
_COMMAND_SAMPLES = 3
_AIM_MS, _AIM_RATIO = 100, 2

Times = dict[tuple[str, str], list[float]]  # milliseconds, by door and question


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.questions", description=__doc__)
    parser.add_argument("papers", type=Path, nargs="*", help="distinct papers; not needed if the first store has them")
    parser.add_argument("--sizes", type=int, nargs=2, default=[2000, 20_000], metavar=("SMALL", "LARGE"))
    parser.add_argument("--db", nargs="+", help="the two stores, or one that is grown; they are kept. Default: scratch")
    parser.add_argument("--samples", type=int, default=40, help="how often each question is timed")
    parser.add_argument("--doors", nargs="*", choices=_DOORS, default=list(_DOORS))
    parser.add_argument("--only", nargs="*", default=[""], metavar="WORD", help="the questions with one of these words")
    parser.add_argument("--export", action="store_true", help="also export each library as Turtle")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        dbs = given.db or [f"{folder}/library"]
        with KnowledgeBase(dbs[0]) as kb:
            if not len(kb):
                kb.ingest(given.papers)
            originals = originals_in(kb)
            topics = draw_topics(kb, originals, _TOPICS)
        times, exports, sizes = [], [], []
        for size, db in zip(given.sizes, (dbs[0], dbs[-1]), strict=True):
            with KnowledgeBase(dbs[0]) as first, KnowledgeBase(db) as kb:
                grow(kb, size, first)
                sizes.append(len(kb))
                asked = [questions(topic) for topic in spread_over(kb, topics)]
            _stop(dbs)  # an embedded server suits itself to the size that it finds when it starts
            names = [name for name in asked[0] if any(word in name for word in given.only)]
            times.append(_measure(db, given.doors, {n: [one[n] for one in asked] for n in names}, given.samples))
            if given.export:
                exports.append((sizes[-1], *_export(db, Path(folder, "library.ttl"))))
            _stop(dbs)
    if given.doors:
        _report(len(originals), sizes, *times)
    if exports:
        table("The whole library as Turtle", "articles", "seconds", "peak MB", "GB", "million triples", "a second")
        for size, run, gigabytes, triples in exports:
            figures = f"{gigabytes:.1f}", f"{triples / 1e6:.1f}", f"{triples / run.seconds:,.0f}"
            row(f"{size:,}", f"{run.seconds:.0f}", f"{run.megabytes:.0f}", *figures)


def _export(db: str, path: Path) -> tuple[Run, float, int]:
    """Also the file's size in GB, and its number of triples. A list, such as a paper's authors, counts as one."""
    run = command("export", "--db", db, "-o", path)
    with path.open("rb") as file:
        triples = sum(piece.count(b"\n    ") for piece in iter(partial(file.read, 1 << 24), b""))
    size = path.stat().st_size / 1e9
    path.unlink()
    return run, size, triples


def _stop(dbs: list[str]) -> None:
    for db in (db for db in dbs if Path(db).is_dir()):
        command("stop", "--db", db)


def _measure(db: str, doors: list[str], asked: dict[str, list[Question]], samples: int) -> Times:
    """Each question has its own draw of topics, which is the same at both sizes and for every door."""
    times = {}
    for door in doors:
        field, opened = _DOORS[door]
        warm_up, count = (0, _COMMAND_SAMPLES) if field == "command" else (_WARM_UP, samples)
        with opened(db) as ask:
            for name, every in asked.items():
                drawn = random.Random(name).sample(every, min(warm_up + count, len(every)))
                if requests := [request for one in drawn if (request := getattr(one, field))]:
                    taken = [1000 * seconds(partial(ask, request)) for request in requests]
                    times[door, name] = taken[-count:]
    return times


def _report(papers: int, sizes: list[int], small: Times, large: Times) -> None:
    columns = [f"{size:,}: {what}" for size in sizes for what in ("median", "95% under")]
    slow = grown = 0
    table(f"Milliseconds, in libraries made from {papers:,} papers", "door", "question", *columns, "ratio of medians")
    for (door, name), times in large.items():
        figures = [f(some) for some in (small[door, name], times) for f in (statistics.median, _tail)]
        cells, ratio = [f"{figure:.0f}" for figure in figures], figures[2] / figures[0]
        if _DOORS[door][0] == "command":  # too few runs for a tail, and most of each is Python's start-up
            cells[1::2] = "", ""
        else:
            slow += figures[3] > _AIM_MS
        grown += ratio > _AIM_RATIO
        row(door, name, *cells, f"{ratio:.1f}")
    print(f"\nOf {len(large)} rows, {slow} have a tail over {_AIM_MS} ms and {grown} a ratio over {_AIM_RATIO}.")


def _tail(times: list[float]) -> float:
    return percentile(times, 0.95)


@contextmanager
def _python(db: str) -> Iterator[Callable[[Any], object]]:
    with KnowledgeBase(db) as kb:
        yield lambda ask: ask(kb)


@contextmanager
def _http(db: str) -> Iterator[Callable[[Any], object]]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    serve = [sys.executable, "-m", "mathkb", "serve", "--port", str(port), "--db", db]
    token = secrets.token_hex(16)
    environment, headers = os.environ | {"MATHKB_TOKEN": token}, {"Authorization": f"Bearer {token}"}
    with (
        subprocess.Popen(serve, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60, trust_env=False) as client,
    ):
        try:
            while server.poll() is None:
                try:
                    client.get("/")
                    break
                except httpx2.ConnectError:
                    time.sleep(0.1)
            yield lambda url: client.get(url).raise_for_status()
        finally:
            server.terminate()


@contextmanager
def _mcp(db: str) -> Iterator[Callable[[Any], object]]:
    server = StdioServerParameters(command=sys.executable, args=["-m", "mathkb", "mcp", "--db", db], env={**os.environ})
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def ask(call: tuple[str, dict[str, Any]]) -> None:
            if (reply := portal.call(client.call_tool, *call)).is_error:
                raise RuntimeError(f"{call} failed: {reply.content[0].text}")

        yield ask


@contextmanager
def _command_line(db: str) -> Iterator[Callable[[Any], object]]:
    with KnowledgeBase(db):  # keeps the server running
        yield lambda arguments: command(*arguments, "--db", db)


_DOORS: dict[str, tuple[str, Callable[[str], AbstractContextManager[Callable[[Any], object]]]]] = {
    "Python": ("python", _python),
    "HTTP": ("http", _http),
    "MCP": ("mcp", _mcp),
    "CLI": ("command", _command_line),
}

if __name__ == "__main__":
    main()
