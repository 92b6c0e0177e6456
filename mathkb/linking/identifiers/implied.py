"""Names that a sentence implies and does not spell out: in "N particles", N is the number of particles."""

import re

from mathkb.formula import parse
from mathkb.linking.identifiers.heads import is_vague
from mathkb.linking.identifiers.names import COUNT, Name, Words
from mathkb.linking.identifiers.subjects import subject_of
from mathkb.linking.identifiers.words import word_set
from mathkb.support.plurals import singular

_SQUARE = re.compile(r"(.{1,24})\^(?:2|\{2\})")
_COUNTS = frozenset("NnMmKkLdpqrJ")
_UNCOUNTED = word_set("number order one power root derivative")  # there is no "root index" in the n-th root
_NO_COUNTERS = word_set("index current spin momentum degree order rank length size dimension weight time unit")
_AXES = word_set("axis direction coordinate")


def implied(text: Words, at: int) -> tuple[str, Name] | None:
    """The symbol of the formula at this place, and its name, by the words after it."""
    tex = text.maths_at(at)
    if text.tags[at + 1] in "Bd":
        return _as_root(text, at, tex) if "^" in tex else None
    if len(tex) > 12 or (subject := subject_of(tex)) is None or subject.form != "symbol":
        return None
    name = _as_modifier(text, at, subject.symbols[0])
    return None if name is None else (subject.symbols[0], name)


def as_counter(symbol: str, name: Name) -> Name:
    """In "particle i", i is not a particle but its number."""
    is_thing = symbol in ("i", "j") and name.text.isalpha() and name.text.lower() == name.head
    if is_thing and name.head not in _NO_COUNTERS and not is_vague(name):
        return Name.of(f"{name.head} index", COUNT)
    return name


def _as_modifier(text: Words, at: int, symbol: str) -> Name | None:
    """As in "N particles", "the i-th site", "d-dimensional" and "the z axis"."""
    word = text.words[at + 1].lstrip("-")
    if word == "dimensional":
        return Name.of("dimension")
    if word == "th" and (phrase := text.phrase_from(at + 2)) and len(symbol) == 1:
        head = text.head(phrase)
        return Name.of("index" if head in _UNCOUNTED else f"{head} index", COUNT)
    if word in _AXES and symbol in ("x", "y", "z"):
        return Name.of(f"{symbol} coordinate")
    is_count = symbol[0] in _COUNTS and text.tags[at - 1] in "owfPXVB" and text.tags[at + 1] == "N"
    if is_count and singular(word) != word and word not in ("times", "values", "terms"):
        return Name.of("dimension" if word == "dimensions" else f"number of {word}")
    return None


def _as_root(text: Words, at: int, tex: str) -> tuple[str, Name] | None:
    """As in "σ² is the variance"."""
    square = _SQUARE.fullmatch(tex)
    if square and (phrase := text.phrase_from(at + 2)) and text.head(phrase) == "variance":
        symbol = parse(square[1]).symbol
        return None if symbol is None else (symbol, Name.of("standard deviation"))
    return None
