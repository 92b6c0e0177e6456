import io
import tracemalloc

import pytest
import rdflib
from hypothesis import given, settings
from rdflib import PROV, RDF, RDFS, Literal, URIRef

from mathkb import export
from mathkb.errors import UsageError
from mathkb.export.triples import PREFIXES, Iri, describe, node_iri
from mathkb.model.graph import Node
from tests.export.graphs import edge, equation, hostile_graphs, hostile_text, spring, whole_schema, written

SYNTAXES = {"turtle": "turtle", "ntriples": "nt", "jsonld": "json-ld"}
MKB = rdflib.Namespace(PREFIXES["mkb"])
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")


def parsed(elements, format="turtle", base=None):
    return rdflib.Graph().parse(data=written(elements, format, base), format=SYNTAXES[format])


def ask(graph, query):
    return sorted(tuple(value.toPython() for value in row) for row in graph.query(query, initNs=PREFIXES))


@pytest.mark.parametrize("base", [export.DEFAULT_BASE, "https://example.org/kb/", "https://example.org/kb#"])
@settings(max_examples=20)
@given(elements=hostile_graphs())
def test_every_syntax_parses_back_to_the_triples_of_the_mapping(elements, base):
    def terms(value):
        values = value if isinstance(value, list) else [] if value is None else [value]
        return [URIRef(one) if isinstance(one, Iri) else Literal(one) for one in values]

    expected = {
        (subject, URIRef(predicate), value)
        for subjects, statements in describe(elements, base)
        for predicate, column in statements
        for subject, values in zip(subjects.spelt(URIRef), column.spelt(terms), strict=True)
        for value in values
    }
    for format in SYNTAXES:
        assert set(parsed(elements, format, base)) == expected, format


@pytest.mark.parametrize("format", SYNTAXES)
def test_sparql_finds_the_ancestors_and_no_rejected_one(format):
    query = 'SELECT ?n { ?e mkb:number "4" ; prov:wasDerivedFrom+ ?a . ?a mkb:number ?n }'
    assert ask(parsed(spring(), format), query) == [("1",), ("2",), ("3",)]


@pytest.mark.parametrize("format", SYNTAXES)
def test_tex_survives(format):
    latex = 'a\\nu \\u00e9 \\"o\n\\\\ 𝑥\t\\'
    assert list(parsed([equation(1, latex)], format).objects(None, MKB.latex)) == [Literal(latex)]


@pytest.mark.parametrize("format", SYNTAXES)
def test_an_empty_graph_is_a_valid_file(format):
    assert len(parsed([], format)) == 0


def test_a_derivation_keeps_its_score_source_and_evidence():
    query = """SELECT ?n ?score ?source ?evidence { [] mkb:number "4" ; prov:qualifiedDerivation ?d .
        ?d a prov:Derivation ; prov:entity/mkb:number ?n ; mkb:score ?score ; mkb:source ?source ;
           mkb:evidence ?evidence }"""
    assert ask(parsed(spring()), query) == [("3", 0.97, "default", "Inserting (1) into (2) gives")]


def test_parallel_claims_stay_apart_and_use_no_prov_term():
    graph = parsed(spring())
    query = """SELECT ?kind ?score {
        [] a mkb:DerivationClaim ; mkb:premise/mkb:number "5" ; mkb:kind ?kind ; mkb:score ?score }"""
    assert ask(graph, query) == [("predicted", 0.97), ("rejected", 1.0)]
    for claim in graph.subjects(RDF.type, MKB.DerivationClaim):
        assert not [term for pair in graph.predicate_objects(claim) for term in pair if str(term).startswith(str(PROV))]


def test_links_reach_wikidata_and_keep_their_scores():
    query = """SELECT ?item ?score { ?x mkb:denotes|mkb:expresses ?item .
        [] oa:hasTarget ?x ; oa:hasBody ?item ; mkb:score ?score }"""
    assert ask(parsed(spring()), query) == [
        ("http://www.wikidata.org/entity/Q11423", 0.9),
        ("http://www.wikidata.org/entity/Q170282", 0.85),
    ]


def test_iris_are_stable_under_the_base():
    graph = parsed(spring(), base="https://example.org/kb")
    assert graph.value(None, MKB.number, Literal("3")) == URIRef(
        "https://example.org/kb/equation/hep-th%2F9901001/S1.E3"
    )
    assert ask(graph, "SELECT ?a ?id { ?a fabio:hasArXivId ?id }") == [
        ("https://example.org/kb/article/hep-th%2F9901001", "hep-th/9901001")
    ]


@given(hostile_text, hostile_text)
def test_different_keys_have_different_iris(one, other):
    assert (node_iri("Equation", one) == node_iri("Equation", other)) == (one == other)


@pytest.mark.parametrize("base", ["papers/", "https://example.org/a b/", "http://x/> .", "wd:", "http://x/#a#"])
def test_a_base_that_is_no_iri_is_refused_before_anything_is_written(base):
    file = io.StringIO()
    with pytest.raises(UsageError, match="cannot begin an IRI"):
        export.write(spring(), file, base=base)
    assert file.getvalue() == ""


@pytest.mark.parametrize("format", export.FORMATS)
def test_no_local_folder_or_private_property_leaves(format):
    private = Node("Equation", "a#1", {"id": "a#1", "_outline": "bookkeeping"})
    text = written([*spring(), private], format)
    assert b"/home/me" not in text
    assert b"bookkeeping" not in text


@pytest.mark.parametrize("format", SYNTAXES)
def test_the_ontology_defines_exactly_the_terms_in_use(format):
    file = io.StringIO()
    export.write_ontology(file, format)
    ontology = rdflib.Graph().parse(data=file.getvalue(), format=SYNTAXES[format])
    values = {"string": "x", "integer": 1, "float": 0.5, "boolean": True, "list": ["x"]}
    graph = parsed(whole_schema(values.get))
    used = {term for triple in graph for term in triple if term.startswith(MKB)}
    assert used == {term for term in ontology.subjects(RDFS.comment) if term.startswith(MKB)}
    for _, predicate, value in graph:
        if isinstance(value, Literal) and predicate in used:
            assert ontology.value(predicate, RDFS.range) == (value.datatype or rdflib.XSD.string)


@pytest.mark.parametrize(
    ("name", "path", "expected"),
    [
        (None, None, "turtle"),
        (None, "out", "turtle"),
        (None, "a.b.NT", "ntriples"),
        ("JSON-LD", "out.ttl", "jsonld"),
        ("N-Triples", None, "ntriples"),
        ("ttl", None, "turtle"),
        (None, "g.gv", "dot"),
    ],
)
def test_a_format_is_chosen_by_name_or_suffix(name, path, expected):
    assert export.choose_format(name, path).name == expected


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(UsageError, match=r"'\.xlsx'.*turtle, ntriples"):
        export.choose_format(None, "graph.xlsx")


@pytest.mark.parametrize("format", [*SYNTAXES, "graphml", "dot"])
def test_memory_stays_flat(format, tmp_path):
    def peak(count):
        def chain():
            for number in range(count):
                yield equation(number % 100, f"{number}{'x' * 2000}")
                yield edge(equation(number % 100, ""), "DERIVED_FROM", equation(0, ""), score=0.5)

        with (tmp_path / "out").open("w", encoding="utf-8") as file:
            tracemalloc.start()
            export.write(chain(), file, format)
            _, most = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        return most

    # The first run fills the caches. Holding what the second one adds would take 2 MB.
    assert peak(500) + 500_000 > peak(1500)
