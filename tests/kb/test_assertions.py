import networkx as nx
import pytest

from mathkb.errors import NotFoundError, UsageError
from mathkb.ingest.labels import read_labels
from tests.papers import FORMULAS, GAS, believed, gold, snapshot, write

CHAIN = dict.fromkeys([(2, 3), (3, 4), (4, 5), (5, 6)], "predicted")


def test_gold_rules_between_the_equations_that_it_labels(kb, spring):
    assert believed(kb) == CHAIN
    kb.import_edges([gold("spring", [(1, 3)], labelled=4, key=3)], "first")
    assert believed(kb) == {(1, 3): "gold", (4, 5): "predicted", (5, 6): "predicted"}
    assert kb.query("MATCH (e:Equation {is_key: true}) RETURN e.number AS n").rows == [{"n": "3"}]
    report = kb.import_edges([gold("spring", [(2, 3)], labelled=3)], "second")
    assert report.overridden == {"first": ["spring"]}
    assert believed(kb) == {(2, 3): "gold", (4, 5): "predicted", (5, 6): "predicted"}
    assert [step.number for step in kb.ancestors("spring", 3, source="first")] == ["1"]
    kb.import_edges([gold("spring", [(1, 3)], labelled=4)], "first")
    assert (1, 3) in believed(kb)
    assert kb.query("MATCH (a:Assertion) RETURN count(a) AS n").rows == [{"n": 2}]


def test_what_is_absent_is_reported_and_the_rest_loads(kb, spring):
    report = kb.import_edges([gold("elsewhere", [(1, 2)]), gold("spring", [(1, 2), (2, 7)], labelled=7)])
    assert (report.absent_articles, report.absent_equations, report.edges) == (["elsewhere"], {"spring": ["S1.E7"]}, 1)


def test_labels_of_another_format_fit_by_printed_number(kb, tmp_path):
    from msgspec.structs import replace

    kb.ingest(write(tmp_path / "spring.md", "# A spring\n\n$$F=-kx \\tag{1}$$\n\n$$F=ma \\tag{2}$$\n"))
    kb.import_edges([replace(gold("spring", [(2, 1)], labelled=2), numbers={"S1.E1": "1", "S1.E2": "2"})])
    assert believed(kb) == {(2, 1): "gold"}


def test_a_gold_cycle_is_kept_and_every_walk_survives_it(kb, spring):
    kb.import_edges([gold("spring", [(1, 2), (2, 3), (3, 1)])])
    expected = [("3", 1), ("2", 2)]
    assert [(step.number, step.depth) for step in kb.ancestors("spring", 1)] == expected
    named = kb.run_named("ancestors", {"article": "spring", "equation": "(1)"}).rows
    assert [(row["number"], row["depth"]) for row in named] == expected
    assert [step.number for step in kb.path("spring", 2, 1)] == ["2", "3", "1"]


def test_a_predicted_edge_gives_way_to_a_correction_that_closes_a_cycle(kb, spring):
    kb.accept("spring", 4, 2)
    assert believed(kb)[4, 2] == "accepted"
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(believed(kb))))


def test_assertions_follow_content_through_an_edit(kb, spring):
    kb.import_edges([gold("spring", [(1, 3), (2, 3)], labelled=3)])
    kb.reject("spring", 4, 5)
    write(spring, formulas=["E=mc^2", "F=-kx", "F=ma", r"m\ddot{x}+b\dot{x}+kx=0", *FORMULAS[3:]])
    kb.ingest(spring, extractor="brute-force")
    assert believed(kb) == {(2, 4): "gold", (3, 4): "gold", (4, 5): "predicted", (6, 7): "predicted"}


def test_an_assertion_that_no_longer_fits_is_kept_reported_and_can_return(kb, spring):
    kb.accept("spring", 1, 4)
    outcomes = []
    kb.ingest(write(spring, formulas=FORMULAS[:3] + FORMULAS[4:]), extractor="brute-force", progress=outcomes.append)
    assert "accepted (1) → the former (4) is kept" in outcomes[0].warnings[0]
    assert "accepted" not in believed(kb).values()
    assert [correction.fits for correction in kb.corrections()] == [False]
    kb.ingest(write(spring), extractor="brute-force")
    assert believed(kb)[1, 4] == "accepted"


def test_assertions_outlive_removal_unless_forgotten(kb, spring):
    kb.import_edges([gold("spring", [(1, 3)])])
    kb.remove("spring")
    kb.ingest(spring, extractor="brute-force")
    assert believed(kb) == {(1, 3): "gold"}
    kb.remove("spring")
    kb.remove("spring", forget=True)
    assert snapshot(kb) == []


def test_the_last_word_on_an_edge_wins_and_undo_restores_the_graph(kb, spring):
    before = snapshot(kb)
    kb.reject("spring", 2, 3)
    assert (2, 3) not in believed(kb)
    kb.accept("spring", "(2)", "S1.E3")
    assert believed(kb)[2, 3] == "accepted"
    assert kb.undo().kind == "accepted"
    assert (2, 3) not in believed(kb)
    kb.undo("spring")
    assert snapshot(kb) == before
    with pytest.raises(NotFoundError):
        kb.undo()


def test_a_correction_that_cannot_be_meant_is_refused(kb, spring):
    with pytest.raises(UsageError, match="itself"):
        kb.accept("spring", 2, 2)
    with pytest.raises(NotFoundError, match="premise first"):
        kb.reject("spring", 3, 2)
    with pytest.raises(NotFoundError, match="no symbol z"):
        kb.link("spring", "mass", symbol="z")
    with pytest.raises(UsageError, match="--name"):
        kb.import_edges([gold("spring", [])], "brute-force")
    assert kb.corrections() == []


def test_links_can_be_chosen_and_removed_and_outlive_a_reingest(kb, spring):
    def links():
        rows = kb.query(
            "MATCH (n)-[:DENOTES|EXPRESSES]->(c) RETURN coalesce(n.symbol, n.number) AS of, c.qid AS qid"
        ).rows
        return {(row["of"], row["qid"]) for row in rows}

    before = snapshot(kb)
    assert ("m", "Q11423") in links()
    assert kb.suggest("spring", symbol="m")[0].qid == "Q11423"
    kb.unlink("spring", "mass", symbol="m")
    kb.link("spring", "energy", symbol="A")
    kb.link("spring", "Q999999992", equation=6)
    chosen = links()
    assert ("m", "Q11423") not in chosen and {("A", "Q11379"), ("6", "Q999999992")} <= chosen
    kb.ingest(spring, extractor="brute-force", force=True)
    assert links() == chosen
    for _ in range(3):
        kb.undo()
    assert snapshot(kb) == before


def test_the_review_queue_offers_the_least_certain_and_drops_what_was_judged(kb, spring):
    queue = kb.review(limit=1000)
    assert [doubt.score for doubt in queue] == sorted(doubt.score for doubt in queue)
    edge = next(doubt for doubt in queue if doubt.kind == "edge")
    kb.accept("spring", edge.premise, edge.equation)
    assert kb.review(limit=1000) == [doubt for doubt in queue if doubt != edge]


def test_corrections_export_as_labels(kb, spring, tmp_path):
    kb.ingest(write(tmp_path / "2301.00001.html", **GAS))
    kb.accept("spring", 1, 3)
    kb.accept("spring", 4, 5)
    kb.reject("spring", 5, 6)
    kb.export(tmp_path / "labels.json", kb.subgraph(corrected=True), format="labels")
    [graph] = read_labels(tmp_path / "labels.json")
    assert graph.edges == gold("spring", [(1, 3), (4, 5)]).edges
    assert ([anchor[-1] for anchor in graph.equations], graph.unjudged) == (list("13456"), (("S1.E3", "S1.E4"),))
    kb.import_edges([graph])
    assert believed(kb)[3, 4] == "predicted"


def test_one_correction_puts_a_concept_in_place_of_another(kb, spring):
    def concepts():
        return [found.qid for found in kb.equations("spring", 2)[0].concepts]

    before = concepts()
    kb.link("spring", "Q170282", equation=2, replaces=before[0])
    assert (concepts(), len(kb.corrections())) == (["Q170282", *before[1:]], 1)
    kb.undo()
    assert concepts() == before
