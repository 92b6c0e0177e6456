"""Edges across papers: found in any order of ingest, mended by every change, corrected, listed and exported."""

import io
import itertools
import json

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from mathkb import KnowledgeBase
from mathkb.errors import NotFoundError
from tests.commands import mathkb, rows
from tests.papers import latex, snapshot, write
from tests.servers import emptied
from tests.web.conftest import arxiv  # noqa: F401 (a fixture)
from tests.web.serving import serving

TEAM = "J. Fourier, P. Laplace, S. Poisson, and A. Cauchy"
HEAT_TITLE = "On the propagation of heat in solid bodies"
KERNEL = r"K(x,t)=\frac{1}{\sqrt{4\pi t}}\exp\left(-\frac{x^2}{4t}\right)"
BOUND = r"Every bounded solution $u$ with $u(x,0)\le M$ satisfies the maximum principle $u\le M$."
PRINTED = "Ann. Chim. Phys. 3, 350 (2008)."
ABSENT = r"G. Green, \emph{An essay on electricity and magnetism}, arXiv:0807.0088."


def paper(title, *parts, entries=(), authors="G. Kirchhoff"):
    items = "".join(rf"\bibitem{{k{at}}} {text} " for at, text in enumerate(entries, 1))
    bibliography = rf"\begin{{thebibliography}}{{9}} {items}\end{{thebibliography}}" * bool(items)
    preamble = rf"\newtheorem{{theorem}}{{Theorem}}\author{{{authors}}}\title"
    return latex(*parts, bibliography, title=title).replace(r"\title", preamble)


def heat(*before):
    parts = [("Heat obeys", r"\partial_t u=\Delta u"), ("From (1), the kernel is", KERNEL)]
    theorem = rf"\begin{{theorem}} {BOUND} \end{{theorem}}"
    authors = r"Joseph Fourier \and Pierre Laplace \and Simeon Poisson \and Augustin Cauchy"
    # It cites a paper that cites it.
    cites = r"\begin{proof} Use \cite[Theorem 1]{k1}. \end{proof}"
    return paper(HEAT_TITLE, *before, *parts, theorem, cites, entries=["arXiv:0802.0002"], authors=authors)


PAPERS = {
    "0801.0001": heat(),
    "0802.0002": paper(
        "Cooling rods",
        (r"By Eq.~(2) of \cite{k1}, we have", KERNEL.replace("K", "G")),
        (r"The potential reads \cite[(7)]{k2}", r"V=\int\rho/r\,dx"),
        r"\begin{theorem} Rods cool. \end{theorem}\begin{proof} Apply \cite[Theorem 1]{k1}. \end{proof}",
        entries=[rf"J. Fourier et al., \emph{{{HEAT_TITLE}}}, {PRINTED}", ABSENT],
    ),
    "bare": paper("Diffusing dyes", (r"Dye spreads as \cite{k1}", KERNEL), entries=[f"J. Fourier et al., {PRINTED}"]),
    "team": paper("Melting ice", (r"Ice melts \cite{k2}", "L=Q/m"), entries=[f"{TEAM}, {PRINTED}", ABSENT]),
    "other": paper("Tides", ("Tides rise", "h=a+b"), entries=[rf"J. Fourier, \emph{{Notes on the tides}}, {PRINTED}"]),
    "listed": paper(
        "Flames", ("Flames burn", "q=2r"), entries=[f"A. Volta, Phil. Mag. 7, 289 (1800); {TEAM}, {PRINTED}"]
    ),
}
ACROSS = {
    ("0802.0002", "1", "DERIVED_FROM", "0801.0001", "2", "citation"),
    ("0802.0002", "1", "DEPENDS_ON", "0801.0001", "1", "citation"),
    ("0801.0001", "1", "DEPENDS_ON", "0802.0002", "1", "citation"),
    ("bare", "1", "DERIVED_FROM", "0801.0001", "2", "same-formula"),
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    return {name: write(folder / f"{name}.tex", text) for name, text in PAPERS.items()}


@pytest.fixture
def library(kb, files):
    kb.ingest([files[name] for name in ("bare", "0802.0002", "0801.0001", "team")], jobs=1)
    return kb


def citing(kb, article="0801.0001"):
    found = kb.query("MATCH (a:Article)-[:CITES]->(:Article {id: $id}) RETURN a.id AS id", {"id": article})
    return sorted(row["id"] for row in found.rows)


def across(kb):
    found = kb.query(
        "MATCH (r)-[e:DERIVED_FROM|DEPENDS_ON]->(p) WHERE r.article <> p.article "
        "RETURN [r.article, r.number, type(e), p.article, p.number, e.source] AS edge"
    )
    return {tuple(row["edge"]) for row in found.rows}


def test_a_bare_reference_follows_what_the_library_knows(kb, files):
    def add(*names):
        kb.ingest([files[name] for name in names], jobs=1)
        return citing(kb)

    assert add("0801.0001", "bare") == []
    assert add("team", "listed") == ["bare", "listed", "team"], "four authors and the year single it out"
    assert add("other") == [], "that journal reference belongs to another title"
    kb.remove("other")
    assert citing(kb) == ["bare", "listed", "team"]
    kb.remove("team"), kb.remove("listed")
    assert citing(kb) == []
    assert add("0802.0002") == ["0802.0002", "bare"]
    assert across(kb) == ACROSS


def test_a_title_that_many_articles_have_singles_out_none(embedded_db, files, tmp_path):
    authors = "Joseph Fourier"
    copies = [write(tmp_path / f"0901.{n:04}.tex", paper(HEAT_TITLE, ("So", "a=b"), authors=authors)) for n in range(9)]
    with KnowledgeBase(embedded_db) as kb:
        kb.ingest([files["0802.0002"], *copies[:2]], jobs=1)
        assert citing(kb, "0901.0000") == ["0802.0002"]
        kb.ingest(copies[2:], jobs=1)
        assert citing(kb, "0901.0000") == []
        kb.remove("0901.0008")
        assert citing(kb, "0901.0000") == ["0802.0002"]


def test_a_catalogue_record_resolves_a_bare_reference(kb, files, tmp_path):
    kb.ingest([files["bare"], files["0801.0001"]], jobs=1)
    record = {"id": "0801.0001", "journal-ref": "Ann.Chim.Phys.3:350-376,2008"}
    kb.ingest(write(tmp_path / "records.jsonl", json.dumps(record)), jobs=1)
    assert citing(kb) == ["bare"]


def test_any_order_of_adding_and_removing_gives_the_same_graph(kb, files):
    expected = {}

    def reach(steps):
        for name in kb.store.column("article-ids"):
            kb.remove(name)
        held = set()
        for names in steps:
            if names <= held:
                held -= {kb.remove(name) for name in names}
            else:
                held |= set(kb.ingest([files[name] for name in sorted(names)], jobs=1).articles)
        vouchers = kb.query("MATCH (v:MathKBVoucher|MathKBPublication) RETURN v.id AS id ORDER BY id").rows
        return frozenset(held), (snapshot(kb), vouchers)

    @settings(max_examples=3)
    @given(st.permutations(list(PAPERS)), st.lists(st.sets(st.sampled_from(list(PAPERS)), min_size=1), max_size=2))
    def check(order, changes):
        held, graph = reach([{name} for name in order] + changes)
        if held not in expected:
            expected[held] = reach([held] if held else [])[1]
        assert graph == expected[held]

    check()


def test_edges_and_verdicts_outlive_a_new_version_and_a_removal(library, files, tmp_path):
    kb = library
    assert across(kb) == ACROSS
    assert not kb.reject("0802.0002", "0801.0001#Theorem 1", "Theorem 1").warnings
    kb.accept("0801.0001", 1, "team#1")
    kb.ingest(write(tmp_path / "0801.0001v2.tex", heat(("First, the flux is", r"q=-k\nabla u"))), jobs=1)
    moved = {
        ("0802.0002", "1", "DERIVED_FROM", "0801.0001", "3", "same-formula"),
        ("0801.0001", "1", "DEPENDS_ON", "0802.0002", "1", "citation"),
        ("bare", "1", "DERIVED_FROM", "0801.0001", "3", "same-formula"),
        ("team", "1", "DERIVED_FROM", "0801.0001", "2", "user"),
    }
    assert across(kb) == moved
    kb.remove("0801.0001")
    assert across(kb) == set()
    kb.ingest(tmp_path / "0801.0001v2.tex", jobs=1)
    assert across(kb) == moved
    kb.undo("0802.0002")
    assert across(kb) - moved == {("0802.0002", "1", "DEPENDS_ON", "0801.0001", "1", "citation")}


def test_an_entry_and_what_is_taken_from_it_can_be_corrected(library):
    kb = library
    assert kb.reject("bare", "ref:1", 1).description == "rejected [1] → (1)"
    assert "there was no edge" in kb.reject("team", "0801.0001#1", 1).warnings[0]
    assert not kb.references("bare")[0].results
    assert not any(edge[0] == "bare" for edge in across(kb))
    kb.reject("team", "0801.0001", "ref:1")
    assert citing(kb) == ["0802.0002", "bare"]
    kb.accept("team", "bare", "ref:k2")
    assert citing(kb, "bare") == ["team"]
    with pytest.raises(NotFoundError, match="no reference 9"):
        kb.accept("team", "ref:9", 1)


def test_joins_follow_a_paper_to_its_arxiv_id_and_through_a_backup(embedded_db, files, tmp_path):
    with KnowledgeBase(embedded_db) as kb:
        kb.ingest([files["0802.0002"], files["bare"], write(tmp_path / "Fourier.tex", heat())], jobs=1)
        assert citing(kb, "Fourier") == ["0802.0002", "bare"]
        kb.accept("bare", "Fourier#1", 1)
        kb.ingest(files["0801.0001"], jobs=1)
        assert across(kb) == {*ACROSS, ("bare", "1", "DERIVED_FROM", "0801.0001", "1", "user")}
        before = snapshot(kb)
    mathkb("backup", tmp_path / "all.jsonl.gz", "--db", embedded_db)
    mathkb("restore", tmp_path / "all.jsonl.gz", "--db", emptied(embedded_db))
    with KnowledgeBase(embedded_db) as kb:
        assert snapshot(kb) == before


def test_answers(library):
    kb = library
    assert {(s.article, s.name) for s in kb.ancestors("0802.0002", 1)} == {("0801.0001", "(2)"), ("0801.0001", "(1)")}
    assert [step.article for step in kb.ancestors("0802.0002", "Theorem 1")][:1] == ["0801.0001"], "a cycle ends"
    assert kb.ancestors("0802.0002", 1, limit=1, offset=1) == kb.ancestors("0802.0002", 1)[1:]
    held, absent = kb.references("0802.0002")
    assert (held.refers_to[0].article, held.fetch, absent.fetch) == ("0801.0001", None, "mathkb ingest 0807.0088")
    assert [(result.name, result.locator) for result in absent.results] == [("(2)", "Eq. (7)")]
    assert [entry.article for entry in kb.cited_by("0801.0001")] == ["0802.0002", "bare", "team"]
    assert kb.cited_by("0801.0001", limit=1, offset=1) == kb.cited_by("0801.0001")[1:2]
    assert [(work.arxiv, work.articles) for work in kb.absent_works()] == [("0807.0088", ["0802.0002", "team"])]
    assert kb.references_to_fetch("0802.0002") == ["arXiv:0807.0088"]
    (formula,) = kb.formulas()
    assert [twin.article for twin in formula.equations] == ["0801.0001", "0802.0002", "bare"]
    assert [shared.articles for shared in kb.formulas("bare")] == [3]
    twins = [twin.article for twin in kb.twins("bare", 1)]
    assert twins == [row["other_article"] for row in kb.run_named("shared-formulas", {"article": "bare"}).rows]
    assert twins == ["0801.0001", "0802.0002"]


def test_a_papers_rdf_reaches_into_the_papers_that_it_cites(library):
    out = io.StringIO()
    library.export(out, "0802.0002", format="turtle")
    graph = rdflib.Graph().parse(data=out.getvalue(), format="turtle")
    cito = rdflib.Namespace("http://purl.org/spar/cito/")
    assert [str(cited) for cited in graph.objects(None, cito.cites)] == ["urn:mathkb:article/0801.0001"]
    premises = set(graph.objects(None, cito.usesConclusionsFrom))
    assert len(premises) == 2
    assert all((premise, rdflib.RDF.type, None) in graph for premise in premises)
    assert len(set(graph.objects(None, cito.citesAsSourceDocument))) == 2


def test_fetching_what_results_rest_on(embedded_db, tmp_path, arxiv):  # noqa: F811
    entries = ["arXiv:1401.0001", "arXiv:1401.2122", "arXiv:1401.0003", "A. Volta, Phil. Mag. 7, 289 (1800)."]
    parts = [r"Much is known \cite{k1}.", *((rf"We take \cite{{k{n}}}", f"x={n}") for n in (2, 2, 3, 4))]
    mathkb("ingest", write(tmp_path / "new.tex", paper("New", *parts, entries=entries)), "--db", embedded_db)
    done = mathkb("ingest", "--references-of", "new", "--limit", "1", "--db", embedded_db)
    assert "1 paper from arXiv" in done.stderr and "No arXiv id is given for 1 work" in done.stderr
    with KnowledgeBase(embedded_db) as kb:
        assert citing(kb, "1401.2122") == ["new"]
        assert kb.references_to_fetch("new") == ["arXiv:1401.0003"]


def test_the_command_line_and_the_web_api(embedded_db, files):
    db = ("--db", embedded_db)
    with KnowledgeBase(db[1]) as kb:
        kb.ingest([files["0801.0001"], files["0802.0002"]], jobs=1)
        with serving(kb) as client:
            asked = itertools.product(("references", "cited-by", "absent-works", "formulas"), ["0802.0002"])
            answers = {name: client.get(f"/api/{name}", params={"article": id}).json() for name, id in asked}
    assert answers["references"] == rows("references", "0802.0002", *db)
    assert [len(answer) for answer in answers.values()] == [2, 1, 1, 1]
    said = mathkb("ancestors", "0802.0002", "2", *db).stdout
    assert "(2) is taken from [2], Eq. (7)" in said
    assert "mathkb ingest 0807.0088" in said
    assert "(1) rests on Eq. (2) → 0801.0001 (2)" in mathkb("cited-by", "0801.0001", *db).stdout
    assert "2 articles" in mathkb("formulas", *db).stdout
