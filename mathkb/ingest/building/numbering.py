"""Signs that equations were lost in reading: numbers that the text cites and none has, and gaps in the numbers."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from mathkb.model import Article, Section

_IN_SERIES = re.compile(r"([\w.-]{0,8}?)(\d{1,4})(?:[.-]?[a-z])?['*]?")
_MOST_NAMED = 8


def numbering_warnings(article: Article, unknown: Mapping[str, int | None]) -> Iterator[str]:
    """`unknown` are the numbers that no equation has, each with the index of a section that refers to it."""
    if unknown:
        cited = [(f"({number})", None if at is None else article.sections[at]) for number, at in unknown.items()]
        yield f"the text refers to {_listed(cited)}, but no equation has such a number; compare with the printed paper"
    if gaps := list(_gaps(article)):
        yield f"the equations' numbers skip {_listed(gaps)}; compare with the printed paper"


def _gaps(article: Article) -> Iterator[tuple[str, Section | None]]:
    """Each run of missing numbers, with the section of the equation after it."""
    series = _series((equation.number, equation.sentence) for equation in article.equations)
    # Some papers count equations together with theorems or subsections.
    others = [one.number for one in article.statements] + [one.number for one in article.sections if one.level > 1]
    shared = _series((number, 0) for number in others)
    highest = 0
    for prefix, counts in series.items():
        ordered = sorted(counts)
        taken = counts | shared[prefix] if len(counts.keys() & shared[prefix]) < len(counts) / 2 else counts
        first = highest if ordered[0] > highest else 0  # some papers count on through their sections
        highest = ordered[-1]
        for before, after in pairwise([first, *sorted(count for count in taken if first < count <= highest)]):
            if after - before > 1 and (before or len(counts) > 1):
                gap = f"({prefix}{before + 1})" + (f"–({prefix}{after - 1})" if after - before > 2 else "")
                yield gap, article.section_of(counts[ordered[bisect_left(ordered, after)]])


def _series(numbers: Iterable[tuple[str | None, int]]) -> defaultdict[str, dict[int, int]]:
    """The last part of each number and its sentence, by what comes before it: 2.7a is the 7 of series "2."."""
    series: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for number, sentence in numbers:
        if number and (found := _IN_SERIES.fullmatch(number)):
            series[found[1]].setdefault(int(found[2]), sentence)
    return series


def _listed(numbers: Sequence[tuple[str, Section | None]]) -> str:
    by_section = groupby(numbers[:_MOST_NAMED], key=lambda one: f" in “{one[1].title}”" if one[1] else "")
    more = f" and {len(numbers) - _MOST_NAMED} more" if len(numbers) > _MOST_NAMED else ""
    return ", ".join(", ".join(number for number, _ in found) + place for place, found in by_section) + more
