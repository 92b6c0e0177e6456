"""How alike two spellings are. rapidfuzz's `ratio` gives the same figure, but weighs 11 MB."""

from collections.abc import Callable, Hashable, Sequence


def similarity(one: Sequence[Hashable], other: Sequence[Hashable]) -> float:
    """From 0 to 100: the share of their characters or words that lie in a longest common subsequence."""
    return similarity_to(one)(other)


def similarity_to(one: Sequence[Hashable]) -> Callable[[Sequence[Hashable]], float]:
    """The same, to compare one with many."""
    places: dict[Hashable, int] = {}
    for at, item in enumerate(one):
        places[item] = places.get(item, 0) | 1 << at
    every_place = (1 << len(one)) - 1

    def compare(other: Sequence[Hashable]) -> float:
        # Hyyrö's bit-parallel form of the usual table: a row is one integer, with a 0 wherever its value rises.
        row = every_place
        for matches in filter(None, map(places.get, other)):
            matches &= row
            row = (row + matches | row - matches) & every_place
        total = len(one) + len(other)
        return 200 * (len(one) - row.bit_count()) / total if total else 100.0

    return compare
