"""Signs that equations were lost in reading: numbers that the text cites and none has, and gaps in the numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mathkb.model import Equation, Section, Statement

_IN_SERIES = re.compile(r"([\w.-]{0,8}?)(\d{1,4})(?:[.-]?[a-z])?['*]?")
_MOST_NAMED = 8


def numbering_warnings(
    equations: Sequence[Equation], unknown: Sequence[str], statements: Sequence[Statement], sections: Sequence[Section]
) -> Iterator[str]:
    """`unknown` are the numbers that the text refers to, though no equation has them."""
    if unknown:
        listed = _listed([f"({number})" for number in dict.fromkeys(unknown)])
        yield f"the text refers to {listed}, but no equation has such a number; compare with the printed paper"
    # Some papers count equations together with theorems or subsections.
    others = [one.number for one in statements] + [one.number for one in sections if one.level > 1]
    series = _series([equation.number for equation in equations])
    shared = _series(others)
    gaps = []
    highest = 0
    for prefix, counts in series.items():
        taken = counts | shared[prefix] if len(counts & shared[prefix]) < len(counts) / 2 else counts
        first = highest if min(counts) > highest else 0  # some papers count on through their sections
        highest = max(counts)
        for before, after in pairwise([first, *sorted(count for count in taken if first < count <= highest)]):
            if after - before > 1 and (before or len(counts) > 1):
                gaps.append(f"({prefix}{before + 1})" + (f"–({prefix}{after - 1})" if after - before > 2 else ""))
    if gaps:
        yield f"the equations' numbers skip {_listed(gaps)}; compare with the printed paper"


def _series(numbers: Sequence[str | None]) -> defaultdict[str, set[int]]:
    """The last part of each number, by what comes before it: 2.7a is the 7 of series "2."."""
    series = defaultdict(set)
    for number in numbers:
        if number and (found := _IN_SERIES.fullmatch(number)):
            series[found[1]].add(int(found[2]))
    return series


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
