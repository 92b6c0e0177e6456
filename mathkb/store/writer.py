"""Writes the difference between the graph that is stored and the one that is wanted, and touches only what is ours."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from mathkb.cypher import generated
from mathkb.cypher.declarations import OWNER, EdgeType, NodeType
from mathkb.cypher.schema import EDGES, NODES, SET_ASIDE, SET_ASIDE_EDGE
from mathkb.model.graph import Edge, Graph, Node
from mathkb.store.transaction import ElementIds, Transaction
from mathkb.support.batches import grouped
from mathkb.support.digest import digest

Address = tuple[str, str]  # a node's label and key


def write_articles(
    transaction: Transaction, changes: Sequence[tuple[str, Graph, Graph]], new_keys: Mapping[Address, str]
) -> dict[str, list[Node]]:
    """Each change is an article's id, its stored graph and its wanted one. Returns what each had to set aside.

    Nodes that stay are updated in place. One that goes is deleted, unless a user has added to it: then it is set aside,
    and comes back if the article wants it again. Edges into other articles are left as they are. `new_keys` gives
    the private keys that some stored nodes are wanted under.
    """
    names = {_address(node): identity(node, new_keys) for _, stored, _ in changes for node in stored.nodes}
    # Where two articles become one, the node that a user has added to is the one that stays.
    rivals = (grouped((names[_address(node)], node) for node in stored.nodes).values() for _, stored, _ in changes)
    preferred = _added_to(transaction, [node for some in rivals for same in some if same[1:] for node in same])
    plan = _Plan(names, set(map(_address, preferred)))
    for article, stored, wanted in changes:
        plan.add(article, stored, wanted)
    plan.edges.change(transaction)
    keep = {_address(node) for node in _added_to(transaction, [node for _, node in plan.leaving])}
    transaction.delete(node for _, node in plan.leaving if _address(node) not in keep)
    set_aside = [(article, node) for article, node in plan.leaving if _address(node) in keep]
    for label, keys in grouped(_address(node) for _, node in set_aside).items():
        transaction.each(generated.delete_our_edges(label), keys)
    _update(transaction, [*plan.staying, *((node, _as_set_aside(node, article)) for article, node in set_aside)])
    plan.edges.create(transaction, transaction.create(plan.new))
    prune(transaction, plan.released - plan.held)
    return grouped(set_aside)


def write_edges(transaction: Transaction, stored: Iterable[Edge], wanted: Iterable[Edge]) -> None:
    """Makes our edges among the stored ones, which were read `to_change`, into the wanted ones."""
    edges = _EdgePlan()
    edges.add(((edge, edge) for edge in stored), wanted)
    edges.change(transaction)
    edges.create(transaction, {})
    prune(transaction, {end for edge in edges.leaving for end in _ends(edge)})


def prune(transaction: Transaction, candidates: set[Address]) -> None:
    """Deletes those of the library's nodes that nothing uses any more, and then what only they pointed at."""
    while shared := grouped(
        sorted(address for address in candidates if address[0] in NODES and NODES[address[0]].owner == "library")
    ):
        candidates = set()
        for label, keys in shared.items():
            unused = transaction.graph(label, (row["value"] for row in transaction.each(generated.unused(label), keys)))
            leaving = {node.key: node for node in unused.nodes if not users_properties(node) and not node.more_labels}
            transaction.delete(leaving.values())
            candidates |= {_ends(edge)[1] for edge in unused.edges if edge.start in leaving}


def users_properties(element: Node | Edge) -> dict[str, Any]:
    """Those that a user gave one of our nodes or edges."""
    declared = NODES[element.label] if isinstance(element, Node) else EDGES.get(element.type)
    known = declared.by_name if declared else {}
    return {name: value for name, value in element.properties.items() if name not in known and name[0] != "_"}


class _EdgePlan:
    def __init__(self) -> None:
        self.new: list[Edge] = []
        self.changed: list[Edge] = []
        self.leaving: list[Edge] = []
        self._returning: list[Edge] = []  # new ones that get a user's properties back

    def add(self, stored: Iterable[tuple[Edge, Edge]], wanted: Iterable[Edge]) -> None:
        """Each stored edge comes with its copy under the keys that its ends are about to have."""
        pairs = list(stored)
        ours = grouped(((old.type, _ends(moved)), old) for old, moved in pairs if OWNER in old.properties)
        aside = {(old.properties.get("_type"), _ends(moved)): old for old, moved in pairs if old.type == SET_ASIDE_EDGE}
        unmatched = []
        for edge in wanted:
            alike = ours.get(place := (edge.type, _ends(edge)), [])
            if place not in aside and (same := next((e for e in alike if not _changes(EDGES[e.type], e, edge)), None)):
                alike.remove(same)
            else:
                unmatched.append((edge, alike, aside.pop(place, None)))
        for edge, alike, kept in unmatched:
            added = users_properties(kept) if kept else {}
            self.leaving += [kept] if kept else []
            if alike:
                old = alike.pop()
                self.changed.append(replace(old, properties=added | _changes(EDGES[edge.type], old, edge)))
            elif added:
                self._returning.append(replace(edge, properties=added | edge.properties | {OWNER: True}))
            else:
                self.new.append(edge)
        self.leaving += (old for alike in ours.values() for old in alike)

    def change(self, transaction: Transaction) -> None:
        transaction.change_edges(self.changed)
        transaction.change_edges(self.leaving, delete=True)
        transaction.connect_as_given(
            replace(edge, type=SET_ASIDE_EDGE, properties=added | {"_type": edge.type})
            for edge in self.leaving
            if edge.type != SET_ASIDE_EDGE and (added := users_properties(edge))
        )

    def create(self, transaction: Transaction, known: ElementIds) -> None:
        transaction.connect(self.new, known)
        transaction.connect_as_given(self._returning)


class _Plan:
    def __init__(self, names: Mapping[Address, Address], preferred: set[Address]) -> None:
        self._names, self._preferred = names, preferred
        self.new: list[Node] = []
        self.staying: list[tuple[Node, Node]] = []  # as it is, and as it is wanted
        self.leaving: list[tuple[str, Node]] = []  # with its article
        self.edges = _EdgePlan()
        self.released: set[Address] = set()  # the ends of the stored edges
        self.held: set[Address] = set()  # and of the wanted ones

    def add(self, article: str, stored: Graph, wanted: Graph) -> None:
        if not stored.nodes:
            self.new += wanted.nodes
            self.edges.new += wanted.edges
            return
        unmatched = {identity(node): node for node in wanted.nodes}
        moves: dict[Address, Address] = {}
        for node in sorted(
            stored.nodes, key=lambda node: (_address(node) not in self._preferred, node.label == SET_ASIDE)
        ):
            if successor := unmatched.pop(self._names[_address(node)], None):
                self.staying.append((node, successor))
                moves[_address(node)] = _address(successor)
            elif node.label == SET_ASIDE:
                self.staying.append((node, _as_set_aside(node, article)))
            else:
                self.leaving.append((article, node))
        self.new += unmatched.values()
        staying = []
        for edge in stored.edges:
            start, end = _ends(edge)
            is_shared = edge.end_label in NODES and NODES[edge.end_label].owner == "library"
            if start in moves and (is_shared or end in moves):
                staying.append((edge, Edge(edge.type, *moves[start], *moves.get(end, end))))
            elif (start not in moves or end in self._names) and OWNER in edge.properties and users_properties(edge):
                self.edges.leaving.append(edge)
            if is_shared:
                self.released.add(end)
        self.edges.add(staying, wanted.edges)
        self.held.update(_ends(edge)[1] for edge in wanted.edges)


def _update(transaction: Transaction, pairs: Sequence[tuple[Node, Node]]) -> None:
    """A node whose key or label changes passes through a key of its own, since two may be changing places."""
    moving = [(old, new, digest(*_address(old))) for old, new in pairs if _address(old) != _address(new)]
    transaction.update(Node(old.label, old.key, {NODES[old.label].key: passing}) for old, _, passing in moving)
    for labels, keys in grouped(
        ((o.label, n.label), passing) for o, n, passing in moving if o.label != n.label
    ).items():
        transaction.each(generated.relabel_nodes(*labels), keys)
    keys_now = {_address(old): passing for old, _, passing in moving}
    transaction.update(Node(new.label, keys_now.get(_address(old), old.key), _updates(old, new)) for old, new in pairs)


def _updates(old: Node, new: Node) -> dict[str, Any]:
    changes = _changes(NODES[new.label], old, new)
    if old.label != new.label:
        changes[NODES[new.label].key] = new.key
        changes |= {name: None for name in NODES[SET_ASIDE].by_name if name not in new.properties}
    return changes


def _changes(declared: NodeType | EdgeType, old: Node | Edge, new: Node | Edge) -> dict[str, Any]:
    was, now = old.properties, new.properties
    changes = {name: now.get(name) for name in declared.by_name if was.get(name) != now.get(name)}
    return changes if was.get(OWNER) else changes | {OWNER: True}


def _added_to(transaction: Transaction, nodes: Sequence[Node]) -> list[Node]:
    """Those to which a user has given a property, a label or an edge."""
    with_edges = {
        (label, row["value"])
        for label, keys in grouped(_address(node) for node in nodes if NODES[node.label].public).items()
        for row in transaction.each(generated.with_users_edges(label), keys)
    }
    public = (node for node in nodes if NODES[node.label].public)
    return [node for node in public if _address(node) in with_edges or node.more_labels or users_properties(node)]


def _as_set_aside(node: Node, article: str) -> Node:
    label, key = identity(node)
    if node.label == SET_ASIDE:
        return Node(SET_ASIDE, node.key, node.properties | {"article": article})
    name = digest(repr(sorted(node.properties.items())))
    return Node(SET_ASIDE, name, {"id": name, "article": article, "_label": label, "_key": key})


def identity(node: Node, new_keys: Mapping[Address, str] = {}) -> Address:
    """What a node is known by within its article, whatever its public key."""
    if _address(node) in new_keys:
        return node.label, new_keys[_address(node)]
    if node.label == SET_ASIDE:
        return node.properties["_label"], node.properties["_key"]
    declared = NODES[node.label].by_name
    return node.label, node.properties.get("_key", "") if "_key" in declared else node.key * ("article" in declared)


def _address(node: Node) -> Address:
    return node.label, node.key


def _ends(edge: Edge) -> tuple[Address, Address]:
    return (edge.start_label, edge.start), (edge.end_label, edge.end)
