"""Boxes of any size in layers, premises above their results. fast-sugiyama finds the layers and their order."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Literal

import networkx
from msgspec import Struct

Point = tuple[float, float]
Pair = tuple[int, int]

_MARGIN = 12
_BETWEEN_BOXES = 14
_BETWEEN_LAYERS = 28
_SWEEPS = 4
_MOST_ROUTED_EDGES = 800  # beyond this, steering edges around the boxes takes seconds


class Drawing(Struct, frozen=True):
    """One connected part of a graph."""

    width: float
    height: float
    corners: dict[int, Point]  # the top left of each box
    routes: dict[Pair, list[Point]]  # from the premise to the result


def lay_out(edges: Sequence[Pair], size_of: Callable[[int, int], Point]) -> list[Drawing]:
    """The parts in the order of their first node. `size_of` takes a node, and how many its layer has."""
    graph = networkx.DiGraph(edges)
    drawings = []
    for nodes in sorted(map(sorted, networkx.weakly_connected_components(graph))):
        index = {node: at for at, node in enumerate(nodes)}
        numbered = tuple(sorted((index[premise], index[result]) for premise, result in graph.out_edges(nodes)))
        drawings.append(_draw(*_layered(numbered), nodes, size_of))
    return drawings


@lru_cache(maxsize=1024)
def _layered(edges: tuple[Pair, ...]) -> tuple[list[list[int]], list[Pair]]:
    """The layers and links of one part. A long edge is a chain of links through waypoints, numbered after the nodes.

    fast-sugiyama is given one part at a time, as it may give a waypoint the number of another part's node.
    """
    try:
        from fast_sugiyama import from_edges
    except ImportError:  # it has no build for Alpine or an old glibc
        return _layered_plainly(edges), list(edges)
    routed = len(edges) <= _MOST_ROUTED_EDGES
    ranking: Literal["minimize", "up"] = "minimize" if routed else "up"
    [(places, _, _, links)] = from_edges(edges, dummy_vertices=routed, ranking_type=ranking, transpose=False)
    layers: dict[float, list[int]] = defaultdict(list)
    for node, (_, y) in sorted(places, key=lambda place: (-place[1][1], place[1][0])):
        layers[y].append(int(node))
    return list(layers.values()), [(int(start), int(end)) for start, end in (links if routed and links else edges)]


def _layered_plainly(edges: tuple[Pair, ...]) -> list[list[int]]:
    """Layers with no care for crossings. An edge that closes a cycle is taken the other way round."""
    finished = {node: at for at, node in enumerate(networkx.dfs_postorder_nodes(networkx.DiGraph(edges)))}
    downward = networkx.DiGraph((a, b) if finished[a] > finished[b] else (b, a) for a, b in edges if a != b)
    return [sorted(layer) for layer in networkx.topological_generations(downward)]


def _draw(
    layers: list[list[int]], links: list[Pair], nodes: list[int], size_of: Callable[[int, int], Point]
) -> Drawing:
    real = len(nodes)
    size: dict[int, Point] = {}
    for layer in layers:
        crowd = sum(node < real for node in layer)
        size |= {node: size_of(nodes[node], crowd) if node < real else (0, 0) for node in layer}
    x = _centres(layers, links, {node: width for node, (width, _) in size.items()})
    heights = [max(size[node][1] for node in layer) for layer in layers]
    row = {node: at for at, layer in enumerate(layers) for node in layer}
    gaps = [0.0] * len(layers)  # below each layer; an edge that runs far sideways needs more
    for start, end in links:
        above = min(row[start], row[end])
        gaps[above] = max(gaps[above], _BETWEEN_LAYERS + min(abs(x[start] - x[end]) / 16, 2 * _BETWEEN_LAYERS))
    tops = list(accumulate(map(sum, zip(heights, gaps, strict=True)), initial=_MARGIN + 0.0))
    onward = {start: end for start, end in links if start >= real}
    chains = []
    for chain in (list(link) for link in links if link[0] < real):
        while chain[-1] >= real:
            chain.append(onward[chain[-1]])
        chains.append(chain)
    ports = _ports(chains, x, row, size)

    def route(chain: list[int]) -> list[Point]:
        points = []
        for node in chain:
            top, height = tops[row[node]], heights[row[node]]
            ends = [top, top + height] if node >= real else [top + (height + s * size[node][1]) / 2 for s in (-1, 1)]
            across = ports.get((node, chain[0], chain[-1]), x[node])
            points += [(across, y) for y in (ends if row[chain[0]] < row[chain[-1]] else ends[::-1])]
        return points[1:-1]

    return Drawing(
        max(x[node] + width / 2 for node, (width, _) in size.items()) + _MARGIN,
        tops[-1] + _MARGIN,
        {
            nodes[node]: (x[node] - width / 2, tops[row[node]] + (heights[row[node]] - height) / 2)
            for node, (width, height) in size.items()
            if node < real
        },
        {(nodes[chain[0]], nodes[chain[-1]]): route(chain) for chain in chains},
    )


def _centres(layers: list[list[int]], links: list[Pair], widths: dict[int, float]) -> dict[int, float]:
    """Sweep down and up, moving each box as near to its neighbours as the others in its layer allow."""
    neighbours = defaultdict(list)
    for start, end in links:
        neighbours[start].append(end)
        neighbours[end].append(start)
    packed = [
        list(accumulate(((widths[a] + widths[b]) / 2 + _BETWEEN_BOXES for a, b in pairwise(layer)), initial=0.0))
        for layer in layers
    ]
    rows = list(zip(layers, packed, strict=True))
    x = {node: at - offsets[-1] / 2 for layer, offsets in rows for node, at in zip(layer, offsets, strict=True)}
    # No layer may reach further out than the widest must, or a long chain would drift off the screen.
    reach = max(offsets[-1] + (widths[layer[0]] + widths[layer[-1]]) / 2 for layer, offsets in rows) / 2
    for layer, offsets in (rows + rows[::-1]) * _SWEEPS:
        wanted = [
            sum(map(x.__getitem__, neighbours[n])) / len(neighbours[n]) - at
            for n, at in zip(layer, offsets, strict=True)
        ]
        least, most = widths[layer[0]] / 2 - reach, reach - widths[layer[-1]] / 2 - offsets[-1]
        for node, shift, at in zip(layer, _nearest_rising(wanted), offsets, strict=True):
            x[node] = min(max(shift, least), most) + at
    left = min(x[node] - width / 2 for node, width in widths.items())
    return {node: at - left + _MARGIN for node, at in x.items()}


def _nearest_rising(values: list[float]) -> list[float]:
    """Isotonic regression, by pooling adjacent violators."""
    pools: list[tuple[float, int]] = []
    for mean in values:
        count = 1
        while pools and pools[-1][0] > mean:
            earlier, weight = pools.pop()
            mean, count = (earlier * weight + mean * count) / (weight + count), weight + count
        pools.append((mean, count))
    return [mean for mean, count in pools for _ in range(count)]


def _ports(
    chains: list[list[int]], x: dict[int, float], row: dict[int, int], size: Mapping[int, Point]
) -> dict[tuple[int, int, int], float]:
    """Where each edge meets a box: spread along its side, so that arrowheads do not cover each other."""
    sides = defaultdict(list)
    for chain in chains:
        for node, beside in ((chain[0], chain[1]), (chain[-1], chain[-2])):
            sides[node, row[beside] > row[node]].append((x[beside], chain[0], chain[-1]))
    ports = {}
    for (node, _), edges in sides.items():
        step = min(22, 0.8 * size[node][0] / len(edges))
        for at, (_, premise, result) in enumerate(sorted(edges)):
            ports[node, premise, result] = x[node] + step * (at - (len(edges) - 1) / 2)
    return ports
