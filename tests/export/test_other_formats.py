import csv
import io
import json
import re
import shutil
import subprocess

import networkx
import pytest
from hypothesis import given, settings
from lxml import etree

from mathkb.export import to_networkx
from mathkb.export.tables import write_csv
from tests.export.graphs import (
    PAPER,
    concept,
    edge,
    equation,
    hostile_graphs,
    hostile_text,
    identifier,
    spring,
    written,
)

needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")


def test_networkx_keeps_properties_and_parallel_edges():
    graph = to_networkx(spring())
    four, five = f"Equation:{PAPER}#S1.E4", f"Equation:{PAPER}#S1.E5"
    assert graph.nodes[four]["label"] == r"(4) x=A\cos\omega t"
    assert [claim["kind"] for claim in graph[four][five].values()] == ["predicted", "rejected"]
    believed = networkx.DiGraph((a, b) for a, b, type in graph.edges(data="type") if type == "DERIVED_FROM")
    assert {graph.nodes[node]["number"] for node in networkx.descendants(believed, four)} == {"1", "2", "3"}


@settings(max_examples=40)
@given(hostile_graphs())
def test_graphml_reads_back_as_the_networkx_graph(elements):
    def comparable(data):
        return {k: json.dumps(v, ensure_ascii=False) if isinstance(v, list) else v for k, v in data.items()}

    expected = to_networkx(elements)
    found = networkx.read_graphml(io.BytesIO(written(elements, "graphml")), force_multigraph=True)
    assert all(re.fullmatch(r"[A-Za-z0-9._:-]+", node) for node in found)  # GraphML's schema asks for an NMTOKEN
    ids = {node: re.sub(r"_x([0-9A-F]+)_", lambda escape: chr(int(escape[1], 16)), node) for node in found}
    found = networkx.relabel_nodes(found, ids)
    assert dict(found.nodes(data=True)) == {node: comparable(data) for node, data in expected.nodes(data=True)}
    assert list(found.edges(data=True)) == list(expected.edges(data=True))


def drawn(elements):
    svg = subprocess.run(["dot", "-Tsvg"], input=written(elements, "dot"), capture_output=True, check=True).stdout
    return etree.fromstring(svg)


@needs_dot
@settings(max_examples=15)
@given(hostile_graphs())
def test_no_text_adds_to_or_breaks_a_dot_file(elements):
    expected, picture = to_networkx(elements), drawn(elements)
    assert len(picture.findall(".//*[@class='node']")) == len(expected.nodes)
    assert len(picture.findall(".//*[@class='edge']")) == len(expected.edges)


@needs_dot
@pytest.mark.parametrize("latex", [r"\nu\left(\Gamma\Nu\right)\\", '", URL="x"]; a -> b [x="', "<b>&amp;&alpha;</b>"])
def test_dot_shows_tex_as_it_is(latex):
    assert [text.text for text in drawn([equation(1, latex)]).iter("{*}text")] == [f"(1) {latex}"]


def table(rows, columns=None):
    file = io.StringIO()
    write_csv(rows, file, columns)
    return list(csv.reader(io.StringIO(file.getvalue(), newline="")))


def test_csv_marks_formulas_as_text_and_leaves_numbers():
    row = {"=a": "=1+1", "b": "-kx", "c": -1.5, "d": None, "e": ["é"], "f": True, "g": "a,\r\nb", "h": "\x00@x"}
    assert table([row]) == [
        ["'=a", "b", "c", "d", "e", "f", "g", "h"],
        ["'=1+1", "'-kx", "-1.5", "", '["é"]', "true", "a,\r\nb", "'@x"],
    ]


def test_csv_with_no_rows_keeps_its_header():
    assert table([], ["id", "title"]) == [["id", "title"]]


@given(hostile_text)
def test_no_csv_cell_begins_a_formula(text):
    [header], [cell] = table([{text: text}])
    assert header == cell
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))


def statements(elements):
    return [line.split("\t") for line in written(elements, "quickstatements").decode().split("\n")[:-1]]


def test_quickstatements_suggests_a_formula_with_its_symbols():
    law, stiffness = concept("Q170282", "Hooke's law", kind="law"), concept("Q3", "stiffness")
    best, second, k, x = equation(1, "F=-k\t|x|\n"), equation(2, "F=kx"), identifier("k", "k"), identifier("x", "x")
    elements = [
        *(law, stiffness, best, second, k, x),
        edge(second, "EXPRESSES", law, role="law", score=0.85),
        edge(best, "EXPRESSES", law, role="law", score=0.95),
        *(edge(best, "USES", symbol) for symbol in (k, x)),
        edge(k, "DENOTES", stiffness, score=0.9),
        edge(x, "DENOTES", stiffness, score=0.4),
    ]
    assert statements(elements) == [
        ["Q170282", "P2534", '"F=-k |x|"', "S818", f'"{PAPER}"'],
        ["Q170282", "P7235", '"k"', "P9758", "Q3", "S818", f'"{PAPER}"'],
    ]


def test_quickstatements_leaves_an_item_that_has_a_formula():
    law, found = concept("Q170282", "Hooke's law", formula="F=kx"), equation(1, "F=-kx")
    assert statements([law, found, edge(found, "EXPRESSES", law, role="law", score=1.0)]) == []


def test_quickstatements_suggests_the_commonest_symbol_of_a_quantity():
    mass = concept("Q11423", "mass", kind="quantity")
    symbols = [identifier("M", "mass", "notes"), identifier("m", "mass", "10.1000/a"), identifier("m", "mass", "draft")]
    links = [edge(symbol, "DENOTES", mass, score=0.9) for symbol in symbols]
    assert statements([mass, *symbols, *links]) == [["Q11423", "P7973", '"m"', "S356", '"10.1000/A"']]
