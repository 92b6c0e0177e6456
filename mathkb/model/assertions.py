"""What people and label sets said. It cannot be recomputed, so it is kept as given, and outlives its article."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Literal, Self

from msgspec import Struct

from mathkb.model.analysis import Role
from mathkb.model.article import Metadata
from mathkb.model.results import EQUATION, Result

Kind = Literal["gold", "accepted", "rejected", "linked", "unlinked", "metadata"]
USER = "user"


class Pin(Struct, frozen=True, omit_defaults=True):
    """An equation or statement as it was when the assertion was made. Its key finds it in later versions."""

    anchor: str
    number: str | None = None
    latex: str | None = None
    key: str | None = None  # None if the article did not have it
    type: str = EQUATION
    place: str | None = None

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(result.anchor, result.number, result.latex, result.key, result.type, result.place)

    @property
    def name(self) -> str:
        return Result("", self.anchor, self.number, "", self.type, 0, "", self.place).name


class Elsewhere(Struct, frozen=True, omit_defaults=True):
    """What a verdict speaks of beyond the article's own results: another paper, a result of it, or an entry."""

    article: str | None = None
    result: Pin | None = None
    entry: str | None = None  # the `_key` of a Reference node
    label: str = ""  # that entry's, at the time

    @property
    def name(self) -> str:
        return f"{self.article} {self.result.name}" if self.result else self.article or f"[{self.label}]"


class Assertion(Struct, frozen=True, omit_defaults=True):
    id: str
    article: str
    kind: Kind
    source: str
    time: str
    pins: tuple[Pin, ...] = ()
    edges: tuple[tuple[str, str], ...] = ()  # (premise, result), by the pins' anchors
    key_equation: str | None = None
    unjudged: tuple[tuple[str, str], ...] = ()  # the pairs on which a gold set is silent, though it has both ends
    symbol: str | None = None  # a link is of this symbol, else of the one pinned result, else of the article
    name: str | None = None  # the symbol's meaning at the time
    qid: str | None = None
    label: str | None = None
    replaces: str | None = None  # the QID whose link gives way to this one
    role: Role | None = None
    metadata: Metadata | None = None
    elsewhere: Elsewhere | None = None  # the premise of the one pinned result; with no pin, what an entry refers to

    @property
    def evidence(self) -> str:
        return f"labelled in {self.source}" if self.kind == "gold" else f"{self.kind} on {self.time[:10]}"

    def places(self, by_key: Mapping[str, Result]) -> dict[str, str]:
        """Each pin's anchor → the anchor that it has now. Pins that are gone are left out."""
        return {pin.anchor: by_key[pin.key].anchor for pin in self.pins if pin.key and pin.key in by_key}

    def speaks_of(self, now: Mapping[str, str]) -> Callable[[tuple[str, str]], bool]:
        """Tells whether a gold set labels a pair of today's anchors, given its `places`."""
        labelled, silent = set(now.values()), {(now.get(a), now.get(b)) for a, b in self.unjudged}
        return lambda pair: labelled.issuperset(pair) and pair not in silent

    def describe(self, by_key: Mapping[str, Result]) -> str:
        """One line, with today's numbers."""
        names = {
            pin.anchor: by_key[pin.key].name if pin.key and pin.key in by_key else f"the former {pin.name}"
            for pin in self.pins
        }
        if self.kind == "gold":
            return f"gold set {self.source}"
        if self.kind == "metadata":
            return f"metadata from {self.source}"
        if self.elsewhere:
            return f"{self.kind} {self.elsewhere.name} → {next(iter(names.values()), f'[{self.elsewhere.label}]')}"
        if self.edges:
            return f"{self.kind} {names[self.edges[0][0]]} → {names[self.edges[0][1]]}"
        subject = self.symbol or next(iter(names.values()), "the article")
        return f"{self.kind} {subject} {'to' if self.kind == 'linked' else 'from'} {self.label} ({self.qid})"


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
