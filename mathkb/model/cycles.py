"""Keeps a graph of derivations or dependencies acyclic."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from mathkb.model import Derivation

Neighbours = defaultdict[str, list[str]]


def drop_cycles(derivations: Iterable[Derivation], fixed: Iterable[tuple[str, str]] = ()) -> list[Derivation]:
    """The edges in their given order, less each that would close a cycle with stronger ones.

    `fixed` are (premise, result) pairs that stand whatever happens, such as gold edges. They are not returned.
    """
    edges, standing = list(derivations), list(fixed)
    component = _strong_components([*standing, *((edge.premise, edge.result) for edge in edges)])
    # Only an edge within a component can lie on a cycle, and there are few of those.
    results, premises = _neighbours(pair for pair in standing if component[pair[0]] == component[pair[1]])
    dropped = set()
    for index, edge in sorted(enumerate(edges), key=lambda item: -item[1].score):
        if component[edge.premise] != component[edge.result]:
            continue
        if _reaches(edge.result, edge.premise, results, premises):
            dropped.add(index)
        else:
            results[edge.premise].append(edge.result)
            premises[edge.result].append(edge.premise)
    return [edge for index, edge in enumerate(edges) if index not in dropped]


def _neighbours(pairs: Iterable[tuple[str, str]]) -> tuple[Neighbours, Neighbours]:
    results: Neighbours = defaultdict(list)
    premises: Neighbours = defaultdict(list)
    for premise, result in pairs:
        results[premise].append(result)
        premises[result].append(premise)
    return results, premises


def _strong_components(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """Kosaraju's algorithm. networkx takes longer to import than a paper to analyse, and rustworkx weighs 7 MB."""
    results, premises = _neighbours(pairs)
    finished = [node for _, node in _depth_first(list(results), results)]
    return {node: root for root, node in _depth_first(reversed(finished), premises)}


def _depth_first(roots: Iterable[str], neighbours: Neighbours) -> Iterator[tuple[str, str]]:
    """Each node as the search leaves it, with the root that it was first reached from."""
    seen = set()
    for root in roots:
        path = [] if root in seen else [(root, iter(neighbours[root]))]
        seen.add(root)
        while path:
            unseen = next((node for node in path[-1][1] if node not in seen), None)
            if unseen is None:
                yield root, path.pop()[0]
            else:
                seen.add(unseen)
                path.append((unseen, iter(neighbours[unseen])))


def _reaches(start: str, goal: str, forward: Neighbours, backward: Neighbours) -> bool:
    """Search from both ends in turn, so that the cost is that of the smaller side."""
    near, far = ([start], {start}, forward), ([goal], {goal}, backward)
    while near[0]:
        pending, seen, neighbours = near
        node = pending.pop()
        if node in far[1]:
            return True
        pending += (other for other in neighbours[node] if other not in seen)
        seen.update(neighbours[node])
        if pending:
            near, far = far, near
    return False
