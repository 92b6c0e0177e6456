"""The whole job on a third of the public labelled articles, on both servers."""

import io
import shutil

import networkx as nx
import pytest
import rdflib

from mathkb import KnowledgeBase
from mathkb.ingest.labels import read_labels
from tests.papers import snapshot
from tests.servers import emptied
from tests.shared import shared

SETS = ("labels-a", "labels-b")


def pages():
    return sorted(shared("derivations/articles").glob("*.html"))[::3]


@pytest.fixture(scope="module", params=["embedded", "neo4j"])
def library(request):
    articles = pages()
    with KnowledgeBase(emptied(request.getfixturevalue(f"{request.param}_server"))) as kb:
        report = kb.ingest(articles)
        assert (len(report.added), report.failed) == (26, [])
        assert [len(kb.import_edges(shared(f"derivations/{name}.json")).articles) for name in SETS] == [21, 16]
        yield kb


@pytest.mark.parametrize("name", SETS)
def test_ancestors_are_those_of_the_labels(library, name):
    stored = {paper.id: paper for paper in library.papers()}
    for labels in read_labels(shared(f"derivations/{name}.json")):
        if labels.article in stored:
            graph = nx.DiGraph(labels.edges)
            graph.add_nodes_from(labels.equations)
            graph = graph.subgraph(stored[labels.article].by_anchor)
            for anchor in graph:
                found = {step.anchor for step in library.ancestors(labels.article, anchor, source=name)}
                assert found == nx.ancestors(graph, anchor)


def test_a_second_ingest_changes_nothing(library):
    before = snapshot(library)
    assert len(library.ingest(pages()).unchanged) == 26
    assert snapshot(library) == before


def test_each_rdf_format_has_the_same_triples_and_answers_for_ancestors(library):
    articles = [found.id for found in library.articles(limit=8)]
    graphs = []
    for ours, theirs in (("turtle", "turtle"), ("ntriples", "nt"), ("jsonld", "json-ld")):
        text = io.StringIO()
        library.export(text, library.subgraph(*articles), format=ours)
        graphs.append(rdflib.Graph().parse(data=text.getvalue(), format=theirs))
    assert set(graphs[0]) == set(graphs[1]) == set(graphs[2])
    pairs = graphs[0].query(
        "SELECT DISTINCT ?a ?b { ?a (<http://www.w3.org/ns/prov#wasDerivedFrom>|<urn:mathkb:ontology#dependsOn>)+ ?b "
        "FILTER(?a != ?b) }"
    )
    equations = [(article, e.anchor) for article in articles for e in library.paper(article).article.results]
    assert len(pairs) == sum(len(library.ancestors(*equation)) for equation in equations) > 0


def test_gold_edges_outlive_an_edit(library, tmp_path):
    before = library.paper("0907.2648").according_to("labels-a").derivations
    edited = tmp_path / "0907.2648.html"
    shutil.copyfile(shared("derivations/articles/0907.2648.html"), edited)
    edited.write_bytes(edited.read_bytes().replace(b" the ", b" a "))
    assert library.ingest(edited).replaced == ["0907.2648"]
    assert library.paper("0907.2648").according_to("labels-a").derivations == before != []
    library.ingest(shared("derivations/articles/0907.2648.html"))
