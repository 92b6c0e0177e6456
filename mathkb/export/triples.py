"""The one mapping from the graph to RDF. A name that has no standard term here becomes `mkb:` and its camel case."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import compress, groupby, repeat
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

from msgspec.structs import replace

from mathkb.cypher.declarations import Property
from mathkb.cypher.schema import EDGES, NODES
from mathkb.errors import UsageError
from mathkb.export.columns import EdgeTable, NodeTable, Table, as_tables
from mathkb.export.values import exporter
from mathkb.model.graph import Edge, Node
from mathkb.model.ids import parse_arxiv_id

DEFAULT_BASE = "urn:mathkb:"
PREFIXES = {
    "mkb": "urn:mathkb:ontology#",
    "cito": "http://purl.org/spar/cito/",
    "biro": "http://purl.org/spar/biro/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "doco": "http://purl.org/spar/doco/",
    "fabio": "http://purl.org/spar/fabio/",
    "oa": "http://www.w3.org/ns/oa#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "wd": "http://www.wikidata.org/entity/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


class Iri(str):
    """A whole IRI, as opposed to a literal."""

    __slots__ = ()


Value = Iri | str | bool | int | float
Fact = tuple[Iri, Value]
T = TypeVar("T")


class Column(NamedTuple):
    """A cell for each subject. `value` makes of a cell a value, a list of them, or None."""

    cells: Sequence[Hashable]
    value: Callable[[Any], Any] | None = None

    def spelt(self, spell: Callable[[Any], T]) -> Iterator[T]:
        """Each cell's value, spelt. Most cells come many times, and are spelt once."""
        distinct = set(self.cells)
        values = map(self.value, distinct) if self.value else distinct
        return map(dict(zip(distinct, map(spell, values), strict=True)).__getitem__, self.cells)


Statements = list[tuple[Iri, Column]]  # each a predicate with its objects; the first has one for every subject
Description = tuple[Column, Statements]  # some subjects, and things said of them

_CLASSES = {
    "Equation": ("doco:Formula", "prov:Entity"),
    "Statement": ("prov:Entity",),
    "Reference": ("biro:BibliographicReference",),
    "Category": ("skos:Concept",),
}
_PREDICATES = {
    ("Article", "title"): "dcterms:title",
    ("Article", "authors"): "dc:creator",
    ("Article", "date"): "dcterms:date",
    ("Article", "abstract"): "dcterms:abstract",
    ("Article", "source"): "dc:source",
    ("Article", "licence"): "dc:rights",
    ("Reference", "title"): "dcterms:title",
    ("Reference", "authors"): "dc:creator",
    ("Category", "code"): "skos:notation",
    ("Concept", "label"): "rdfs:label",
    ("Concept", "aliases"): "skos:altLabel",
    ("Concept", "description"): "dcterms:description",
}
# The edges that carry a score or a weight, and the Web Annotation motivation of each.
_LINKS = {
    "EXPRESSES": "oa:identifying",
    "DENOTES": "oa:identifying",
    "MENTIONS": "oa:tagging",
    "IN_CATEGORY": "oa:classifying",
}
# The standard predicates that are given beside our own.
_STANDARD = {"CITES": "cito:cites", "REFERS_TO": "biro:references", "TAKEN_FROM": "cito:citesAsSourceDocument"}
_XSD = {"integer": "integer", "float": "double", "boolean": "boolean"}
_TELLS_PARALLEL_EDGES_APART = ("kind", "role", "source", "locator")
_CACHED_KEYS = 8192  # the edges of a few papers name their nodes again and again
_QUOTED_ASCII = [quote(chr(code), safe="") for code in range(128)]
_BASE = re.compile(r"(?P<scheme>[a-zA-Z][a-zA-Z\d+.-]+):[^\s\x00-\x1f\x7f<>\"{}|^`\\#]*#?")


def checked_base(base: str | None) -> str:
    base = base or DEFAULT_BASE
    match = _BASE.fullmatch(base)
    # JSON-LD would read a scheme such as `wd:` as one of its prefixes.
    if not match or match["scheme"] in PREFIXES:
        raise UsageError(f"{base!r} cannot begin an IRI; give a base such as https://example.org/papers/")
    return base if base.endswith(("/", "#", ":")) else f"{base}/"


def describe(elements: Iterable[Node | Edge | Table], base: str) -> Iterator[Description]:
    for table in as_tables(elements):
        if isinstance(table, NodeTable):
            yield _describe_nodes(table, base)
        else:
            yield from _describe_edges(table, base)


def about(subject: Iri, facts: Iterable[Fact]) -> Description:
    return Column([subject]), _of_each(1, facts)


def describe_ontology() -> Iterator[Description]:
    import rdflib

    graph = rdflib.Graph().parse(data=files(__package__).joinpath("ontology.ttl").read_bytes(), format="turtle")
    defined = set(map(str, graph.subjects()))
    for term, kind, comment, values in _schema_terms():
        if term not in defined:
            defined.add(term)
            yield about(term, [*_types(kind), (_term("rdfs:comment"), comment), *values])
    for subject, triples in groupby(sorted(graph), key=lambda triple: triple[0]):
        yield about(Iri(subject), [(Iri(p), Iri(o) if isinstance(o, rdflib.URIRef) else str(o)) for _, p, o in triples])


def _schema_terms() -> Iterator[tuple[Iri, str, str, list[Fact]]]:
    """A plain definition of each term that the schema gives rise to, for those on which the ontology file is silent."""
    nodes = [node for node in NODES.values() if node.public and node.label != "Assertion"]
    yield from ((_term(f"mkb:{node.label}"), "owl:Class", node.description, []) for node in nodes)
    edges = (edge for edge in EDGES.values() if edge.type not in ("DERIVED_FROM", "DERIVATION_CLAIM"))
    yield from ((_own_term(edge.type), "owl:ObjectProperty", edge.description, []) for edge in edges)
    for owner, declared in (*((node.label, node) for node in nodes), *EDGES.items()):
        for found in declared.public_properties:
            if (owner, found.name) not in _PREDICATES and found.name != "id":
                values: list[Fact] = [(_term("rdfs:range"), _term(f"xsd:{_XSD.get(found.type, 'string')}"))]
                yield _own_term(found.name), "owl:DatatypeProperty", found.description, values


def node_iri(label: str, key: str, base: str = DEFAULT_BASE) -> Iri:
    return _node_iris(label, base)(key)


@lru_cache(maxsize=16)
def _node_iris(label: str, base: str) -> Callable[[str], Iri]:
    start = PREFIXES["wd"] if label == "Concept" else f"{base}{label.lower()}/"
    return lru_cache(_CACHED_KEYS)(lambda key: Iri(start + _path(key)))


def _describe_nodes(table: NodeTable, base: str) -> Description:
    label, keys = table.label, table.keys
    said = _of_each(len(keys), _types(f"mkb:{label}", *_CLASSES.get(label, ()))) + _properties(label, table, base)
    if label == "Article":
        on_arxiv = [key if parse_arxiv_id(key) == (key, None) else None for key in keys]
        said += [
            (_term("rdf:type"), Column(on_arxiv, lambda id: id and _term("fabio:Preprint"))),
            (_term("fabio:hasArXivId"), Column(on_arxiv)),
            (_term("rdfs:seeAlso"), Column(on_arxiv, lambda id: id and Iri(f"https://arxiv.org/abs/{id}"))),
        ]
    return Column(keys, _node_iris(label, base)), said


def _describe_edges(table: EdgeTable, base: str) -> Iterator[Description]:
    kind, count = table.type, len(table.ends)
    relation, end_iri = _own_term(kind), _node_iris(table.end_label, base)
    starts, ends = Column(table.starts, _node_iris(table.start_label, base)), Column(table.ends, end_iri)

    def ends_where(chosen: Iterable[object]) -> Column:
        cells = [end if is_chosen else None for end, is_chosen in zip(table.ends, chosen, strict=True)]
        return Column(cells, lambda end: None if end is None else end_iri(end))

    pairs, across = list(zip(table.starts, table.ends, strict=True)), []
    if kind in ("DERIVED_FROM", "DEPENDS_ON"):
        is_across = (start.partition("#")[0] != end.partition("#")[0] for start, end in pairs)
        across.append((_term("cito:usesConclusionsFrom"), ends_where(is_across)))
    if kind == "DERIVED_FROM":
        own = Column([Iri(f"{base}derivation/{_path(start)}/from/{_path(end)}") for start, end in pairs])
        yield starts, [(_term("prov:wasDerivedFrom"), ends), (_term("prov:qualifiedDerivation"), own), *across]
        said = [*_of_each(count, _types("prov:Derivation")), (_term("prov:entity"), ends)]
        yield own, said + _properties(kind, table, base)
    elif kind == "DERIVATION_CLAIM":
        said = [*_of_each(count, _types("mkb:DerivationClaim")), (_term("mkb:result"), starts)]
        yield _edge_iris(table, base), [*said, (_term("mkb:premise"), ends), *_properties(kind, table, base)]
    elif kind == "USES":
        yield starts, [(relation, ends), (_term("mkb:defines"), ends_where(table.columns["defines"]))]
    else:
        yield starts, [(relation, ends), *([(_term(_STANDARD[kind]), ends)] if kind in _STANDARD else []), *across]
        yield from _describe_links(table, base)


def _describe_links(table: EdgeTable, base: str) -> Iterator[Description]:
    """Those of the edges that have some value, as annotations."""
    rows = zip(*table.columns.values(), strict=True)
    valued = [row.count(None) + row.count("") < len(row) for row in rows]
    if any(valued):
        every = (table.starts, table.ends, *table.columns.values())
        starts, ends, *values = (list(compress(cells, valued)) for cells in every)
        table = replace(table, starts=starts, ends=ends, columns=dict(zip(table.columns, values, strict=True)))
        motive = (_term("oa:motivatedBy"), _term(_LINKS.get(table.type, "oa:linking")))
        said = [
            *_of_each(len(ends), _types("mkb:Link", "oa:Annotation")),
            (_term("oa:hasTarget"), Column(starts, _node_iris(table.start_label, base))),
            (_term("oa:hasBody"), Column(ends, _node_iris(table.end_label, base))),
            *_of_each(len(ends), [motive, (_term("mkb:relation"), _own_term(table.type))]),
        ]
        yield _edge_iris(table, base), said + _properties(table.type, table, base)


def _edge_iris(table: EdgeTable, base: str) -> Column:
    start = base + table.type.lower().replace("_", "-")
    marks = (Column(table.columns[name]) for name in _TELLS_PARALLEL_EDGES_APART if name in table.columns)
    ends = (Column(keys).spelt(lambda key: f"/{_segment(key)}") for keys in (table.starts, table.ends))
    parts = (column.spelt(lambda mark: f"/{_segment(mark)}" if mark else "") for column in marks)
    return Column(list(map("".join, zip(repeat(start), *ends, *parts))), Iri)


def _properties(owner: str, table: Table, base: str) -> Statements:
    def value(found: Property) -> Callable[[Any], Any]:
        if found.name == "article":
            return lambda id: None if id is None else node_iri("Article", id, base)
        return exporter(owner, found)

    declared = (NODES.get(owner) or EDGES[owner]).public_properties
    cells = ((found, table.columns[found.name]) for found in declared)
    present = ((found, own) for found, own in cells if own.count(None) < len(own))
    return [(_predicate(owner, found.name), Column(own, value(found))) for found, own in present]


def _of_each(count: int, facts: Iterable[Fact]) -> Statements:
    return [(predicate, Column([value] * count)) for predicate, value in facts]


def _types(*classes: str) -> list[Fact]:
    return [(_term("rdf:type"), _term(name)) for name in classes]


@cache
def _predicate(owner: str, name: str) -> Iri:
    standard = "dcterms:identifier" if name == "id" else _PREDICATES.get((owner, name))
    return _term(standard) if standard else _own_term(name)


@cache
def _own_term(name: str) -> Iri:
    first, *rest = name.lower().split("_")
    return _term(f"mkb:{first}{''.join(word.title() for word in rest)}")


@cache
def _term(name: str) -> Iri:
    prefix, _, local = name.partition(":")
    return Iri(PREFIXES[prefix] + local)


@lru_cache(_CACHED_KEYS)
def _path(key: str) -> str:
    """`ARTICLE#ANCHOR` becomes two segments."""
    return "/".join(map(_segment, key.split("#")))


def _segment(text: str) -> str:
    # A parser may resolve the segments `.` and `..`, and drop an empty one. `quote` leaves no `!` of its own.
    if not text.strip("."):
        return f"!{text}"
    quoted = text.translate(_QUOTED_ASCII)  # several times quicker than `quote`
    return quoted if quoted.isascii() else quote(quoted, safe="%", errors="surrogatepass")
