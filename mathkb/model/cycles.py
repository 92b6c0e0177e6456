"""Keeps a graph of derivations or dependencies acyclic."""

from collections.abc import Iterable

import rustworkx

from mathkb.model import Derivation


def drop_cycles(derivations: Iterable[Derivation], fixed: Iterable[tuple[str, str]] = ()) -> list[Derivation]:
    """The edges in their given order, less each that would close a cycle with stronger ones.

    `fixed` are (premise, result) pairs that stand whatever happens, such as gold edges. They are not returned.
    """
    edges = list(derivations)
    nodes: dict[str, int] = {}
    pairs = [
        (nodes.setdefault(premise, len(nodes)), nodes.setdefault(result, len(nodes)))
        for premise, result in (*((edge.premise, edge.result) for edge in edges), *fixed)
    ]
    # rustworkx, because networkx takes longer to import than a paper takes to analyse.
    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    graph.extend_from_edge_list(pairs)
    component = {node: at for at, found in enumerate(rustworkx.strongly_connected_components(graph)) for node in found}
    # Only an edge within a component can lie on a cycle, and there are few of those.
    suspects = [at for at, (premise, result) in enumerate(pairs) if component[premise] == component[result]]
    graph.clear_edges()
    graph.add_edges_from_no_data([pairs[at] for at in suspects if at >= len(edges)])
    dropped = set()
    for at in sorted((at for at in suspects if at < len(edges)), key=lambda at: -edges[at].score):
        premise, result = pairs[at]
        if premise == result or rustworkx.digraph_has_path(graph, result, premise):
            dropped.add(at)
        else:
            graph.add_edge(premise, result, None)
    return [edge for at, edge in enumerate(edges) if at not in dropped]
