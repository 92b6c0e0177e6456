import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.extractors import get_extractor
from mathkb.extractors.inline import inline_premises, with_formulas
from mathkb.extractors.learned.context import EquationContext
from mathkb.extractors.learned.scorers import Forest
from mathkb.model import MARK, Derivation
from tests.extractors.papers import SPRING, edges, paper

DEFAULT = get_extractor()


def found(body):
    article = paper(body)
    return edges(article, DEFAULT.extract(article))


def test_steps_and_where_clauses_are_edges_and_a_new_subject_is_not():
    graph = found(SPRING)
    assert {pair for pair, edge in graph.items() if edge.score > 0.5} == {
        ("1", "3"),
        ("2", "3"),
        ("4", "3"),
        ("3", "5"),
    }
    assert not any("6" in pair for pair in graph)


def test_evidence_quotes_the_paper_or_names_the_symbols():
    graph = found(SPRING)
    assert "Inserting (1) into (2) gives" in graph["1", "3"].evidence
    assert graph["4", "3"].evidence.startswith(r"(4) gives $\omega$, which (3) uses")


def test_the_rows_of_a_chain_follow_each_other():
    graph = found(r"The work is \begin{align} W&=\int F\,dx \\ &=\frac{1}{2}kx^2. \end{align}")
    assert graph["1", "2"].evidence == "(2) continues the calculation in (1)"


def test_unnumbered_steps_get_edges_and_do_not_part_numbered_equations():
    graph = found(
        r"""Energy is conserved, so <<start: \frac{1}{2}mv^2=mgh.>>
        Dividing both sides by $m$, we obtain \[ \frac{1}{2}v^2=gh, \] which gives \[ v^2=2gh, \]
        and therefore <<end: v=\sqrt{2gh}.>>"""
    )
    assert {("1", "u2"), ("u2", "u3"), ("u3", "2"), ("1", "2")} <= set(graph)


def test_a_reference_reaches_across_a_long_paper_and_candidates_stay_few():
    filler = " ".join(rf"Define <<d{n}: y_{{{n}}}=z+{n}.>>" for n in range(400))
    article = paper(
        rf"Let <<first: E=mc^2.>> {filler} Substituting $m=2M$ into \eqref{{first}} gives <<last: E=2Mc^2.>>"
    )
    assert ("1", "402") in edges(article, DEFAULT.extract(article))
    assert len(EquationContext(article).pairs) < 20 * len(article.equations)


PIECES = [
    "<<a: x=y+z>>",
    "<<b: y=f(x),>>",
    r"\[ z \le x \]",
    r"\begin{align} u&=x \\ &=y \\ v&=z \end{align}",
    r"\begin{theorem} It holds that \[ x=1. \] \end{theorem}",
    r"\begin{proof} Clearly \[ x=y. \] \end{proof}",
    r"\footnote{See (1) and \[ q \]}",
    r"From \eqref{a} we get",
    "By Eqs. (1)--(3),",
    "where $x$ is",
    "and",
    "\n\n",
    r"\section{More}",
]


@given(st.lists(st.sampled_from(PIECES), max_size=20))
def test_any_paper_gives_an_acyclic_graph_with_probabilities_and_evidence(pieces):
    article = paper(" ".join(["Words.", *pieces]))
    extraction = get_extractor(threshold=0.01).extract(article)
    graph = nx.DiGraph([(edge.premise, edge.result) for edge in extraction.derivations])
    assert nx.is_directed_acyclic_graph(graph)
    assert graph.number_of_edges() == len(extraction.derivations)
    assert all(
        0 < edge.score <= 1 and edge.evidence and not MARK.search(edge.evidence) for edge in extraction.derivations
    )
    assert sorted(extraction.ranking) == sorted(equation.anchor for equation in article.equations)


def test_a_forest_sums_the_leaves_that_each_row_reaches():
    forest = Forest(
        features=np.array([[0, 1, 1], [1, 0, 0]], dtype=np.int16),
        thresholds=np.array([[0, 0, 5], [2, np.inf, np.inf]], dtype=np.float32),
        leaves=np.array([[1, 2, 3, 4], [-4, 0, -2, 0]], dtype=np.float32),
    )
    rows = np.array([[0, 0], [0, 1], [1, 5], [1, 6]] * 100, dtype=np.float32)
    assert forest.probabilities(rows) == pytest.approx(1 / (1 + np.exp([3, 2, -1, -2] * 100)), abs=1e-6)


def test_a_premise_that_is_cited_outright_does_not_lose_to_a_neighbour():
    graph = found(
        r"""Let <<a: u=r^2,>> <<b: v=1/r,>> <<c: w=u+v.>> Elsewhere <<near: Q=M+q^2.>>
        Besides using Eqs. \eqref{a}, \eqref{b} and $\xi=2$ in \eqref{c}, we rescale the field.
        By doing so, one should obtain <<last: Q=M-q^2.>>"""
    )
    assert {("1", "5"), ("2", "5"), ("3", "5")} <= set(graph)


def test_a_mere_neighbour_is_no_premise():
    graph = found(r"Speed <<a: v=gt>> Wall <<b: w=pD>> <<c: n=k>> Substituting \eqref{a} gives <<d: y=7z>>")
    assert set(graph) == {("1", "4")}


def test_a_reference_does_not_reach_into_the_next_paragraph():
    graph = found("Wall <<a: w=pD/s>> Paint <<b: m=rS>> By \\eqref{a} we get <<c: y=7r,>>\n\nAlso <<d: u=9s>>")
    assert ("1", "3") in graph
    assert ("1", "4") not in graph


def test_an_inline_formula_may_follow_its_step():
    article = paper(r"Hence <<a: y=1+m,>> where we have used $x=0$. Also <<b: z=c,>> where $c=3$.")
    assert list(inline_premises(article).values()) == [("x=0",)]


@pytest.mark.parametrize(
    ("lead", "formulas"),
    [
        ("Setting $x=0$ and $t \\to 1$ in \\eqref{a}, we obtain", ("x=0", "t \\to 1")),
        ("In the limit $m \\ll M$ this becomes", ("m \\ll M",)),
        ("Since $x=0$, the sum is", ("x=0",)),
        ("We now set $x=0$. Then", ("x=0",)),
        ("The origin is $x=0$. Then", None),
        ("For $i=1,\\dots,n$ and a map $f: A \\to B$ we have", None),
        ("Here $x=0$ is the origin, and the energy is defined by", None),
    ],
)
def test_an_inline_formula_is_shown_with_its_step(lead, formulas):
    article = paper(rf"We have <<a: y=x+t+m.>> {lead} <<b: y=1+m.>>")
    first, second = (equation.anchor for equation in article.equations)
    inline = inline_premises(article)
    assert inline.get(second) == formulas
    (edge,) = with_formulas([Derivation(first, second, 0.9, "It follows")], inline)
    assert edge.formulas == (formulas or ())
    assert all(f"${latex}$" in edge.evidence for latex in formulas or ())
