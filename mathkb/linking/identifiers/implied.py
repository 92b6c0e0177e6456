"""Names that a sentence implies and does not spell out: in "N particles", N is the number of particles."""

from collections.abc import Iterator
from itertools import takewhile

from mathkb.linking.identifiers.names import COUNT, Name, name_of
from mathkb.linking.identifiers.sentences import Occurrence, Words
from mathkb.linking.words import COPULAS, is_content_word, is_noun, word_set
from mathkb.support.plurals import singular

_COUNTS = frozenset("NnMmKkLdpqrJTSUB")
_UNCOUNTED = word_set("number order one power root derivative")  # there is no "root index" in the n-th root
_AXES = word_set("axis direction coordinate")


def implied_names(sentence: Words) -> Iterator[tuple[Occurrence, Name]]:
    """As in "N particles", "the i-th site", "d-dimensional", "the z axis" and "κ is called the rate"."""
    words = sentence.words
    for occurrence in sentence.occurrences:
        symbol, at = occurrence.symbol, occurrence.at
        if occurrence.form != "symbol" or at + 1 == len(words):
            continue
        word = words[at + 1].lstrip("-–")
        if word in COPULAS and words[at + 2 : at + 3] in (["called"], ["termed"]) and words[at + 3 : at + 4] == ["the"]:
            if phrase := _phrase(words[at + 4 : at + 9]):
                yield occurrence, name_of(" ".join(phrase))
        elif word == "dimensional":
            yield occurrence, name_of("dimension")
        elif word == "th" and len(symbol) == 1 and (phrase := _phrase(words[at + 2 : at + 5])):
            head = singular(phrase[-1].lower())
            yield occurrence, name_of("index" if head in _UNCOUNTED else f"{head} index", COUNT)
        elif word in _AXES and symbol in ("x", "y", "z"):
            yield occurrence, name_of(f"{symbol} coordinate")
        elif symbol[0] in _COUNTS and word == words[at + 1] and not is_noun(words[at - 1] if at else "."):
            phrase = _phrase(words[at + 1 : at + 4])
            if phrase and singular(phrase[-1]) != phrase[-1] and phrase[-1] not in ("times", "values", "terms"):
                yield occurrence, name_of("dimension" if word == "dimensions" else f"number of {' '.join(phrase)}")


def _phrase(words: list[str]) -> list[str]:
    """The noun phrase that these words begin with."""
    phrase = list(takewhile(is_content_word, words))
    while phrase and not is_noun(phrase[-1]):
        del phrase[-1]
    plural = next((at for at, word in enumerate(phrase) if singular(word) != word), len(phrase))
    return phrase[: plural + 1]
