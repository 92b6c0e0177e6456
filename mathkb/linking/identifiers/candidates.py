"""The names that a symbol may have anywhere in an article, each with what speaks for it wherever it is used."""

import math
import re
from collections import defaultdict
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from mathkb.linking.identifiers.conventions import STRENGTHS, Convention, conventions_for
from mathkb.linking.identifiers.descriptions import Description
from mathkb.linking.identifiers.heads import is_vague
from mathkb.linking.identifiers.names import Name, name_of
from mathkb.linking.identifiers.usage import Usage
from mathkb.linking.identifiers.variants import DIFFERENCES, differences, inherited_name, parts_of_symbol
from mathkb.linking.vocabulary import Vocabulary, name_key
from mathkb.linking.vocabulary.context import Context

Source = Literal["text", "variant", "convention", "role", "law"]
SOURCES: tuple[Source, ...] = ("text", "variant", "convention", "law")  # those that the ranker weighs

_MOST_DESCRIPTIONS = 24  # of one symbol; they keep the cost linear
_MOST_RELATIVES = 24
_MOST_INHERITED = 4
_FARTHEST_RELATIVE = 4.0
_SAME = (False,) * len(DIFFERENCES)
_NO_CONVENTION = (False,) * (len(STRENGTHS) + 1)
_LETTERS = re.compile(r"[A-Za-z]+")


class Candidate(Struct, frozen=True, gc=False):
    name: Name
    source: Source
    strength: float  # from 0 to 1, as its source sees it
    differences: tuple[bool, ...] = _SAME  # between the symbol and the one that bears the name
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
        self._vocabulary, self._subjects, self._usage = vocabulary, subjects, usage
        self.context = context
        self.described: dict[str, list[Description]] = defaultdict(list)
        for description in sorted(descriptions, key=lambda one: -one.probability):
            self.described[description.symbol].append(description)
        self._families: dict[str, list[tuple[str, list[Description]]]] = defaultdict(list)
        self._letters_of_head: dict[str, set[str]] = defaultdict(set)
        for symbol, found in self.described.items():
            by_head = {one.name.head: one for one in reversed(found[:_MOST_DESCRIPTIONS]) if one.probability > 0.25}
            best = sorted(by_head.values(), key=lambda one: -one.probability)[:3]
            letter = parts_of_symbol(symbol).letter
            if best:
                self._families[letter].append((symbol, best))
            for one in best:
                self._letters_of_head[one.name.head].add(letter)

    def of(self, symbol: str) -> list[Candidate]:
        own = self.described.get(symbol, [])[:_MOST_DESCRIPTIONS]
        found = [Candidate(one.name, "text", one.probability, description=one) for one in own]
        found += self._inherited(symbol)
        for one, needed in _conventional(symbol, self._subjects, self._vocabulary):
            if all(map(self.context.has, needed)):
                found.append(one)
        return found

    def _inherited(self, symbol: str) -> list[Candidate]:
        ranked = []
        for relative, descriptions in self._families.get(parts_of_symbol(symbol).letter, [])[:_MOST_RELATIVES]:
            distance, apart = differences(symbol, relative)
            if relative != symbol and distance < _FARTHEST_RELATIVE:
                ranked += [(distance - 2 * one.probability, apart, one) for one in descriptions]
        ranked.sort(key=lambda entry: entry[0])
        return [
            Candidate(
                inherited_name(one.name, symbol, one.symbol, self._vocabulary), "variant", one.probability, apart, one
            )
            for _, apart, one in ranked[:_MOST_INHERITED]
        ]

    def features(self, symbol: str, judged: list[Candidate], known: list[Candidate]) -> list[tuple[float, ...]]:
        """What speaks for each of `judged`. `known` are all the symbol's candidates, which support one another."""
        support: dict[str, list[float]] = defaultdict(lambda: [0.0] * 3)
        surest = [0.0] * len(SOURCES)
        for one in known:
            source = SOURCES.index(one.source)
            support[one.name.head][source] += one.strength
            surest[source] = max(surest[source], one.strength)
        stated = sum(counts[0] for counts in support.values())
        heads = {
            head: (*map(math.log1p, counts), counts[0] / (stated + 0.5), surest[0], surest[1], math.log1p(stated))
            for head, counts in support.items()
        }
        parts = parts_of_symbol(symbol)
        unsupported = (0, 0, 0, 0, surest[0], surest[1], math.log1p(stated))
        return [
            (
                *_SOURCE_FLAGS[one.source],
                one.strength,
                one.strength**3,
                # A noun that the paper gives to other letters is less likely to be this one's.
                math.log1p(len(self._letters_of_head[one.name.head] - {parts.letter})),
                *one.differences,
                *heads.get(one.name.head, unsupported),
                *_of_name(one.name, parts.letter, parts.labels, self._usage, self._vocabulary),
                *_of_description(one.description),
                *_of_convention(one.convention),
            )
            for one in judged
        ]


@lru_cache(maxsize=1 << 13)
def _conventional(symbol: str, subjects: tuple[str, ...], vocabulary: Vocabulary) -> list[tuple[Candidate, list[str]]]:
    """Each convention for a symbol, with the words that the paper must use: those of a weak one with no cue."""
    found = []
    for row in conventions_for(symbol, subjects):
        name, apart = name_of(row.name), differences(symbol, row.symbol)[1]
        is_weak = (row.strength == "possible" and not row.cues) or (
            bool(row.subjects) and not subjects and row.strength != "sure"
        )
        # Any paper may speak of a density and of states, but few of a density of states.
        needed = [] if not is_weak else name_key(name.core).split() if name.core == name.text else [name_key(name.text)]
        if apart[DIFFERENCES.index("dots")]:
            name = inherited_name(name, symbol, row.symbol, vocabulary)
        found.append((Candidate(name, "convention", 0.5, apart, convention=row), needed))
    return found


@lru_cache(maxsize=1 << 15)
def _of_name(
    name: Name, letter: str, labels: frozenset[str], usage: Usage, vocabulary: Vocabulary
) -> tuple[float, ...]:
    """How well a name suits a letter with these labels, and how much it says."""
    words = name.text.lower().split(" ")
    initial = letter.lstrip("\\")[:1].lower()
    scripts = tuple(script.lower()[:3] for label in labels for script in _LETTERS.findall(label))
    return (
        *usage.affinity(letter, name),
        name.head.startswith(initial),
        words[0].startswith(initial),
        bool(scripts) and any(word.startswith(scripts) for word in words),
        min(len(words), 6) / 3,
        *_known_as(name, vocabulary),
    )


_SOURCE_FLAGS = {source: tuple(source == other for other in SOURCES) for source in SOURCES}


@lru_cache(maxsize=1 << 14)
def _known_as(name: Name, vocabulary: Vocabulary) -> tuple[bool, ...]:
    """Whether a name is vague, and whether the built-in vocabulary has its last two words, its head, or a quantity."""
    pair = " ".join(name.core.split(" ")[-2:])
    term, head = ([one for one in vocabulary.senses(text) if one.built_in] for text in (pair, name.head))
    return is_vague(name), " " in pair and bool(term), bool(head), any(one.kind == "quantity" for one in (*term, *head))


def _of_description(one: Description | None) -> tuple[float, ...]:
    if one is None:
        return (0,) * 11
    form = one.form
    return (
        one.how == "implied",
        one.how == "listed",
        one.is_indefinite,
        one.gap == -1,
        one.gap > 0,
        math.log1p(abs(one.gap)) / 2,
        form in ("applied", "map"),
        form == "definition",
        form in ("value", "bound"),
        form == "display",
        form in ("tuple", "family", "other"),
    )


def _of_convention(row: Convention | None) -> tuple[bool, ...]:
    return _NO_CONVENTION if row is None else (*(row.strength == one for one in STRENGTHS), bool(row.subjects))
