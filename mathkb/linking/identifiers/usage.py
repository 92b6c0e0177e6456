"""Which nouns a corpus of papers names each letter with, counted in papers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from mathkb.linking.arrays import Column
from mathkb.linking.identifiers.descriptions import Description
from mathkb.linking.identifiers.variants import parts_of_symbol

_LEAST_PAPERS = 2
_LEAST_PROBABILITY = 0.6


class Usage(Struct, eq=False):
    heads: dict[str, dict[str, int]] = {}  # letter → the head nouns of its names
    all_heads: dict[str, int] = {}  # head noun → the papers that name any symbol with it

    def affinities(self, letters: Sequence[str], heads: Sequence[str]) -> tuple[Column, ...]:
        """How often each head names its letter, what share of the head's uses that is, and how common the head is."""
        counts = {letter: self.heads.get(letter, {}) for letter in set(letters)}
        together = np.array([counts[letter].get(head, 0) for letter, head in zip(letters, heads, strict=True)])
        alone = np.array([self.all_heads.get(head, 0) for head in heads])
        return np.log1p(together) / 2, together / (alone + 2), np.log1p(alone) / 3


def count_usage(papers: Iterable[list[Description]]) -> Usage:
    heads: dict[str, Counter[str]] = defaultdict(Counter)
    all_heads: Counter[str] = Counter()
    for descriptions in papers:
        sure = (one for one in descriptions if one.probability > _LEAST_PROBABILITY)
        pairs = {(parts_of_symbol(one.symbol).letter, one.name.head) for one in sure}
        for letter, head in pairs:
            heads[letter][head] += 1
        all_heads.update({head for _, head in pairs})
    return Usage({key: kept for key, counts in sorted(heads.items()) if (kept := _common(counts))}, _common(all_heads))


def _common(counts: Counter[str]) -> dict[str, int]:
    return {text: count for text, count in sorted(counts.items()) if count >= _LEAST_PAPERS and "$" not in text}
