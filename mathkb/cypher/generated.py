"""Cypher that is generated from the schema. A label or type that is not the schema's own is quoted."""

from collections.abc import Iterator
from functools import cache

from mathkb.cypher.declarations import OWNER
from mathkb.cypher.schema import BROADER_EDGES, EDGES, NODES, edges_from

_OURS = f"{{{OWNER}: true}}"
# Finding both ends of every edge by their keys would take a third of a write.
_ENDS = "UNWIND $values AS row MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[1]"
_KEY_OF_END = "CASE WHEN b:Concept THEN b.qid ELSE b.id END"


def schema(*, embedded: bool) -> Iterator[str]:
    """Constraints and indexes. Where other data may live, uniqueness includes our marker, and binds no other node."""
    for label, node in NODES.items():
        unique = f"n.{node.key}" if embedded else f"(n.{node.key}, n.{OWNER})"
        yield f"CREATE CONSTRAINT mathkb_{label} IF NOT EXISTS FOR (n:{label}) REQUIRE {unique} IS UNIQUE"
        indexed = [found.name for found in node.properties if found.indexed or (found.name == node.key and node.public)]
        for name in (name for name in indexed if name != node.key or not embedded):
            yield f"CREATE INDEX mathkb_{label}_{name} IF NOT EXISTS FOR (n:{label}) ON (n.{name})"
    if embedded:  # its walks refuse a type of edge that it has never seen
        yield f"CREATE (n:MathKBStore){''.join(f'-[:{name}]->(n)' for name in EDGES)} DETACH DELETE n"


@cache
def read_nodes(label: str, by: str, *, to_change: bool) -> str:
    """The nodes whose property `by` is among $values, each with its edges to other nodes of ours."""
    edge = f"[type(r), labels(b), {_KEY_OF_END}, properties(r), {'elementId(r)' if to_change else 'null'}]"
    return (
        f"UNWIND $values AS value MATCH {_node('a', label, 'value', by)} "
        f"RETURN value, collect([labels(a), properties(a), [(a)-[r]->(b {_OURS}) | {edge}]]) AS nodes"
    )


@cache
def read_public(label: str) -> str:
    """The nodes of the articles in $values, or the library's with those keys, as lists.

    Each has its public properties, and then its edges of each kind in `edges_from`: their ends' keys and properties.
    """
    fields = [f"a.{found.name}" for found in NODES[label].public_properties]
    for edge, end in edges_from(label):
        said = [f"r.{found.name}" for found in edge.public_properties]
        pattern = f"(a)-[{'r' if said else ''}:{edge.type}]->(b:{end} {_OURS})"
        fields.append(f"[{pattern} | [{', '.join([f'b.{NODES[end].key}', *said])}]]")
    match = f"MATCH {_node('a', label, 'value', NODES[label].article_property)}"
    return f"UNWIND $values AS value {match} RETURN collect([{', '.join(fields)}]) AS nodes"


@cache
def create_nodes(label: str) -> str:
    """Returns each new node's key and element id."""
    values = {found.name: f"row.{found.name}" for found in NODES[label].properties}
    created = f"UNWIND $values AS row CREATE (n:{label} {_assignments(values)})"
    return f"{created} RETURN collect([row.{NODES[label].key}, elementId(n)]) AS elements"


def element_ids(label: str) -> str:
    """Returns the same for the nodes whose keys are among $values."""
    return (
        f"UNWIND $values AS value MATCH {_node('n', label, 'value')} RETURN collect([value, elementId(n)]) AS elements"
    )


@cache
def merge_nodes(label: str, *, plainest: bool) -> str:
    """For the library's nodes, which keep their edges. With `plainest`, a shorter or lower-case text stays."""
    key, *others = NODES[label].properties
    is_plainer = "size(n.{0}) < size(row.{0}) OR size(n.{0}) = size(row.{0}) AND n.{0} > row.{0}"
    value = f"CASE WHEN {is_plainer} THEN n.{{0}} ELSE row.{{0}} END" if plainest else "row.{0}"
    changes = ", ".join(f"n.{found.name} = {value.format(found.name)}" for found in others)
    return f"UNWIND $values AS row MERGE {_node('n', label, f'row.{key.name}')} SET {changes}"


def update_nodes(label: str) -> str:
    """Each value is a key and a map of changes, in which null removes a property."""
    return f"UNWIND $values AS row MATCH {_node('n', label, 'row[0]')} SET n += row[1]"


def relabel_nodes(label: str, new: str, *, beside: bool = False) -> str:
    removal = "" if beside else f"REMOVE n:{label} "
    return f"UNWIND $values AS value MATCH {_node('n', label, 'value')} {removal}SET n:{_quoted(new)}"


def delete_nodes(label: str) -> str:
    return f"UNWIND $values AS value MATCH {_node('n', label, 'value')} DETACH DELETE n"


def with_users_edges(label: str) -> str:
    """Those of the keys whose nodes have an edge, in either direction, that is not ours."""
    users_edge = f"EXISTS {{ (n)-[r]-() WHERE r.{OWNER} IS NULL }}"
    return f"UNWIND $values AS value MATCH {_node('n', label, 'value')} WHERE {users_edge} RETURN value"


def added_to(label: str) -> str:
    """The nodes of the articles in $values, or all of the library's, to which a user has added something."""
    node = NODES[label]
    match = f"UNWIND $values AS value MATCH {_node('a', label, 'value', node.article_property)}"
    ours = sorted({OWNER, *(name for edge in EDGES.values() for name in edge.by_name)})
    added = f"any(name IN keys(r) WHERE NOT name IN {ours})"
    edge = "[type(r), properties(r), labels(b), b {.id, .qid, .article, ._key, ._label}]"
    return (
        f"{match if node.owner == 'article' else f'MATCH (a:{label} {_OURS})'} "
        f"WITH a, [(a)-[r]->(b {_OURS}) WHERE r.{OWNER} IS NULL OR {added} | {edge}] AS edges WHERE edges <> [] "
        f"OR size(labels(a)) > 1 OR any(name IN keys(a) WHERE NOT name IN {[OWNER, *node.by_name]}) "
        "RETURN labels(a) AS labels, properties(a) AS properties, edges"
    )


def unused(label: str) -> str:
    """Those of the keys whose nodes have no edge but to broader concepts."""
    other_edge = f"EXISTS {{ (n)-[r]->() WHERE r.{OWNER} IS NULL OR NOT type(r) IN {list(BROADER_EDGES)} }}"
    match = f"UNWIND $values AS value MATCH {_node('n', label, 'value')}"
    return f"{match} WHERE NOT EXISTS {{ (n)<--() }} AND NOT {other_edge} RETURN value"


@cache
def create_edges(edge_type: str) -> str:
    """Each value is the element ids of an edge's ends, and then its declared properties."""
    values = {name: f"row[{at}]" for at, name in enumerate(EDGES[edge_type].by_name, 2)}
    return f"{_ENDS} CREATE (a)-[:{edge_type} {_assignments(values)}]->(b)"


def create_edges_as_given(edge_type: str) -> str:
    """Each value is the element ids of an edge's ends, and a map of all its properties."""
    return f"{_ENDS} CREATE (a)-[r:{_quoted(edge_type)}]->(b) SET r += row[2]"


def change_edges(start_label: str, *, delete: bool) -> str:
    """Each value is a start's key, and a map from the element ids of some of its edges to their changes."""
    return (
        f"UNWIND $values AS row MATCH {_node('a', start_label, 'row[0]')}-[r]->() "
        f"WITH r, row[1][elementId(r)] AS changes WHERE changes IS NOT NULL "
        f"{'DELETE r' if delete else 'SET r += changes'}"
    )


def delete_our_edges(label: str) -> str:
    """Those in either direction, of the nodes with these keys."""
    return f"UNWIND $values AS value MATCH {_node('n', label, 'value')}-[r {_OURS}]-() WITH DISTINCT r DELETE r"


def references_with(name: str) -> str:
    """The entries whose lookup key of this name is among $values."""
    match = f"MATCH {_node('n', 'Reference', 'value', name)}"
    return f"UNWIND $values AS value {match} RETURN n.article AS article, n.key AS key"


@cache
def word_search(words: int) -> str:
    """The open segment's articles that hold $word0, $word1, …, each with how many are in its title; and some shards.

    The conditions are spelt out, since the embedded server takes thrice as long over a list of them.
    """
    held = " AND ".join(f"listing.words CONTAINS $word{at}" for at in range(words))
    titled = " + ".join(f"CASE WHEN listing.heading CONTAINS $word{at} THEN 1 ELSE 0 END" for at in range(words))
    listings = f"MATCH (listing:MathKBListing {{_segment: segment}}) WHERE {held} RETURN [listing.id, {titled}]"
    shards = "UNWIND $buckets AS at MATCH (shard:MathKBShard {bucket: at}) RETURN [shard.id, at, shard.data]"
    return (
        f"OPTIONAL MATCH (counter:MathKBStore {{id: 'segment', {OWNER}: true}}) "
        "WITH coalesce(counter.value, 0) AS segment "
        f"RETURN COLLECT {{ {listings} }} AS open, COLLECT {{ {shards} }} AS shards"
    )


def _node(variable: str, label: str, value: str, by: str | None = None) -> str:
    return f"({variable}:{label} {{{by or NODES[label].key}: {value}, {OWNER}: true}})"


def _assignments(values: dict[str, str]) -> str:
    return "{" + "".join(f"{name}: {value}, " for name, value in values.items()) + f"{OWNER}: true}}"


def _quoted(name: str) -> str:
    # Neo4j expands \u0060 before it reads a query, even between backticks.
    return "`" + name.replace("\\u0060", "`").replace("`", "``") + "`"
