"""What people and label sets said. It cannot be recomputed, so it is kept as given and fitted anew to each version."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct

from mathkb.model import Article, Equation, Metadata, Role, equation_name
from mathkb.support.digest import digest

Kind = Literal["gold", "accepted", "rejected", "linked", "unlinked", "metadata"]
USER = "user"

# How alike, from 0 to 100, an edited formula must be to count as the same equation.
_ALIKE_IN_PLACE = 65
_ALIKE_ELSEWHERE = 85


class Pin(Struct, frozen=True, omit_defaults=True):
    """An equation as it was when the assertion was made."""

    anchor: str
    number: str | None = None
    latex: str | None = None  # None if the article did not have it
    copy: int = 0  # how many earlier equations had the same content
    between: tuple[str, str] = ("", "")  # content hashes of the equations before and after it


class Assertion(Struct, frozen=True, omit_defaults=True):
    id: str
    article: str
    kind: Kind
    source: str
    time: str
    pins: tuple[Pin, ...] = ()
    others: tuple[str, ...] = ()  # content hashes of the unpinned equations, which no pin may drift to
    edges: tuple[tuple[str, str], ...] = ()  # (premise, result), by the pins' anchors
    key_equation: str | None = None
    symbol: str | None = None  # a link is of this symbol, else of the one pinned equation, else of the article
    name: str | None = None  # the symbol's meaning at the time
    qid: str | None = None
    label: str | None = None
    role: Role | None = None
    metadata: Metadata | None = None

    def describe(self) -> str:
        names = {pin.anchor: equation_name(pin.anchor, pin.number) for pin in self.pins}
        if self.kind == "gold":
            return f"gold set {self.source}"
        if self.kind == "metadata":
            return f"metadata from {self.source}"
        if self.edges:
            return f"{self.kind} {names[self.edges[0][0]]} → {names[self.edges[0][1]]}"
        subject = self.symbol or next(iter(names.values()), "the article")
        return f"{self.kind} {subject} {'to' if self.kind == 'linked' else 'from'} {self.label} ({self.qid})"


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def new_assertion(article: Article, kind: Kind, source: str, time: str, pinned: Iterable[Equation] = ()) -> Assertion:
    """A label set or catalogue has one assertion an article, which its next import replaces. Corrections add up."""
    places = _places_by_content(article)
    pins = tuple(
        Pin(e.anchor, e.number, e.latex, places[_content(e.latex)].index(e), _between(article, e))
        for e in dict.fromkeys(pinned)
    )
    others = sorted(places.keys() - {_content(pin.latex or "") for pin in pins}) if pins else []
    identity = digest(article.id, kind, source, time if source == USER else "", length=16)
    return Assertion(identity, article.id, kind, source, time, pins, tuple(others))


class Follower:
    """Finds pinned equations in one version of an article, by their content and not their position."""

    def __init__(self, article: Article) -> None:
        self._article = article
        self._places = _places_by_content(article)

    def follow(self, assertion: Assertion) -> dict[str, str]:
        """Each pin's anchor → the anchor of that equation now. Pins that no longer fit are left out."""
        found: dict[str, str] = {}
        taken: set[str] = set()
        for pin in assertion.pins:
            same = self._places.get(_content(pin.latex), []) if pin.latex is not None else []
            free = [equation.anchor for equation in (*same[pin.copy :], *same) if equation.anchor not in taken]
            if free:
                found[pin.anchor] = free[0]
                taken.add(free[0])
        lost = [pin for pin in assertion.pins if pin.anchor not in found and pin.latex is not None]
        return found | self._edited(lost, assertion) if lost else found

    def _edited(self, lost: list[Pin], assertion: Assertion) -> dict[str, str]:
        from rapidfuzz.fuzz import ratio

        known = {*assertion.others, *(_content(pin.latex or "") for pin in assertion.pins)}
        new = [equation for content, same in self._places.items() if content not in known for equation in same]
        pairs = []
        for equation in new:
            before, after = _between(self._article, equation)
            for pin in lost:
                in_place = pin.anchor == equation.anchor or before == pin.between[0] or after == pin.between[1]
                alike = ratio(_bare(pin.latex or ""), _bare(equation.latex))
                if alike >= (_ALIKE_IN_PLACE if in_place else _ALIKE_ELSEWHERE):
                    pairs.append((-alike, not in_place, pin.anchor, equation.anchor))
        found: dict[str, str] = {}
        taken: set[str] = set()
        for _, _, was, now in sorted(pairs):
            if was not in found and now not in taken:
                found[was] = now
                taken.add(now)
        return found


_LAYOUT = str.maketrans("", "", " {}")


def _bare(latex: str) -> str:
    """Less the braces and spaces, in which the formats of one paper differ."""
    return latex.translate(_LAYOUT)


def _content(latex: str) -> str:
    return digest(_bare(latex), length=10)


def _between(article: Article, equation: Equation) -> tuple[str, str]:
    before, after = (
        _content(article.equations[position].latex) if 0 <= position < len(article.equations) else "end"
        for position in (equation.position - 1, equation.position + 1)
    )
    return before, after


def _places_by_content(article: Article) -> dict[str, list[Equation]]:
    places: dict[str, list[Equation]] = defaultdict(list)
    for equation in article.equations:
        places[_content(equation.latex)].append(equation)
    return dict(places)
