"""How quick and how long the replies of `mathkb mcp` are: `python -m benchmarks.assistants PAPER...`."""

import argparse
import json
import os
import random
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anyio
from mcp import Client, StdioServerParameters

from benchmarks.inputs import long_paper
from benchmarks.timing import command, percentile, row, seconds, table
from mathkb import KnowledgeBase
from mathkb.mcp.replies import ROWS

_SAMPLES = 30
_STEPS = 3000
_MOST_PAGES = 4  # of one answer
_COLUMNS = ("tool", "median ms", "95% under, ms", "times Python's", "pages read", "largest page")
_CYPHER = "MATCH (e:Equation {{article: '{}'}}) RETURN e ORDER BY e.position"

Call = tuple[str, dict[str, Any], Callable[[], object]]  # a tool, its arguments, and the same question in Python


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.assistants", description=__doc__)
    parser.add_argument("papers", type=Path, nargs="*")
    parser.add_argument("--db", help="the store, which is kept; default: a scratch folder")
    parser.add_argument("--tokenizer", help="a tokenizer.json to count with, which needs `tokenizers<1`; else bytes")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db = given.db or f"{folder}/library"
        with KnowledgeBase(db) as kb:
            kb.ingest([*given.papers, long_paper(_STEPS, Path(folder) / "long.tex")])
            anyio.run(_measure, db, _calls(kb), _counter(given.tokenizer))
        command("stop", "--db", db)


def _counter(path: str | None) -> Callable[[str], int]:
    if path is None:
        return lambda text: len(text.encode())
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(path)
    return lambda text: len(tokenizer.encode(text).ids)


def _calls(kb: KnowledgeBase) -> dict[str, list[Call]]:
    """Questions about results drawn from the whole library, so mostly from its long papers."""
    chance, calls = random.Random(0), {}
    papers = [paper for paper in kb.papers() if paper.id != "long" and paper.concepts]
    results = [(paper, result) for paper in papers for result in paper.by_anchor.values()]
    for paper, result in chance.choices(results, k=_SAMPLES):
        qid, latex = chance.choice(list(paper.concepts)), chance.choice(paper.article.equations).latex or "x"
        section = chance.choice([one.name for one in kb.outline(paper.id).sections if one.level == 1])
        for name, call in _about(kb, paper.id, result.anchor, section, qid, paper.concepts[qid], latex).items():
            calls.setdefault(name, []).append(call)
    walk = ("descendants", {"article": "long", "result": "1"}, lambda: kb.descendants("long", 1))
    return calls | {f"descendants, {len(walk[2]()):,} steps": [walk] * 3}


def _about(kb: KnowledgeBase, id: str, anchor: str, section: str, qid: str, words: str, tex: str) -> dict[str, Call]:
    article, result, cypher = {"article": id}, {"article": id, "result": anchor}, _CYPHER.format(id)
    return {
        "search by words": ("search", {"query": words}, lambda: kb.search(words)),
        "search by formula": ("search", {"query": tex, "by": "formula"}, lambda: kb.search_formula(tex)),
        "search in an article": ("search", {"query": words, **article}, lambda: kb.search_in(id, words)),
        "show": ("show", result, lambda: kb.in_context(id, anchor)),
        "ancestors": ("ancestors", result, lambda: kb.ancestors(id, anchor)),
        "descendants": ("descendants", result, lambda: kb.descendants(id, anchor)),
        "concept": ("concept", {"name": qid}, lambda: kb.concept(qid, limit=ROWS)),
        "concept's dependents": ("concept", {"name": qid, "dependents": True}, lambda: kb.depends_on(qid, limit=ROWS)),
        "outline": ("outline", article, lambda: kb.outline(id)),
        "section": ("section", {"section": section, **article}, lambda: kb.section(id, section)),
        "citations": ("citations", article, lambda: kb.references(id)),
        "cypher": ("cypher", {"query": cypher}, lambda: kb.query(cypher, limit=ROWS)),
    }


async def _measure(db: str, calls: dict[str, list[Call]], count: Callable[[str], int]) -> None:
    arguments = ["-m", "mathkb", "mcp", "--db", db]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:
        listed = (await client.list_tools()).model_dump(mode="json", by_alias=True, exclude_none=True)
        table(f"Tools, whose list has size {count(json.dumps(listed)):,}", *_COLUMNS)
        for name, group in calls.items():
            times, direct, sizes = [], [], []
            for tool, given, in_python in group:
                sizes += map(count, await _pages(client, tool, given))
                in_python()
                began = time.perf_counter()
                await client.call_tool(tool, given)
                times.append(time.perf_counter() - began)
                direct.append(seconds(in_python))
            median, slow = (percentile(times, share) for share in (0.5, 0.95))
            ratio = median / percentile(direct, 0.5)
            row(name, f"{1000 * median:.0f}", f"{1000 * slow:.0f}", f"{ratio:.1f}", len(sizes), f"{max(sizes):,}")


async def _pages(client: Client, tool: str, given: dict[str, Any]) -> list[str]:
    pages, offset = [], 0
    while len(pages) < _MOST_PAGES:
        result = await client.call_tool(tool, {**given, "offset": offset})
        pages.append(result.content[0].text)
        if result.is_error:
            sys.exit(f"{tool} {given} failed: {pages[-1]}")
        if not (more := re.search(r"offset=(\d+)\.$", pages[-1])):
            break
        offset = int(more[1])
    return pages


main()
