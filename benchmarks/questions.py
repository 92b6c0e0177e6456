"""How long everyday questions take in a large library, through Python, HTTP and the command line."""

import os
import random
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import httpx2

from benchmarks.inputs import grow
from benchmarks.timing import command, median_seconds, percentile, row, seconds, table
from mathkb import KnowledgeBase

_SAMPLES = 40
_WARM_UP = 10
_PAGE = 20


@dataclass(frozen=True)
class Topic:
    """What a user who is reading one article might ask about."""

    article: str
    anchor: str
    latex: str
    qid: str
    words: str


def latencies(papers: Sequence[Path], size: int, db: str) -> None:
    with KnowledgeBase(db) as kb:
        if len(kb) < size:
            kb.ingest(papers)
            grow(kb, size)
    command("stop", "--db", db)  # an embedded server suits itself to the size that it finds when it starts
    with KnowledgeBase(db) as kb:
        topics = _topics(kb)
        table(f"Questions to {len(kb):,} articles, warm", "question", "median ms", "95% under, ms")
        for name, ask in _python_questions(kb).items():
            _report(f"Python: {name}", ask, topics)
        with _serving(db) as client:
            for name, url in _PAGES.items():
                _report(f"HTTP: {name}", lambda topic, url=url: client.get(url(topic)).raise_for_status(), topics)
    one = topics[0]
    table("The same from the command line, start-up included", "command", "median seconds")
    for arguments in (("ancestors", one.article, one.anchor), ("depends-on", one.qid), ("search", one.words)):
        row(f"`{arguments[0]}`", f"{median_seconds(*arguments, '--db', db):.2f}")
    table("Export as Turtle", "what", "seconds", "peak MB")
    for name, articles in (("one article", [one.article]), ("the whole store", [])):
        run = command("export", *articles, "--db", db)
        row(name, f"{run.seconds:.1f}", f"{run.megabytes:.0f}")
    command("stop", "--db", db)


def _python_questions(kb: KnowledgeBase) -> dict[str, Callable[[Topic], object]]:
    return {
        "ancestors": lambda topic: kb.ancestors(topic.article, topic.anchor),
        "ancestors, as Cypher": lambda t: kb.run_named("ancestors", {"article": t.article, "equation": t.anchor}),
        "concept": lambda topic: kb.concept(topic.qid, limit=_PAGE),
        "depends-on": lambda topic: kb.depends_on(topic.qid, limit=_PAGE),
        "text search": lambda topic: kb.search(topic.words),
        "formula search": lambda topic: kb.search_formula(topic.latex),
        "list of articles": lambda _: kb.articles(limit=_PAGE),
        "review queue": lambda _: kb.review(),
    }


_PAGES: dict[str, Callable[[Topic], str]] = {
    "library": lambda _: "/",
    "library, by words": lambda topic: f"/?q={quote(topic.words)}",
    "library, by formula": lambda topic: f"/?by=formula&q={quote(topic.latex[:500])}",
    "library, by concept": lambda topic: f"/?by=concept&q={topic.qid}",
    "article, first view": lambda topic: f"/articles/{quote(topic.article)}",
    "concept": lambda topic: f"/concepts/{topic.qid}",
    "concept index": lambda _: "/concepts",
    "review queue": lambda _: "/review",
    "query console": lambda _: "/query",
}


def _topics(kb: KnowledgeBase) -> list[Topic]:
    chance, topics = random.Random(0), []
    articles = [listing.id for listing in kb.articles() if listing.equations]
    while len(topics) < _WARM_UP + _SAMPLES:
        paper = kb.paper(chance.choice(articles))
        if paper.concepts:
            equation, qid = chance.choice(paper.article.equations), chance.choice(list(paper.concepts))
            topics.append(Topic(paper.id, equation.anchor, equation.latex or "x", qid, paper.concepts[qid]))
    return topics


def _report(name: str, ask: Callable[[Topic], object], topics: list[Topic]) -> None:
    times = [1000 * seconds(lambda topic=topic: ask(topic)) for topic in topics][_WARM_UP:]
    row(name, f"{percentile(times, 0.5):.0f}", f"{percentile(times, 0.95):.0f}")


@contextmanager
def _serving(db: str) -> Iterator[httpx2.Client]:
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
            yield client
        finally:
            server.terminate()
