"""Brings one article's raw records from an earlier format to the present one. Stores and backups both come here.

This works on plain JSON, so that no later change to a record's class can alter what an old record means.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from mathkb.model.ids import parse_arxiv_id
from mathkb.support.batches import grouped
from mathkb.support.digest import digest
from mathkb.support.similarity import similarity

Raw = dict[str, Any]

# Format 1 kept only a hash of an extractor's options. These are the hashes of the baselines with none.
_WITHOUT_OPTIONS = {"babbcaf912bb8ef29670daeb", "74e94dca07fee22c7a28c59c", "1290e7e90d1f1c26c732e906"}
_LAYOUT = str.maketrans("", "", " {}")


def upgraded(article: Raw, format: int) -> Raw:
    """An article as a backup's line holds it, with `id`, `entry` and `assertions`. The argument is changed."""
    for step in _STEPS[format - 1 :]:
        step(article)
    return article


def _from_1_to_2(line: Raw) -> None:
    """Equations get keys, and pins the keys of the equations that format 1 took them for."""
    record = next((given["metadata"] for given in line["assertions"] if given.get("metadata")), None)
    if (entry := line["entry"]) is None:
        origin = "arxiv" if parse_arxiv_id(line["id"]) else "doi" if line["id"].startswith("10.") else "file"
        article = {"id": line["id"], "title": (record or {}).get("title", ""), "id_origin": origin}
        entry = line["removed"] = {"analysis": {"article": article, "extractor": "default"}}
    article = entry["analysis"]["article"]
    for sentence in article.get("sentences", []):
        sentence["citations"] = [{"text": text} for text in sentence.get("citations", [])]
    equations = article.get("equations", [])
    for equation in equations:
        equation["key"] = digest(equation["anchor"], equation["latex"], length=8)
    gone = {}
    for given in line["assertions"]:
        found = _format_1_places(given, equations)
        for pin in (pin for pin in given.get("pins", []) if pin.get("latex") is not None):
            pin["key"] = found.get(pin["anchor"]) or digest(_content(pin), str(pin.get("copy", 0)), length=8)
            if pin["anchor"] not in found:
                gone[pin["key"]] = {"key": pin["key"], "text": pin["latex"]}
    entry["gone"] = list(gone.values())
    entry["record"] = record if entry.get("own_metadata") else None
    if (extractor := entry["analysis"]["extractor"]) != "default":
        entry["choice"] = {"name": extractor, "options": {} if entry.get("extraction") in _WITHOUT_OPTIONS else None}


def _format_1_places(given: Raw, equations: list[Raw]) -> dict[str, str]:
    """Each pin's anchor → the key of the same formula, or else of a new one that is much like it."""
    pins = [pin for pin in given.get("pins", []) if pin.get("latex") is not None]
    contents = ["end", *map(_content, equations if pins else []), "end"]
    places = grouped(zip(contents[1:-1], count()))
    found: dict[str, str] = {}
    for pin in pins:
        same = places.get(_content(pin), [])
        before, after = pin.get("between", ["", ""])
        if free := [at for at in (*same[pin.get("copy", 0) :], *same) if equations[at]["key"] not in found.values()]:
            # Format 1 only counted equal formulas, and so could take a later copy for the original.
            best = max(free, key=lambda at: (contents[at] == before) + (contents[at + 2] == after))
            found[pin["anchor"]] = equations[best]["key"]
    if lost := [pin for pin in pins if pin["anchor"] not in found]:
        known = {*given.get("others", []), *map(_content, pins)}
        for *_, was, _, key in sorted(_format_1_edits(lost, equations, contents, known)):
            if was not in found and key not in found.values():
                found[was] = key
    return found


def _format_1_edits(
    lost: list[Raw], equations: list[Raw], contents: list[str], known: set[str]
) -> Iterator[tuple[Any, ...]]:
    for equation, before, own, after in zip(equations, contents, contents[1:], contents[2:], strict=False):
        for pin in lost if own not in known else ():
            between = pin.get("between", ["", ""])
            in_place = pin["anchor"] == equation["anchor"] or before == between[0] or after == between[1]
            alike = similarity(pin["latex"].translate(_LAYOUT), equation["latex"].translate(_LAYOUT))
            if alike >= (65 if in_place else 85):
                yield -alike, not in_place, pin["anchor"], equation["anchor"], equation["key"]


def _content(formula: Raw) -> str:
    return digest(formula["latex"].translate(_LAYOUT), length=10)


_STEPS: tuple[Callable[[Raw], None], ...] = (_from_1_to_2,)
