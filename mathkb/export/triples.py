"""The one mapping from the graph to RDF. A name that has no standard term here becomes `mkb:` and its camel case."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from typing import Any
from urllib.parse import quote

from mathkb.cypher.schema import EDGES, NODES
from mathkb.errors import UsageError
from mathkb.export.values import exported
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
Description = tuple[Iri, list[Fact]]  # a subject, and things said of it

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
_BASE = re.compile(r"(?P<scheme>[a-zA-Z][a-zA-Z\d+.-]+):[^\s\x00-\x1f\x7f<>\"{}|^`\\#]*#?")


def checked_base(base: str | None) -> str:
    base = base or DEFAULT_BASE
    match = _BASE.fullmatch(base)
    # JSON-LD would read a scheme such as `wd:` as one of its prefixes.
    if not match or match["scheme"] in PREFIXES:
        raise UsageError(f"{base!r} cannot begin an IRI; give a base such as https://example.org/papers/")
    return base if base.endswith(("/", "#", ":")) else f"{base}/"


def describe(elements: Iterable[Node | Edge], base: str) -> Iterator[Description]:
    for element in elements:
        if isinstance(element, Node):
            yield _describe_node(element, base)
        else:
            yield from _describe_edge(element, base)


def describe_ontology() -> Iterator[Description]:
    import rdflib

    graph = rdflib.Graph().parse(data=files(__package__).joinpath("ontology.ttl").read_bytes(), format="turtle")
    defined = set(map(str, graph.subjects()))
    for term, kind, comment, values in _schema_terms():
        if term not in defined:
            defined.add(term)
            yield term, [*_types(kind), (_term("rdfs:comment"), comment), *values]
    for subject, triples in groupby(sorted(graph), key=lambda triple: triple[0]):
        yield Iri(subject), [(Iri(p), Iri(o) if isinstance(o, rdflib.URIRef) else str(o)) for _, p, o in triples]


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


@lru_cache(maxsize=8192)  # a paper's edges name its few nodes again and again
def node_iri(label: str, key: str, base: str = DEFAULT_BASE) -> Iri:
    return Iri(PREFIXES["wd"] + _path(key) if label == "Concept" else f"{base}{label.lower()}/{_path(key)}")


def _describe_node(node: Node, base: str) -> Description:
    values = exported(node)
    facts = _types(f"mkb:{node.label}", *_CLASSES.get(node.label, ()))
    if "article" in values:
        values["article"] = node_iri("Article", node.properties["article"], base)
    facts += _facts(node.label, values)
    if node.label == "Article" and parse_arxiv_id(node.key) == (node.key, None):
        facts += _types("fabio:Preprint")
        facts.append((_term("fabio:hasArXivId"), node.key))
        facts.append((_term("rdfs:seeAlso"), Iri(f"https://arxiv.org/abs/{node.key}")))
    return node_iri(node.label, node.key, base), facts


def _describe_edge(edge: Edge, base: str) -> Iterator[Description]:
    start, end = node_iri(edge.start_label, edge.start, base), node_iri(edge.end_label, edge.end, base)
    values = exported(edge)
    relation = _own_term(edge.type)
    if edge.type in ("DERIVED_FROM", "DEPENDS_ON") and edge.start.partition("#")[0] != edge.end.partition("#")[0]:
        yield start, [(_term("cito:usesConclusionsFrom"), end)]
    if edge.type == "DERIVED_FROM":
        own = Iri(f"{base}derivation/{_path(edge.start)}/from/{_path(edge.end)}")
        yield start, [(_term("prov:wasDerivedFrom"), end), (_term("prov:qualifiedDerivation"), own)]
        yield own, [*_types("prov:Derivation"), (_term("prov:entity"), end), *_facts(edge.type, values)]
    elif edge.type == "DERIVATION_CLAIM":
        ends = [(_term("mkb:result"), start), (_term("mkb:premise"), end)]
        yield _edge_iri(edge, base), [*_types("mkb:DerivationClaim"), *ends, *_facts(edge.type, values)]
    elif edge.type == "USES":
        yield start, [(relation, end), *([(_term("mkb:defines"), end)] if values.get("defines") else [])]
    else:
        yield start, [(relation, end), *([(_term(_STANDARD[edge.type]), end)] if edge.type in _STANDARD else [])]
        if values:
            link = [
                *_types("mkb:Link", "oa:Annotation"),
                (_term("oa:hasTarget"), start),
                (_term("oa:hasBody"), end),
                (_term("oa:motivatedBy"), _term(_LINKS.get(edge.type, "oa:linking"))),
                (_term("mkb:relation"), relation),
            ]
            yield _edge_iri(edge, base), link + _facts(edge.type, values)


def _edge_iri(edge: Edge, base: str) -> Iri:
    marks = [edge.properties[name] for name in _TELLS_PARALLEL_EDGES_APART if edge.properties.get(name)]
    return Iri(base + "/".join([edge.type.lower().replace("_", "-"), *map(_segment, [edge.start, edge.end, *marks])]))


def _facts(owner: str, values: dict[str, Any]) -> list[Fact]:
    return [
        (_predicate(owner, name), item)
        for name, value in values.items()
        for item in (value if isinstance(value, list) else [value])
    ]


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


def _path(key: str) -> str:
    """`ARTICLE#ANCHOR` becomes two segments."""
    return "/".join(map(_segment, key.split("#")))


@lru_cache(maxsize=8192)
def _segment(text: str) -> str:
    # A parser may resolve the segments `.` and `..`, and drop an empty one. `quote` leaves no `!` of its own.
    return quote(text, safe="", errors="surrogatepass") if text.strip(".") else f"!{text}"
