import json
import subprocess
import sys

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.extractors import get_extractor
from mathkb.extractors.dependencies import find_dependencies
from mathkb.extractors.dependencies.features import candidates_of
from mathkb.extractors.dependencies.owners import owners_of
from mathkb.ingest import read_file
from mathkb.model import MARK, Analysis
from mathkb.pipeline.json_form import as_record
from tests.extractors.papers import paper
from tests.shared import shared

KINDS = "".join(
    rf"\newtheorem{{{kind}}}[theorem]{{{kind.title()}}}"
    for kind in ("lemma", "definition", "claim", "remark", "assumption", "corollary")
)


def stated(kind, label, text, proof=None):
    proved = rf"\begin{{proof}} {proof} \end{{proof}}" if proof else ""
    return rf"\begin{{{kind}}}\label{{{label}}} {text} \end{{{kind}}} {proved}" + "\n\n"


def found(*parts):
    """Each edge by the labels of its ends, and the warnings."""
    article = paper(KINDS + "".join(parts))
    names = {one.anchor: (*one.aliases, one.anchor)[0] for one in (*article.statements, *article.equations)}
    dependencies = find_dependencies(article, get_extractor().extract(article).derivations)
    return {(names[edge.premise], names[edge.result]): edge for edge in dependencies.edges}, dependencies.warnings


BOUND = stated("lemma", "bound", r"For all $x$ we have <<small: |f(x)| \le 1.>>", "Clear.")


@pytest.mark.parametrize(
    "proof",
    [
        r"By Lemma~\ref{bound}, the integral is finite.",
        "Lemma 1 shows that the integral is finite.",
        "By the previous lemma the integral is finite.",
        r"Using \eqref{small}, the integral is finite.",
    ],
)
def test_a_proof_rests_on_what_it_uses(proof):
    edges, _ = found(BOUND, stated("theorem", "main", "The integral converges.", proof))
    assert edges["bound", "main"].score > 0.6
    assert "the integral is finite" in edges["bound", "main"].evidence


@pytest.mark.parametrize(
    "later",
    [
        stated("remark", "r", r"Compare this with Lemma~\ref{bound}, which is similar."),
        stated("theorem", "r", "It converges.", r"This is trivial. We will use this later in Lemma~\ref{next}."),
        stated("theorem", "r", "It converges.", r"By Lemma 1 of \cite{other}."),
    ],
)
def test_a_mention_is_no_dependency(later):
    edges, _ = found(BOUND, later, stated("lemma", "next", "Groups are nice."))
    assert not [pair for pair in edges if pair[1] == "r"]


def test_a_statement_rests_on_the_definitions_of_its_terms_and_notation():
    edges, _ = found(
        stated("definition", "tame", "A graph $G$ is called quasi-tame if it has no long cycle."),
        stated("definition", "width", r"We define $\operatorname{wd}(G) := \max_v \deg v$."),
        stated("definition", "other", r"A ring is \emph{frosty} if it has no unit."),
        stated("lemma", "one", "All quasitame graphs are planar.", "Clear."),
        stated("lemma", "two", r"For a tree, $\operatorname{wd}(T) \ge 1$.", "Clear."),
    )
    assert set(edges) == {("tame", "one"), ("width", "two")}
    assert edges["tame", "one"].evidence == "Definition 1 introduces “quasitame”: “All quasitame graphs are planar.”"


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        (r"A loop is called \emph{surrounding} if it is wide.", "Each loop surrounds the origin."),
        (r"A \emph{Hölder simplex} is a wide set.", "All Holder simplices are open."),
        (r"For a process $X$, we denote by $X^{\mathrm{fin}}$ its finite part.", r"We have $(M+N)^{\mathrm{fin}}=0$."),
        (r"For a process $X$ we define $\lfloor X \rfloor := X^2$.", r"We have $\lfloor M \rfloor \ge 0$."),
    ],
)
def test_a_term_or_notation_is_known_in_other_forms(definition, use):
    edges, _ = found(stated("definition", "d", definition), stated("lemma", "l", use, "Clear."))
    assert set(edges) == {("d", "l")}


def test_the_script_tells_two_notations_apart():
    edges, _ = found(
        stated("definition", "unions", r"We denote by $S^{\cup f}$ the finite unions."),
        stated("definition", "meets", r"We denote by $S^{\cap f}$ the finite intersections."),
        stated("lemma", "l", r"The family $T^{\cup f}$ is compact.", "Clear."),
    )
    assert [premise for premise, result in edges if result == "l"] == ["unions"]


def test_titles_that_hold_a_term_do_not_hide_its_definition():
    titled = (rf"\begin{{lemma}}[Spindle {word}] It holds. \end{{lemma}}" for word in ("sums", "laws", "bounds"))
    edges, _ = found(
        stated("definition", "d", r"A \emph{spindle} is a thin graph."),
        *titled,
        stated("lemma", "l", "Every spindle is planar.", "Clear."),
    )
    assert [premise for premise, result in edges if result == "l"] == ["d"]


@pytest.mark.parametrize(
    ("corollary", "follows"),
    [
        (stated("corollary", "c", "It is finite."), True),
        (stated("corollary", "c", "It is finite.", "By compactness."), False),
        ("We move on. Graphs are next. They are old. " + stated("corollary", "c", "It is finite."), False),
    ],
)
def test_a_corollary_without_proof_follows_from_the_result_before_it(corollary, follows):
    assert (("bound", "c") in found(BOUND, corollary)[0]) == follows


def test_an_asserted_equation_rests_on_its_theorem_and_that_on_its_proof():
    proof = "We start. " + stated("claim", "step", "It is odd.", "Easy.") + r"Hence <<last: y^2=4z.>>"
    edges, _ = found(stated("theorem", "main", r"Suppose <<given: a>0.>> Then <<claimed: b=c.>>", proof))
    assert set(edges) == {("main", "claimed"), ("last", "main"), ("step", "main")}


def test_a_standing_assumption_holds_for_the_results_after_it():
    edges, _ = found(
        stated("lemma", "before", "Primes are many."),
        "Throughout the paper we make the following assumption.",
        stated("assumption", "smooth", "The kernel is smooth."),
        stated("remark", "aside", "Nice."),
        stated("theorem", "after", "Solutions exist.", "Easy."),
    )
    assert set(edges) == {("smooth", "after")}


def test_circular_references_are_reported_and_broken():
    edges, warnings = found(
        r"\section{Loop}",
        stated("lemma", "a", "One.", r"By Lemma~\ref{b}."),
        stated("lemma", "b", "Two.", r"By Lemma~\ref{a}."),
    )
    assert set(edges) == {("a", "b")}
    assert warnings == (
        "circular references: the proof of Lemma 1 uses Lemma 2, which rests on it; that use is left out (in “Loop”)",
    )


def test_candidates_grow_in_step_with_the_statements():
    parts = (
        stated("definition", f"d{n}", r"A set is \emph{fine} if $\mu(A) := 0$.")
        + stated("lemma", f"l{n}", r"Fine sets have $\mu(A)=0$.", rf"By Lemma~\ref{{l{max(n - 1, 0)}}}.")
        for n in range(150)
    )
    article = paper(KINDS + "".join(parts))
    assert len(candidates_of(article, owners_of(article), {})) < 6 * len(article.statements)


PIECES = [
    BOUND,
    stated("definition", "d", r"A \emph{fine} map has \[ g := h. \]"),
    stated("theorem", "t", r"Fine maps satisfy <<e: g=1.>>", r"By \eqref{e} and Lemma~\ref{bound}, <<p: g=h.>>"),
    stated("lemma", "empty", ""),
    r"\begin{proof}[Proof of Lemma~\ref{bound}] By Theorem~\ref{t} and \eqref{p}, \[ f=0. \] \end{proof}",
    r"Throughout we assume Assumption~\ref{h}. Theorem~\ref{t} follows from Lemma~\ref{bound}.",
    stated("assumption", "h", "All is well."),
    r"\section{Proof of Theorem~\ref{t}}",
]


@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_paper_gives_an_acyclic_graph_with_scores_and_evidence(pieces):
    article = paper(KINDS + " ".join(["Words.", *pieces]))
    derivations = get_extractor().extract(article).derivations
    edges = find_dependencies(article, derivations).edges
    graph = nx.DiGraph([(edge.premise, edge.result) for edge in (*edges, *derivations)])
    assert nx.is_directed_acyclic_graph(graph)
    assert graph.number_of_edges() == len(edges) + len(derivations)
    statements = {one.anchor for one in article.statements}
    for edge in edges:
        assert statements & {edge.premise, edge.result}
        assert 0 < edge.score <= 1
        assert edge.evidence
        assert not MARK.search(edge.evidence)


def test_the_shipped_model_still_fits_the_readers_and_features(tmp_path):
    """It was trained on these projects, so this is no measure of quality: a fall means that it needs retraining."""
    data = shared("statements")
    for project in (data / "projects").iterdir():
        article = read_file(project)
        analysis = Analysis(article, "default", dependencies=find_dependencies(article).edges)
        (tmp_path / project.name).write_text(json.dumps(as_record(analysis)))
    printer = ["sh", "-c", f'cat "{tmp_path}/$(basename "$0")"']
    macro = json.loads(subprocess.check_output([sys.executable, data / "score.py", data, *printer]))["macro"]
    assert macro["statements_found"] == 1
    assert macro["edges"]["f1"] > 0.65
