"""A symbol's name → its Wikidata item and its type. A logistic regression says how likely each item is."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from msgspec import Struct

from mathkb.formula.notation import letter
from mathkb.linking.identifiers.names import COUNT, Name, name_of
from mathkb.linking.vocabulary import Vocabulary, name_key
from mathkb.linking.vocabulary.context import Context, cue_table, cue_words
from mathkb.linking.vocabulary.generic import GENERIC, is_generic
from mathkb.linking.vocabulary.subjects import fit
from mathkb.linking.words import PREPOSITIONS, is_noun, word_set
from mathkb.model import Concept, Link

LEAST_SENSE = 0.5
LEAST_LINK = 0.6  # the probability that name and item are both right

# Heads that keep their sense under any modifier: a "transfer matrix" is a matrix, but a "form factor" is no factor.
_TRANSPARENT_HEADS = word_set(
    """function matrix vector tensor operator integer polynomial parameter coefficient variable set subset sequence
    graph manifold probability eigenvalue eigenvector coordinate hamiltonian lagrangian homomorphism morphism subgroup
    subspace vertex"""
)
# Quantities that a modifier often turns into something else: a "spin current" is no electric current.
_OPAQUE_HEADS = word_set(
    """density current rate number power weight order charge flux capacity resistance moment tension action work impulse
    intensity strength potential field loss gain distance depth spin efficiency polarization dimension degree level
    separation"""
)
_NEUTRAL_MODIFIERS = word_set(
    """total initial final local average mean effective maximum minimum maximal minimal constant net critical central
    applied external uniform reference characteristic typical normalized dimensionless equilibrium instantaneous
    positive negative nonnegative non-negative finite random optimal first second input output fluid gas air"""
)
_OTHER_UNITS = word_set("inverse reciprocal squared square")  # an inverse length is no length
_LAW_OBJECTS = ("distribution", "metric", "action", "force", "potential", "Hamiltonian")  # a symbol may be one of these
_COLLECTIONS = word_set("sequence tuple family list collection pair series")
_PARTS = word_set("magnitude value component sum")
_CARRIERS = _PARTS | word_set("vector pseudovector field profile scale variable parameter operator function tensor")


class Reading(Struct, frozen=True):
    """An item that a name may mean."""

    concept: Concept
    part: str  # the words of the name that gave it
    features: tuple[str, ...]
    share: float = 1.0  # of this sense among those of an ambiguous word


def parts_of(name: Name) -> Iterator[str]:
    """The whole name, then ever shorter phrases that still end in its head, with and without the "of ..."."""
    core = name.core.split()
    owner = name.text[len(name.core) :].split()
    owners = [owner, *(owner[:at] for at in reversed(range(len(owner))) if owner[at] in PREPOSITIONS)]
    # The "mass of the electron" is the electron mass.
    if owner[:1] == ["of"] and (owning := [word for word in owner[1:] if word not in ("the", "a", "an")]):
        yield " ".join(owning + core)
    for start in range(len(core)):
        for words in owners:
            yield " ".join(core[start:] + words)


def type_of(name: Name) -> str | None:
    """The generic kind of thing that a name speaks of: an index and a "number of sites" are natural numbers."""
    if name.kind:
        return name.kind
    if name.core.removeprefix("total ") == "number" and name.text.startswith(f"{name.core} of "):
        return COUNT
    words = name_key(name.core).split()
    if name.head == "number" and len(words) > 1 and " ".join(words[-2:]) not in GENERIC:
        return None  # a Reynolds number is more than a number
    return GENERIC.get(" ".join(words[-2:])) or GENERIC.get(name.head)


class SenseChooser:
    def __init__(
        self, context: Context, vocabulary: Vocabulary, subjects: tuple[str, ...], weights: Mapping[str, float]
    ) -> None:
        self._context, self._vocabulary, self._subjects, self._weights = context, vocabulary, subjects, weights

    def link(self, name: Name, symbol: str, sentence: int, score: float) -> Link | None:
        """The most specific item that is likely enough. `score` is the probability that the name is right."""
        for reading in self.readings(name, symbol, sentence):
            logit = sum(self._weights.get(feature, 0) for feature in reading.features)
            likelihood = reading.share / (1 + math.exp(-logit))
            if likelihood >= LEAST_SENSE and score * likelihood >= LEAST_LINK:
                part, concept = reading.part, reading.concept
                evidence = f"named “{part}”" if part == name.text else f"by the “{part}” of “{name.text}”"
                return Link(concept.qid, concept.label, round(score * likelihood, 3), evidence)
        return None

    def readings(self, name: Name, symbol: str, sentence: int | None) -> Iterator[Reading]:
        """The items that a name may mean, the most specific first."""
        for part, key, how in _keyed_parts(name, self._vocabulary):
            share, qid = 1.0, None
            if key in cue_table():
                qid, share = self._context.likeliest(key, name.text, sentence)
                if qid is None:
                    continue
            found = _reading(name, part, key, how, qid, self._vocabulary, self._subjects)
            if found and qid and not cue_words(key, qid).isdisjoint(name_key(name.text).split()):
                yield Reading(found.concept, part, ("borne out by its name",), share)
            elif found:
                usual = f"usual letter {letter(symbol) in map(letter, found.concept.symbols)}"
                yield Reading(found.concept, part, (*found.features, usual), share)


@lru_cache(maxsize=1 << 14)
def _keyed_parts(name: Name, vocabulary: Vocabulary) -> list[tuple[str, str, str]]:
    """The parts of a name that the vocabulary has, each with its key and with how much of the name it is."""
    if "derivative of the" in name.text and name.head == "derivative":
        return []
    parts = [(part, _extent(part, name)) for part in parts_of(name)]
    if name.head in _COLLECTIONS and name.text != name.core:  # a "sequence of prices" is about prices
        parts = [(part, how) for part, how in parts if " " in part]
    carried = [(part, "carried") for inner in _inner_names(name) for part in parts_of(inner)]
    # The force in "force vector" says more than the vector does.
    ordered = [*(one for one in parts if one[1] != "head"), *carried, *(one for one in parts if one[1] == "head")]
    keyed = ((part, vocabulary.key_of(part) or name_key(part), how) for part, how in ordered)
    return [one for one in keyed if one[1] in vocabulary.index or one[1] in cue_table()]


def _extent(part: str, name: Name) -> str:
    if part == name.text:
        return "whole" if " " in part else "word"
    return "phrase" if " " in part else "core" if part == name.core else "head"


def _inner_names(name: Name) -> Iterator[Name]:
    """The quantity in "force vector" and in "magnitude of the velocity"."""
    modifiers, owner = name.core.rpartition(" ")[0], re.sub(r"^ of (?:the |an? )?", "", name.text[len(name.core) :])
    is_ratio = name.head == "parameter" and not _OPAQUE_HEADS.isdisjoint(name.core.split())  # "density parameter"
    if name.head in _CARRIERS and modifiers and name.head != "sum" and not is_ratio:
        yield name_of(modifiers)
    if name.head in _PARTS and owner and owner[0] != " ":
        yield name_of(owner)


@lru_cache(maxsize=1 << 14)
def _reading(
    name: Name, part: str, key: str, how: str, qid: str | None, vocabulary: Vocabulary, subjects: tuple[str, ...]
) -> Reading | None:
    """`qid` is the sense that the context chose, if the word is an ambiguous one."""
    sense = None if qid else next(iter(vocabulary.fitting(key, subjects)), None)
    concept = vocabulary.concepts.get(qid or (sense.qid if sense else ""))
    if concept is None or is_generic(concept) or (concept.kind == "law" and not concept.label.endswith(_LAW_OBJECTS)):
        return None
    if (how == "carried" and concept.kind != "quantity" and " " not in part) or not is_noun(name.head):
        return None
    origin = "built in" if sense is None or sense.chosen else "imported"
    suits = 1.0 if qid else fit(concept.subjects, subjects) if subjects else 0.5
    is_alias = not qid and name_key(concept.label).split()[-1:] != key.split()[-1:]
    features = [
        f"{origin} {how}",
        f"{origin} alias {is_alias}",
        f"{origin} subject {'fits' if suits > 0.5 else 'any' if suits else 'differs'}",
        f"{how} {concept.kind}",
        f"item {concept.qid}",
    ]
    if origin == "imported":
        # Wikidata has some item called "layer" or "yield", but seldom the one that a paper means.
        size = "phrase" if " " in part else "word"
        features += (f"imported {size} {flag}" for flag in _looks(concept))
    if how in ("head", "phrase"):
        dropped = name.core.lower().split()[: -len(part.split())]
        features += (
            f"{how} of item {concept.qid}",
            f"{how} neutral {_NEUTRAL_MODIFIERS.issuperset(dropped)}",
            f"changes unit {concept.kind == 'quantity' and not _OTHER_UNITS.isdisjoint(dropped)}",
        )
    if how == "head":
        features += (
            f"transparent {name.head in _TRANSPARENT_HEADS}",
            f"opaque {name.head in _OPAQUE_HEADS}",
            f"short for a longer name {' ' in concept.label and qid is None}",
        )
    return Reading(concept, part, tuple(features))


def _looks(concept: Concept) -> tuple[str, ...]:
    """What tells a scientific item from a chance namesake."""
    return (
        f"qualified {'(' in concept.label}",
        f"has subjects {bool(concept.subjects)}",
        f"capital {concept.label[0].isupper()}",
        f"long {len(concept.label.partition(' (')[0]) > 9}",
    )
