"""The parts of a paper's graph that can be drawn in place of the whole, which is a tangle in a long paper."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from mathkb.display.graph import Arrow
from mathkb.model.results import breadth_first
from mathkb.support.batches import grouped

_STEPS = 2
_FEW = 8  # on each side; the first step is always drawn whole


def nearby(arrows: Sequence[Arrow], centre: str) -> set[str]:
    """A node with its nearest ancestors and descendants."""
    near = {centre}
    for onward in (
        grouped((a.result, (a.premise, a)) for a in arrows),
        grouped((a.premise, (a.result, a)) for a in arrows),
    ):
        reached = breadth_first([centre], lambda node: onward.get(node, ()), _STEPS)  # noqa: B023 (used at once)
        near.update(islice(reached, 1 + max(_FEW, len(onward.get(centre, ())))))
    return near


def bridged(arrows: Sequence[Arrow], kept: set[str]) -> Iterator[Arrow]:
    """The arrows among the kept nodes, and one for each path between two of them that passes only through others."""
    into = grouped((arrow.result, (arrow.premise, arrow)) for arrow in arrows)

    def onward(end: str, node: str) -> list[tuple[str, Arrow]]:
        return into.get(node, []) if node == end or node not in kept else []

    for end in sorted(kept):
        for start, (depth, _, arrow) in breadth_first([end], partial(onward, end)).items():
            if arrow and start in kept:
                yield arrow if depth == 1 else Arrow(start, end, "indirect", "by way of equations")
