"""Layout, typesetting, and what notebooks show."""

import sys
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from mathkb.display import layout
from mathkb.display.layout import lay_out
from mathkb.display.maths import extent, typeset_text
from tests.formula.strategies import tex_soup

pairs = st.tuples(st.integers(0, 24), st.integers(0, 24)).filter(lambda pair: pair[0] != pair[1])


def size(node, _=None):
    return 40 + 37 * (node % 7), 30 + 11 * (node % 5)


@given(st.lists(pairs, unique=True, max_size=45))
def test_any_graph_is_drawn_whole_with_no_box_on_another(edges):
    drawings = lay_out(edges, size)
    assert sorted(pair for drawing in drawings for pair in drawing.routes) == sorted(edges)
    for drawing in drawings:
        boxes = [(x, y, x + size(node)[0], y + size(node)[1]) for node, (x, y) in drawing.corners.items()]
        assert all(0 <= box[0] < box[2] <= drawing.width and 0 <= box[1] < box[3] <= drawing.height for box in boxes)
        assert all(a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1] for a, b in combinations(boxes, 2))


@given(st.sets(pairs.map(sorted).map(tuple), max_size=45))
def test_premises_stand_above_their_results(edges):
    for drawing in lay_out(sorted(edges), size):
        for (premise, result), route in drawing.routes.items():
            assert route[0][1] == pytest.approx(drawing.corners[premise][1] + size(premise)[1])
            assert route[0][1] < route[-1][1] == pytest.approx(drawing.corners[result][1])


def test_graphs_are_drawn_where_the_layout_library_has_no_build(monkeypatch):
    monkeypatch.setitem(sys.modules, "fast_sugiyama", None)
    monkeypatch.setattr(layout, "_layered", layout._layered.__wrapped__)
    test_any_graph_is_drawn_whole_with_no_box_on_another()
    test_premises_stand_above_their_results()


def test_a_dense_graph_is_drawn_too():
    [drawing] = lay_out(list(combinations(range(45), 2)), size)
    assert len(drawing.routes) == 990


@given(tex_soup)
def test_any_formula_has_an_extent(tex):
    assert min(extent(tex)) >= 0


@pytest.mark.parametrize(
    ("text", "shown", "formulas"),
    [
        ("so $n=3$ in [(7)]", "so n=3 in (7)", 1),
        ("kits cost $8 or $15", "kits cost $8 or $15", 0),
        (r"$a\text{ if $b$}$ <b>", "a if b <b>", 1),
    ],
)
def test_quoted_text_has_its_formulas_typeset(text, shown, formulas):
    parsed = html.fromstring(f"<p>{typeset_text(text)}</p>")
    assert (parsed.text_content().replace("\xa0", " "), len(parsed.findall("math"))) == (shown, formulas)


def nodes_of(shown):
    return sorted(anchor[-1] for anchor in html.fromstring(shown._repr_html_()).xpath("//a[.//math]/@data-eq"))


def test_notebooks_show_equations_graphs_and_results(local_kb, chain):
    paper = local_kb.paper("spring")
    assert html.fromstring(paper.equation(2)._repr_html_()).text_content() == "F=ma(2)"
    assert nodes_of(paper) == list("123456")
    assert nodes_of(local_kb.ancestors("spring", 4)) == nodes_of(local_kb.subgraph("spring", equation=4)) == list("234")
    assert nodes_of(local_kb.descendants("spring", 5)) == list("56")
    result = local_kb.query("MATCH (e:Equation) RETURN e.number AS n, e.latex AS x, '<img>' AS t ORDER BY n")
    table = html.fromstring(result._repr_html_())
    assert (len(table.xpath("//math")), table.xpath("//img")) == (6, [])
    frame = result.to_data_frame()
    assert (list(frame.columns), frame.loc[1, "x"]) == (["n", "x", "t"], "F=ma")
