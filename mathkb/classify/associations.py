"""What goes with a class: the concepts that tell it from the others, and the classes of the other scheme."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

_FEWEST_PAPERS = 2
_LEAST_LIFT = 2.0
_CONCEPTS_PER_CLASS = 12
_COUNTERPARTS_PER_CLASS = 3

Pairing = tuple[Collection[str], Collection[str]]  # one paper's classes, and the things that it has


def telling_concepts(papers: Iterable[Pairing]) -> Iterator[tuple[str, str, float]]:
    """(class, concept, weight). The weight is the share of the class's papers with it, less the share of the others."""
    classified = [(classes, concepts) for classes, concepts in papers if classes]
    sizes, together = _counts(classified)
    overall = Counter(concept for _, concepts in classified for concept in concepts)
    for name in sorted(together):
        others = len(classified) - sizes[name]
        weights = {}
        for concept, count in together[name].items() if others else ():
            inside, outside = count / sizes[name], (overall[concept] - count) / others
            if count >= _FEWEST_PAPERS and inside >= _LEAST_LIFT * outside:
                weights[concept] = inside - outside
        yield from _best(name, weights, _CONCEPTS_PER_CLASS)


def counterparts(papers: Iterable[Pairing]) -> Iterator[tuple[str, str, float]]:
    """(class, counterpart, weight). The weight is its share of the class's papers, as if there were one more.

    One paper alone makes no correspondence.
    """
    sizes, together = _counts((classes, others) for classes, others in papers if others)
    for name in sorted(together):
        shares = {
            other: count / (sizes[name] + 1) for other, count in together[name].items() if count >= _FEWEST_PAPERS
        }
        yield from _best(name, shares, _COUNTERPARTS_PER_CLASS)


def _counts(papers: Iterable[Pairing]) -> tuple[Counter[str], dict[str, Counter[str]]]:
    sizes: Counter[str] = Counter()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for classes, things in papers:
        sizes.update(classes)
        for name in classes:
            together[name].update(things)
    return sizes, together


def _best(name: str, weights: dict[str, float], most: int) -> Iterator[tuple[str, str, float]]:
    for thing in sorted(weights, key=lambda thing: (-weights[thing], thing))[:most]:
        yield name, thing, round(weights[thing], 3)
