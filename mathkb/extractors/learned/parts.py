"""Takes each formula apart into sets of symbols and tokens, and measures how far two formulas overlap."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from math import log
from typing import Generic, TypeVar

from msgspec import Struct

from mathkb.formula import Formula
from mathkb.formula.parser import defined_by, symbols_in
from mathkb.formula.symbols import Symbol

Item = TypeVar("Item", bound=Hashable)

_LAYOUT = frozenset("{}^_")
_MOST_TOKENS = 400
_NEARBY = 20  # rarity is judged as if the article had no more equations than this


class FormulaParts(Struct, frozen=True):
    symbols: frozenset[str]
    letters: frozenset[str]  # the symbols without their scripts
    tokens: frozenset[str]
    phrases: frozenset[tuple[str, ...]]  # runs of two and of four tokens
    defined: frozenset[str]
    subjects: frozenset[str]  # the symbol that each clause is about: what it defines, or else the first on its left
    subject_letters: frozenset[str]
    left_symbols: frozenset[str]
    right_symbols: frozenset[str]
    text: str  # the tokens, each between spaces, so that a side can be searched for
    left: str
    right: str


def parts_of(formula: Formula) -> FormulaParts:
    tokens = [token for token in formula.tokens[:_MOST_TOKENS] if token not in _LAYOUT]
    letter = {str(token): token.base for token in formula.tokens if isinstance(token, Symbol)}
    clauses = [clause for clause in formula.clauses if clause.relations]
    subjects = {
        subject
        for clause in clauses
        if (subject := defined_by(clause) or next(iter(symbols_in(clause.sides[0])), None))
    }
    return FormulaParts(
        symbols=frozenset(formula.symbols),
        letters=frozenset(letter.values()),
        tokens=frozenset(tokens),
        phrases=frozenset(chain(_runs(tokens, 2), _runs(tokens, 4))),
        defined=frozenset(filter(None, map(defined_by, clauses))),
        subjects=frozenset(subjects),
        subject_letters=frozenset(letter[subject] for subject in subjects),
        left_symbols=frozenset(formula.left_symbols),
        right_symbols=frozenset(chain.from_iterable(chain.from_iterable(clause.sides[1:] for clause in clauses)))
        & letter.keys(),
        text=_spaced(tokens),
        left=_spaced(clauses[0].sides[0]) if clauses else "",
        right=_spaced(clauses[0].sides[-1]) if clauses else "",
    )


class Overlap(Generic[Item]):
    """Compares the sets of an article's equations. An item that few of them hold counts for more."""

    def __init__(self, sets: Sequence[frozenset[Item]]) -> None:
        self._sets = sets
        holders = Counter(chain.from_iterable(sets))
        rarity = [log(1 + min(len(sets), _NEARBY) / max(count, 1)) for count in range(len(sets) + 1)]
        self._weight = {item: round(100 * rarity[count]) for item, count in holders.items()}.__getitem__
        self._totals = [sum(map(self._weight, items)) or 1 for items in sets]

    def between(self, earlier: int, later: int) -> tuple[float, float, float, float]:
        """The weight that they share: as it is, and as a share of the earlier, of the later and of both."""
        shared = sum(map(self._weight, self._sets[earlier] & self._sets[later]))
        one, other = self._totals[earlier], self._totals[later]
        return shared / 100, shared / one, shared / other, shared / (one + other - shared or 1)


def _runs(tokens: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(tokens[start:] for start in range(length)), strict=False)


def _spaced(tokens: Sequence[str]) -> str:
    return f" {' '.join(token for token in tokens[:_MOST_TOKENS] if token not in _LAYOUT)} " if tokens else ""
