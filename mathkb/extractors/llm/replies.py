"""A model's reply → edges between known equations, and the cache of those."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

import msgspec
from msgspec import Struct

from mathkb.model import Equation
from mathkb.support.digest import digest
from mathkb.support.home import home

_THINKING = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)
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
    edges: tuple[tuple[str, str], ...]
    unknown: tuple[str, ...] = ()  # ids that were given as an end of an edge, and name no equation
    cut_off: bool = False  # the model stopped early, so edges may be missing


def read_reply(reply: str, equations: Sequence[Equation]) -> Answer | None:
    """The edges in a reply, in the form asked for or as JSON. None if it says nothing of these equations."""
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
    for left, right in _statements(_THINKING.sub("", reply)):
        premises, results = _ids(left), _ids(right)
        understood |= bool(known(premises)) and (bool(known(results)) or not results)
        edges |= {(premise, result): None for premise in known(premises) for result in known(results)}
        unknown |= {re.sub(r"[^\w.:\[\] -]", "", one)[:30]: None for one in premises + results if not known([one])}
    return Answer(tuple(edge for edge in edges if edge[0] != edge[1]), tuple(unknown)) if understood else None


def _statements(reply: str) -> Iterator[tuple[str, str]]:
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
    """One small file a request, holding ids alone: neither the paper's text nor the key is written."""

    def __init__(self, *request: str) -> None:
        self._path = home() / "cache" / "llm" / f"{digest(*request)}.json"

    def load(self) -> Answer | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._path.read_bytes(), type=Answer)
        return None

    def save(self, answer: Answer) -> None:
        with suppress(OSError):  # a read-only home must not cost an answer that has been paid for
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_bytes(msgspec.json.encode(answer))
