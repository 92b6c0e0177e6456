"""Brings one article's raw records from an earlier format to the present one. Stores and backups both come here.

This works on plain JSON, so that no later change to a record's class can alter what an old record means.
"""

from collections.abc import Callable, Iterator
from typing import Any

from mathkb.model.ids import parse_arxiv_id
from mathkb.support.batches import grouped
from mathkb.support.digest import digest

Raw = dict[str, Any]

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
        entry["choice"] = {"name": extractor}


def _format_1_places(given: Raw, equations: list[Raw]) -> dict[str, str]:
    """Each pin's anchor → the key of the same formula, or else of a new one that is much like it."""
    pins = [pin for pin in given.get("pins", []) if pin.get("latex") is not None]
    places = grouped((_content(equation), equation["key"]) for equation in equations) if pins else {}
    found: dict[str, str] = {}
    for pin in pins:
        same = places.get(_content(pin), [])
        if free := [key for key in (*same[pin.get("copy", 0) :], *same) if key not in found.values()]:
            found[pin["anchor"]] = free[0]
    if lost := [pin for pin in pins if pin["anchor"] not in found]:
        known = {*given.get("others", []), *map(_content, pins)}
        for *_, was, _, key in sorted(_format_1_edits(lost, equations, known)):
            if was not in found and key not in found.values():
                found[was] = key
    return found


def _format_1_edits(lost: list[Raw], equations: list[Raw], known: set[str]) -> Iterator[tuple[Any, ...]]:
    from rapidfuzz.fuzz import ratio

    contents = ["end", *map(_content, equations), "end"]
    for equation, before, own, after in zip(equations, contents, contents[1:], contents[2:], strict=False):
        for pin in lost if own not in known else ():
            between = pin.get("between", ["", ""])
            in_place = pin["anchor"] == equation["anchor"] or before == between[0] or after == between[1]
            alike = ratio(pin["latex"].translate(_LAYOUT), equation["latex"].translate(_LAYOUT))
            if alike >= (65 if in_place else 85):
                yield -alike, not in_place, pin["anchor"], equation["anchor"], equation["key"]


def _content(formula: Raw) -> str:
    return digest(formula["latex"].translate(_LAYOUT), length=10)


_STEPS: tuple[Callable[[Raw], None], ...] = (_from_1_to_2,)
