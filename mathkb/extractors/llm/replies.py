"""Reads a model's reply as edges between known equations, and caches them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

import msgspec
from msgspec import Struct

from mathkb.model import Equation
from mathkb.support.digest import digest
from mathkb.support.home import home

# A chat template may open the tag itself, so that the reply holds only the closing one.
_THINKING = re.compile(
    r"(?is)\A.*(?:</(?:think|thinking|thought)>|\[/think])|(?:<(?:think|thinking|thought)>|\[think]).*"
)
_CACHE_VERSION = "2"  # raised when answers that were once accepted no longer are
_MAX_PROSE_WORDS = 12  # around an unfinished list
_ARROW = re.compile(r"-{1,2}>|=>|→|⟶|\\(?:to|rightarrow)\b")
_ASIDE = re.compile(r"\s(?:\(\D[^()]*\s[^()]*\)|(?:#|//|because\b|since\b).*)")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+(?=\S)(?![-=→])")
_BETWEEN_IDS = re.compile(r",|\s(?:and|&)\s")
_WRAPPING = " \t\r`*\"'$[](){}."
_PREFIX = re.compile(r"^eq(?:uation|n)?s?(?:\.\s*|\s+)\(?", re.IGNORECASE)
_NOTHING = {"", "none", "null", "nothing", "-", "∅"}
# Not a JSON parser: TeX in a model's strings makes its JSON invalid, and the ids are all that is wanted.
_OBJECT_FIELD = re.compile(r"""["'](from|source|to|target)["']\s*:\s*(\[[^\[\]]*\]|"[^"]*"|'[^']*'|\d+)""")
_ADJACENCY_FIELD = re.compile(r""""([^"]+)"\s*:\s*\[([^\[\]{}]*)\]""")


class Answer(Struct, frozen=True):
    """The edges that a model gave for one part of a paper."""

    edges: tuple[tuple[str, str], ...]
    unknown: tuple[str, ...] = ()  # ids that were given as an end of an edge, and name no equation
    stopped: str = ""  # why the model ended early, so that edges may be missing


def read_reply(reply: str, equations: Sequence[Equation], stopped: str = "") -> Answer | None:
    """The edges in a reply, in the form asked for or as JSON. None if it says nothing of these equations."""
    reply = _THINKING.sub("", reply)
    if stopped:
        # Prose that breaks off may be thinking whose closing tag never came; and the last id may be half of another.
        if len(re.findall(r"(?<=\s)[a-z]{2,}\b", re.sub(r'"[^"\n]*"', "", reply))) > _MAX_PROSE_WORDS:
            return None
        reply = reply[: max(reply.rfind("\n"), reply.rfind(";"), 0)]
    anchors: dict[str, str] = {}
    for equation in equations:
        if equation.number is not None:
            anchors |= {equation.number.lower(): equation.anchor, f"e{equation.number.lower()}": equation.anchor}
    anchors |= {equation.anchor.lower(): equation.anchor for equation in equations}
    anchors |= {equation.anchor: equation.anchor for equation in equations}

    def known(ids: list[str]) -> list[str]:
        return [anchor for one in ids if (anchor := anchors.get(one) or anchors.get(one.lower()))]

    edges: dict[tuple[str, str], None] = {}
    unknown: dict[str, None] = {}
    understood = False
    for left, right in _stated_edges(reply):
        premises, results = _ids(left), _ids(right)
        understood |= bool(known(premises)) and (bool(known(results)) or not results)
        edges |= {(premise, result): None for premise in known(premises) for result in known(results)}
        unknown |= {re.sub(r"[^\w.:\[\] -]", "", one)[:30]: None for one in premises + results if not known([one])}
    proper = tuple(edge for edge in edges if edge[0] != edge[1])
    return Answer(proper, tuple(unknown), stopped) if understood else None


def _stated_edges(reply: str) -> Iterator[tuple[str, str]]:
    """Each (premises, results) that the reply states, as it wrote them."""
    if fields := _OBJECT_FIELD.findall(reply):
        for (key, value), (next_key, next_value) in zip(fields[::2], fields[1::2], strict=False):
            if (key in ("from", "source")) != (next_key in ("from", "source")):
                yield (value, next_value) if key in ("from", "source") else (next_value, value)
    elif _ARROW.search(reply):
        for line in re.split(r"[;\n]", reply):
            yield from pairwise(_ARROW.split(_ASIDE.sub("", _BULLET.sub("", line).rpartition(": ")[2])))
    else:
        yield from _ADJACENCY_FIELD.findall(reply)


def _ids(text: str) -> list[str]:
    stripped = (_PREFIX.sub("", one.strip(_WRAPPING)) for one in _BETWEEN_IDS.split(text))
    return [one for one in stripped if one.lower() not in _NOTHING]


class AnswerCache:
    """Keeps the answer to one request in a file. It holds ids alone: neither the paper's text nor the key."""

    def __init__(self, *request: str) -> None:
        self._path = home() / "cache" / "llm" / f"{digest(_CACHE_VERSION, *request)}.json"

    def load(self) -> Answer | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._path.read_bytes(), type=Answer)
        return None

    def save(self, answer: Answer) -> None:
        with suppress(OSError):  # a read-only home must not cost an answer that has been paid for
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_bytes(msgspec.json.encode(answer))
