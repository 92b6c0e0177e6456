"""Label files: gold derivation graphs, in the JSON form of the Mathematical Derivation Graphs Dataset."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from mathkb.errors import InputError
from mathkb.ingest.archives import explained
from mathkb.ingest.formats import EMPTY_FILE
from mathkb.ingest.limits import MAX_PAPER_BYTES, read_at_most
from mathkb.model import LabelledGraph
from mathkb.model.ids import canonical_id
from mathkb.support.text import decode

_WRAPPER = "Manually Parsed Articles"


class _Entry(Struct, omit_defaults=True):
    article: str = field(name="Article ID")
    results: dict[str, list[str | None] | None] = field(name="Adjacency List")  # by premise; [null] means none
    equations: list[str] = field(name="Equation ID", default_factory=list)
    numbers: dict[str, str | int | None] = field(name="Equation Number", default_factory=dict)
    key_equation: str | None = field(name="Most Important Equation", default=None)
    unjudged: list[tuple[str, str]] = field(name="Unjudged Pairs", default_factory=list)


def read_labels(path: str | os.PathLike[str]) -> list[LabelledGraph]:
    """The graphs of a label file: a list of entries, such a list under `Manually Parsed Articles`, or one entry."""
    try:
        with explained(), Path(path).expanduser().open("rb") as file:
            return parse_labels(read_at_most(file, MAX_PAPER_BYTES))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def parse_labels(data: bytes) -> list[LabelledGraph]:
    text = decode(data)
    if not text.strip():
        raise InputError(EMPTY_FILE)
    try:
        document: Any = json.loads(text, object_pairs_hook=_without_repeats)
        if isinstance(document, dict):
            document = document.get(_WRAPPER, [document])
        entries = msgspec.convert(document, list[_Entry])
    except msgspec.ValidationError as error:
        raise InputError(
            f'this is not a label file ({error}); each entry needs an "Article ID" in quotes and an "Adjacency List"'
        ) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid JSON ({error}); give a JSON label file") from error
    if not entries:
        raise InputError("it holds no graphs; give a label file with at least one article")
    graphs: dict[str, LabelledGraph] = {}
    for graph in map(_graph, entries):
        if graphs.setdefault(graph.article, graph) != graph:
            raise InputError(f"article {graph.article} is labelled twice, differently; keep one entry for it")
    return list(graphs.values())


def write_labels(graphs: Iterable[LabelledGraph]) -> str:
    """The text of a label file that `read_labels` reads back as these graphs."""
    return msgspec.json.format(msgspec.json.encode([_entry(graph) for graph in graphs]), indent=1).decode() + "\n"


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """JSON keeps the last of two equal keys, which would drop a premise's edges unseen."""
    found: dict[str, object] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise InputError(f"the key {json.dumps(key)} appears twice in one object; join the two")
    return found


def _graph(entry: _Entry) -> LabelledGraph:
    edges = [
        (premise.strip(), result.strip())
        for premise, results in entry.results.items()
        for result in results or ()
        if result and result.strip()
    ]
    named = [*entry.equations, *entry.results, *(result for _, result in edges)]
    order = {anchor: index for index, anchor in enumerate(dict.fromkeys(map(str.strip, named)))}
    return LabelledGraph(
        article=canonical_id(entry.article),
        equations=tuple(order),
        edges=tuple(sorted(set(edges), key=lambda edge: (order[edge[0]], order[edge[1]]))),
        numbers={anchor.strip(): str(number).strip() for anchor, number in entry.numbers.items() if number is not None},
        key_equation=(entry.key_equation or "").strip() or None,
        unjudged=tuple(entry.unjudged),
    )


def _entry(graph: LabelledGraph) -> _Entry:
    results: dict[str, list[str | None]] = {anchor: [] for anchor in graph.equations}
    for premise, result in graph.edges:
        results.setdefault(premise, []).append(result)
    adjacency: dict[str, list[str | None] | None] = {premise: found or [None] for premise, found in results.items()}
    equations, unjudged = list(graph.equations), list(graph.unjudged)
    return _Entry(graph.article, adjacency, equations, dict(graph.numbers), graph.key_equation, unjudged)
