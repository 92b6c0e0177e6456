"""Whether what a paper calls a symbol is what a law calls it."""

from mathkb.linking.memo import memoized
from mathkb.linking.vocabulary import name_key

_EMPTY_WORDS = {"of", "in", "change", "total", "constant", "coefficient", "factor", "parameter", "number", "function"}
_EMPTY_WORDS |= {"field", "vector", "tensor", "term", "value", "variable"}
_ALIKE = (
    "position displacement distance radius length height coordinate extension separation axis depth location",
    "velocity speed",
    "energy potential hamiltonian voltage",
    "wave wavefunction state amplitude solution",
    "density concentration distribution probability",
    "frequency rate",
    "time period",
)
_SYNONYMS = {word: group for group in _ALIKE for word in group.split()}


def agrees(name: str, meaning: str) -> bool:
    return not meaning_words(name).isdisjoint(meaning_words(meaning))


def contradicts(name: str, meaning: str) -> bool:
    """Whether two names disagree. To call a symbol a constant or a field says nothing either way."""
    return bool(meaning_words(name) and meaning_words(meaning)) and not agrees(name, meaning)


@memoized(1 << 12)
def meaning_words(name: str) -> frozenset[str]:
    """The words by which two names agree."""
    return frozenset(_SYNONYMS.get(word, word) for word in name_key(name).split() if word not in _EMPTY_WORDS)
