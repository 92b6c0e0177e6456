"""What users ask, on the demo papers."""

import io
import json

import pytest

from mathkb import KnowledgeBase
from mathkb.cypher import named_queries
from mathkb.cypher.schema import EDGES, NODES
from mathkb.demo import GOLD, PAPERS
from mathkb.errors import NotFoundError, UsageError
from mathkb.model.graph import Node
from tests.papers import snapshot
from tests.servers import emptied

HOOKE, MASS = "Q170282", "Q11423"


@pytest.fixture(scope="module", params=["embedded", "neo4j"])
def demo(request):
    with KnowledgeBase(emptied(request.getfixturevalue(f"{request.param}_server"))) as kb:
        kb.ingest(sorted(PAPERS.glob("*.html")))
        kb.import_edges(GOLD)
        yield kb


def places(rows):
    return sorted(
        {(row["article"], row["anchor"]) if isinstance(row, dict) else (row.article, row.anchor) for row in rows}
    )


@pytest.mark.parametrize("query", named_queries(), ids=lambda query: query.name)
def test_every_named_query_answers_its_own_example(demo, query):
    assert demo.run_named(query.name, query.parameters).rows


def test_named_queries_and_the_api_agree(demo):
    for equation in demo.paper("heat").article.equations:
        for name in ("ancestors", "descendants"):
            rows = demo.run_named(name, {"article": "heat", "equation": equation.anchor}).rows
            steps = getattr(demo, name)("heat", equation.anchor)
            assert [(row["anchor"], row["depth"]) for row in rows] == [(step.anchor, step.depth) for step in steps]
    for qid in (HOOKE, MASS):
        assert places(demo.run_named("depends-on", {"qid": qid}).rows) == places(demo.depends_on(qid))
        assert places(demo.run_named("equations-of-concept", {"qid": qid}).rows) == places(demo.concept(qid).equations)
    listed = demo.run_named("concepts-of-article", {"article": "spring"}).rows
    assert {row["qid"] for row in listed} == {concept.qid for concept in demo.concepts("spring")}
    route = demo.run_named("path", {"article": "spring", "from": 1, "to": 7}).rows
    assert [row["number"] for row in route] == [step.number for step in demo.path("spring", 1, 7)] == list("1467")


def test_depth_and_direction(demo):
    assert [step.number for step in demo.ancestors("spring", 4, depth=1)] == ["1", "2", "3"]
    assert [step.number for step in demo.path("spring", 7, 1)] == list("7641")
    assert demo.path("spring", 1, 2) == []
    with pytest.raises(NotFoundError, match=r"its parts are \(5a\), \(5b\)"):
        demo.ancestors("spring", 5)
    with pytest.raises(NotFoundError, match="its sources are default, gold"):
        demo.ancestors("spring", 4, source="silver")


def test_depends_on_gives_routes_and_takes_in_a_laws_parts(demo):
    routes = {found.route_names for found in demo.depends_on("hookes law") if found.article == "spring"}
    assert {("(1)",), ("(1)", "(4)")} <= routes
    resting = demo.depends_on("Maxwell's equations")
    assert ("light", "7") in {(found.article, found.number) for found in resting}
    assert demo.depends_on(MASS, limit=3, offset=2) == demo.depends_on(MASS)[2:5]


def test_a_concept_by_any_name(demo):
    for name in ("mass", "Masses", "q11423", "http://www.wikidata.org/entity/Q11423"):
        assert demo.concept(name).concept.qid == MASS
    assert "m" in demo.concept(MASS).symbols
    assert demo.concept("Maxwell's equations").narrower
    with pytest.raises(NotFoundError, match="did you mean"):
        demo.concept("Hookes lwa")


def test_search_by_words_and_by_formula(demo):
    assert demo.search("Damped SPRINGS")[0].article == "spring"
    assert "k" in [meaning.symbol for hit in demo.search("spring constant") for meaning in hit.meanings]
    assert demo.search("axion") == []
    best = demo.search_formula(r"M y'' + K y + B y' = 0")[0]
    assert (best.article, best.number) == ("spring", "4")
    assert best.match == "same formula"
    assert demo.search_formula("F = m a")[0].latex == "F=ma"
    assert demo.search_formula(r"\zeta(s)=\sum_n n^{-s}") == []
    with pytest.raises(UsageError):
        demo.search("?!")


def test_the_stored_graph_is_the_declared_one_and_is_what_is_exported(demo):
    stored = [json.loads(row) for row in snapshot(demo)]
    for row in stored:
        declared = NODES[row["l"]] if "l" in row else EDGES[row["t"]]
        assert row["p"].keys() <= {found.name for found in declared.properties}
    exported = [
        {"l": one.label, "p": one.properties}
        if isinstance(one, Node)
        else {"a": one.start, "t": one.type, "b": one.end, "p": one.properties}
        for one in demo.subgraph()
    ]
    wanted = [row for row in stored if row.get("l") != "Assertion"]
    assert sorted(json.dumps(row, sort_keys=True) for row in exported) == [
        json.dumps(r, sort_keys=True) for r in wanted
    ]


def test_subgraphs_are_closed_and_hold_what_was_asked_for(demo):
    def equations(subgraph):
        seen = set()
        for one in subgraph:
            if isinstance(one, Node):
                seen.add((one.label, one.key))
            else:
                assert {(one.start_label, one.start), (one.end_label, one.end)} <= seen
        return {tuple(key.split("#")) for label, key in seen if label == "Equation"}

    assert equations(demo.subgraph("spring", equation=4)) == {("spring", f"S1.E{number}") for number in range(1, 5)}
    assert equations(demo.subgraph(concept=HOOKE)) == set(places(demo.depends_on(HOOKE)))
    assert {article for article, _ in equations(demo.subgraph("heat", "light"))} == {"heat", "light"}
    assert "Equation:spring#S1.E1" in demo.to_networkx(demo.subgraph("spring"))
    with pytest.raises(UsageError):
        demo.subgraph(equation=4)


def test_a_gold_set_exports_as_it_was_imported(demo):
    from mathkb.ingest.labels import parse_labels, read_labels

    text = io.StringIO()
    demo.export(text, demo.subgraph(source="gold"), format="labels")
    again, original = (
        {graph.article: (graph.equations, set(graph.edges), graph.key_equation) for graph in graphs}
        for graphs in (parse_labels(text.getvalue().encode()), read_labels(GOLD))
    )
    assert again == original


def test_a_failed_export_leaves_the_old_file(demo, tmp_path):
    (tmp_path / "out.ttl").write_text("precious")
    with pytest.raises(NotFoundError):
        demo.export(tmp_path / "out.ttl", demo.subgraph(source="silver"))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.ttl", "precious")]


def test_the_api_takes_what_a_notebook_user_tries(demo):
    assert repr(demo).startswith("<KnowledgeBase at ")
    assert list(demo.query("RETURN 1 AS one")) == [{"one": 1}]
    assert set(demo.to_networkx("spring")) == set(demo.to_networkx(demo.subgraph("spring")))
    for wrong in (lambda: demo.paper(2303.0826), lambda: demo.subgraph(["spring"])):
        with pytest.raises(UsageError, match="in quotes"):
            wrong()


def test_the_review_calls_equations_as_the_paper_does(demo):
    described = [doubt.description for doubt in demo.review("spring", limit=1000)]
    assert f"(1) is Hooke's law ({HOOKE})" in described


@pytest.mark.parametrize(
    ("verdict", "premise", "result", "warning"),
    [("accept", 7, 1, "(7) → (1) closes a cycle"), ("reject", 1, 2, "no edge (1) → (2)"), ("reject", 1, 4, "")],
)
def test_a_correction_that_may_be_a_slip_says_so(demo, verdict, premise, result, warning):
    made = getattr(demo, verdict)("spring", premise, result)
    demo.undo(correction=made.id)
    assert len(made.warnings) == bool(warning) and warning in "".join(made.warnings)
