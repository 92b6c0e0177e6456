"""The library's own terms, and concepts by the words of their names."""

import io

import pytest

from mathkb.errors import NotFoundError
from tests.commands import mathkb
from tests.papers import latex, snapshot, write

NAMED = ("The zigzag equation reads", r"\alpha_{ab}\beta_{bc}\gamma_{ca}=\lambda\,\delta_{ac}+\mu^3")
FOLLOWS = ("From (1) we get", r"\alpha_{aa}\beta_{aa}\gamma_{aa}=\lambda+\mu^3")


@pytest.fixture
def library(kb, tmp_path):
    kb.ingest(write(tmp_path / "a.tex", latex(NAMED, FOLLOWS, title="Zigzags")))
    kb.ingest(write(tmp_path / "b.tex", latex(("Then the Zigzag Equations read", "uv=vu+w"), title="Knots")))


def test_a_term_is_shared_between_papers_and_taken_wherever_a_concept_is(kb, db, library):
    assert [(term.id, term.name, term.articles) for term in kb.terms(limit=1)] == [
        ("zigzag-equation", "zigzag equation", 2)
    ]
    report = kb.concept("Zigzag equations")
    assert (report.concept.kind, [(one.article, one.role) for one in report.equations]) == (
        "term",
        [("a", "states"), ("b", "states")],
    )
    assert [one.route_names for one in kb.depends_on("zigzag equation") if one.article == "a"] == [
        ("(1)",),
        ("(1)", "(2)"),
    ]
    assert [found.label for found in kb.search_concepts("zigz", kind="term")] == ["zigzag equation"]
    assert "zigzag equation" in mathkb("show", "a", "1", "--db", db).stdout
    kb.export(text := io.StringIO(), kb.subgraph(concept="zigzag equation"))
    assert "mkb:hasTerm" in text.getvalue() and "equation/a/S0.E2" in text.getvalue()


def test_a_term_gets_its_item_once_and_keeps_it(kb, library, tmp_path):
    kb.link_term("zigzag equation", "Q999999992")
    assert {one.article for one in kb.depends_on("Q999999992")} == {"a", "b"}
    assert len(kb.run_named("depends-on", {"qid": "Q999999992"}).rows) == len(kb.depends_on("Q999999992"))
    kb.backup(tmp_path / "saved.gz")
    whole = snapshot(kb)
    for article in "ab":
        kb.remove(article)
    assert [(term.articles, term.qid) for term in kb.terms()] == [(0, "Q999999992")]
    kb.link_term("zigzag equation", None)
    assert snapshot(kb) == []
    with pytest.raises(NotFoundError, match="mathkb terms"):
        kb.link_term("zigzag equation", "mass")
    kb.restore(tmp_path / "saved.gz")
    assert snapshot(kb) == whole


def test_a_named_equation_lends_its_name_to_the_same_formula_elsewhere(kb, library, tmp_path):
    def named():
        return {one.article: one.evidence for one in kb.concept("zigzag equation").equations}

    kb.ingest(write(tmp_path / "c.tex", latex(("We must have", NAMED[1].replace("mu", "nu")), title="Braids")))
    assert named()["c"] == "the same formula is named so in a (1)"
    whole = snapshot(kb)
    kb.link("c", "mass")
    kb.undo()
    assert snapshot(kb) == whole
    kb.remove("a")
    assert list(named()) == ["b"]
    kb.ingest(tmp_path / "a.tex")
    assert snapshot(kb) == whole


def test_a_concept_is_found_by_the_beginnings_of_its_words_however_they_are_typed(kb, spring):
    for name in ("Schrödinger equation", "Fokker–Planck equation", "electron"):
        kb.link("spring", name)
    for typed, label in (
        ("Schrodinger", "Schrödinger equation"),
        ("Fokker-Planck equations", "Fokker–Planck equation"),
        ("electrons", "electron"),
    ):
        assert [found.label for found in kb.search_concepts(typed)] == [label]
    assert kb.search_concepts("quation") == []
