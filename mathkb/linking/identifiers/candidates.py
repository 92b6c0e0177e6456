"""The names that a symbol may have anywhere in an article."""

from collections import defaultdict
from functools import cache
from operator import attrgetter, itemgetter
from typing import Literal

from msgspec import Struct

from mathkb.linking.identifiers.conventions import Convention, conventions_for
from mathkb.linking.identifiers.descriptions import Description
from mathkb.linking.identifiers.names import Name, name_of
from mathkb.linking.identifiers.usage import Usage
from mathkb.linking.identifiers.variants import (
    DIFFERENCES,
    SymbolParts,
    differences,
    distance,
    inherited_name,
    parts_of_symbol,
)
from mathkb.linking.vocabulary import Vocabulary, name_key
from mathkb.linking.vocabulary.context import Context
from mathkb.support.batches import grouped

Source = Literal["text", "variant", "convention", "role", "law"]

_MOST_DESCRIPTIONS = 24  # of one symbol; they keep the cost linear
_MOST_RELATIVES = 24
_MOST_INHERITED = 4
_FARTHEST_RELATIVE = 4.0
_SAME = bytes(len(DIFFERENCES))
_DOTS = DIFFERENCES.index("dots")
_PROBABILITY = attrgetter("probability")


class Candidate(Struct, frozen=True, eq=False, gc=False):
    name: Name
    source: Source
    strength: float  # from 0 to 1, as its source sees it
    differences: bytes = _SAME  # between the symbol and the one that bears the name
    description: Description | None = None
    convention: Convention | None = None
    reason: str = ""  # of a role or a law


class Candidates:
    def __init__(
        self,
        descriptions: list[Description],
        vocabulary: Vocabulary,
        subjects: tuple[str, ...],
        usage: Usage,
        context: Context,
    ) -> None:
        self.vocabulary, self.subjects, self.usage, self.context = vocabulary, subjects, usage, context
        self.described = grouped((one.symbol, one) for one in sorted(descriptions, key=_PROBABILITY, reverse=True))
        self.letters_of_head: dict[str, set[str]] = defaultdict(set)
        self._families: dict[str, list[tuple[str, SymbolParts, list[Description]]]] = defaultdict(list)
        for symbol, found in self.described.items():
            by_head = {one.name.head: one for one in reversed(found[:_MOST_DESCRIPTIONS]) if one.probability > 0.25}
            if best := sorted(by_head.values(), key=_PROBABILITY, reverse=True)[:3]:
                parts = parts_of_symbol(symbol)
                self._families[parts.letter].append((symbol, parts, best))
                for one in best:
                    self.letters_of_head[one.name.head].add(parts.letter)

    def of(self, symbol: str) -> list[Candidate]:
        own, parts = self.described.get(symbol, [])[:_MOST_DESCRIPTIONS], parts_of_symbol(symbol)
        stated = [Candidate(one.name, "text", one.probability, _SAME, one) for one in own]
        return stated + self._inherited(symbol, parts) + self._conventional(parts)

    def _inherited(self, symbol: str, own: SymbolParts) -> list[Candidate]:
        ranked = []
        for relative, other, descriptions in self._families.get(own.letter, [])[:_MOST_RELATIVES]:
            if relative != symbol and (far := distance(apart := differences(own, other))) < _FARTHEST_RELATIVE:
                for one in descriptions:
                    ranked.append((far - 2 * one.probability, other, apart, one))
        ranked.sort(key=itemgetter(0))
        return [
            Candidate(inherited_name(one.name, own, other, self.vocabulary), "variant", one.probability, apart, one)
            for _, other, apart, one in ranked[:_MOST_INHERITED]
        ]

    def _conventional(self, own: SymbolParts) -> list[Candidate]:
        found = []
        for row in conventions_for(own, self.subjects):
            name, needed = _name_and_needs(row, bool(self.subjects))
            if all(map(self.context.has, needed)):
                apart = differences(own, row.parts)
                if apart[_DOTS]:
                    name = inherited_name(name, own, row.parts, self.vocabulary)
                found.append(Candidate(name, "convention", 0.5, apart, convention=row))
        return found


@cache
def _name_and_needs(row: Convention, has_subjects: bool) -> tuple[Name, list[str]]:
    """A convention's name, and the words that the paper must use for it to count: those of a weak one with no cue."""
    name = name_of(row.name)
    is_foreign = bool(row.subjects) and not has_subjects and row.strength != "sure"
    if not is_foreign and (row.strength != "possible" or row.cues):
        return name, []
    # Any paper may speak of a density and of states, but few of a density of states.
    return name, name_key(name.core).split() if name.core == name.text else [name_key(name.text)]
