"""Every interface answers from the nodes and edges that a user's own Cypher sees, and leaves the user's own alone."""

import io
import json
import re
from pathlib import Path

import pytest

from mathkb import KnowledgeBase
from mathkb.cypher.dialect import for_embedded_server
from mathkb.errors import UsageError
from tests.commands import mathkb
from tests.papers import FORMULAS, GAS, cypher, latex, snapshot, write
from tests.servers import emptied
from tests.web.serving import serving

BOTH = "MATCH (a:Equation {id: $a}) MATCH (b:Equation {id: $b}) "


@pytest.fixture
def joined(kb, spring, tmp_path):
    """(2) of `spring` is derived from (2) of `gas`, by an edge of the user's."""
    kb.ingest(write(tmp_path / "gas.html", **GAS))
    kb.accept("gas", 1, 2)
    cypher(kb, BOTH + "CREATE (a)-[:DERIVED_FROM]->(b)", a="spring#S1.E2", b="gas#S1.E2")


def places(rows):
    return [(row["article"], row["number"]) if isinstance(row, dict) else (row.article, row.number) for row in rows]


def test_a_users_edge_into_another_paper_is_followed_by_every_interface(kb, db, joined):
    expected = [("spring", "2"), ("gas", "2"), ("gas", "1")]
    asked = {"article": "spring", "equation": "3"}
    steps = kb.ancestors("spring", 3)
    assert places(steps) == places(kb.run_named("ancestors", asked)) == expected
    assert (steps[1].kind, steps[1].via_article, steps[2].via_article) == ("added", "spring", "gas")
    assert places(json.loads(mathkb("ancestors", "spring", "3", "--json", "--db", db).stdout)) == expected
    assert "gas (2)" in mathkb("show", "spring", "2", "--db", db).stdout
    with serving(kb) as client:
        assert places(client.get("/api/ancestors", params=asked).json()) == expected
        [report] = json.loads(mathkb("show", "gas", "2", "--json", "--db", db).stdout)
        assert client.get("/api/equation", params={"article": "gas", "equation": "2"}).json() == report
        assert "/articles/gas?eq=S1.E2" in client.get("/articles/spring?eq=2").text
    assert [claim["result_article"] for claim in report["results"]] == ["spring"]
    assert places(kb.ancestors("spring", 3, local=True)) == expected[:1]
    assert places(kb.path("spring", 3, "gas#1")) == [("spring", "3"), *expected]
    assert places(kb.descendants("gas", 1, depth=2)) == [("gas", "2"), ("spring", "2")]
    kb.link("gas", "Q999999992", equation=1)
    resting = kb.depends_on("Q999999992")
    assert places(resting) == places(kb.run_named("depends-on", {"qid": "Q999999992"})) and len(resting) == 7
    assert resting[2].route_names == ("gas (1)", "gas (2)", "(2)")
    for part in (kb.subgraph(), kb.subgraph("spring"), kb.subgraph("spring", equation=3)):
        graph = kb.to_networkx(part)
        assert graph.has_edge("Equation:spring#S1.E2", "Equation:gas#S1.E2")
        assert graph.nodes["Equation:gas#S1.E2"]["latex"] == "U=3nRT/2"
    with pytest.raises(UsageError, match="in Cypher"):
        cypher(kb, BOTH + "CREATE (a)-[:DERIVED_FROM {score: 'high'}]->(b)", a="spring#S1.E6", b="spring#S1.E1")
        kb.export(io.StringIO())
        kb.reject("spring", 1, 6)


def test_an_equation_that_comes_from_an_inline_formula_says_so(kb, db, tmp_path):
    kb.ingest(write(tmp_path / "a.tex", latex(("Setting $x=0$, we obtain", "y=c_1+c_2"))))
    assert kb.equations("a", 1)[0].inline_premises == ("x=0",)
    assert "obtained with $x=0$" in mathkb("ancestors", "a", "1", "--db", db).stdout


def test_what_a_user_changes_in_cypher_is_the_answer(kb, spring):
    cypher(kb, "MATCH (:Equation {number: '4'})-[edge:DERIVED_FROM]->() DELETE edge")
    cypher(kb, "MATCH (i:Identifier {symbol: 'm'}) SET i.name = 'inertia'")
    assert kb.ancestors("spring", 4) == [] == kb.equations("spring", 4)[0].premises
    assert "inertia" in [symbol.name for symbol in kb.equations("spring", 2)[0].symbols]


def test_what_a_user_added_stays_with_its_equation(kb, spring, joined):
    def additions():
        noted = (
            "MATCH (:Note)-[:ABOUT]->(e:Equation:Checked {seen: true})-[:DERIVED_FROM]->(:Equation {article: 'gas'})"
        )
        return cypher(kb, f"{noted} RETURN e.id AS id, e.latex AS latex")

    cypher(kb, "MATCH (e:Equation {id: 'spring#S1.E2'}) SET e.seen = true CREATE (:Note)-[:ABOUT]->(e)")
    cypher(kb, "MATCH (e:Equation {seen: true}) SET e:Checked")
    kb.accept("spring", 1, 6)
    kb.relink(force=True)
    assert additions() == [{"id": "spring#S1.E2", "latex": "F=ma"}]
    kb.ingest(write(spring, formulas=["E=mc^2", *FORMULAS]))
    assert additions() == [{"id": "spring#S1.E3", "latex": "F=ma"}]
    outcomes = []
    kb.ingest(write(spring, formulas=[FORMULAS[0], *FORMULAS[2:]]), progress=outcomes.append)
    assert additions() == [] and "“F=ma” is gone" in outcomes[0].warnings[0]
    assert kb.descendants("gas", 2) == [] and "F=ma" not in [one.latex for one in kb.equations("spring")]
    kb.remove("spring")
    kb.remove("gas")
    kb.ingest([write(spring), spring.with_name("gas.html")])
    assert additions() == [{"id": "spring#S1.E2", "latex": "F=ma"}]


def test_a_backup_holds_what_a_user_added(kb, spring, joined, tmp_path, embedded_server, neo4j_server):
    cypher(kb, "MATCH (e:Equation {id: 'spring#S1.E6'}) SET e.seen = date('2020-02-02'), e.tags = ['a', 'b']")
    cypher(kb, "MATCH (c:Concept {qid: 'Q11423'}) MATCH (a:Article {id: 'gas'}) CREATE (c)-[:`IS ``ODD` {n: 1}]->(a)")
    cypher(kb, BOTH + "CREATE (a)-[:LIKE]->(b)", a="gas#S1.E1", b="spring#S1.E6")
    cypher(kb, "MATCH (:Equation {article: 'spring'})-[edge:DERIVED_FROM {kind: 'predicted'}]->() SET edge.seen = 1")
    whole = snapshot(kb, skip="Assertion")
    kb.reject("spring", 3, 4)
    kb.undo()
    assert snapshot(kb, skip="Assertion") == whole
    kb.ingest(write(spring, formulas=FORMULAS[:5]))
    kb.backup(tmp_path / "saved.gz")
    for server in (embedded_server, neo4j_server):
        with KnowledgeBase(emptied(server)) as other:
            other.restore(tmp_path / "saved.gz")
            other.restore(tmp_path / "saved.gz")
            other.ingest(write(spring))
            assert snapshot(other, skip="Assertion") == whole


def test_walks_do_not_list_every_route(kb, tmp_path):
    steps = (
        (
            "Substituting " + " and ".join(rf"\eqref{{e{j}}}" for j in range(max(0, i - 3), i)) + " we obtain",
            rf"F_{{{i}}}=F_{{{i - 1}}}+kx^{{{i}}}\label{{e{i}}}",
        )
        for i in range(1, 60)
    )
    kb.ingest(write(tmp_path / "spring.tex", latex(("By Hooke's law", r"F=-kx\label{e0}"), *steps)))
    assert len(kb.paper("spring").derivations) > 150
    assert len(kb.run_named("ancestors", {"article": "spring", "equation": "e59"}).rows) == 59
    assert len(kb.run_named("depends-on", {"qid": "Q170282"}).rows) == len(kb.depends_on("Q170282")) == 60
    page = (Path(__file__).parents[2] / "docs" / "schema.md").read_text(encoding="utf-8")
    walks = [query for query in re.findall(r"(?s)```cypher\n(.*?)```", page) if "*" in query]
    assert len(walks) >= 2 and all(len(kb.query(query.replace("'7'", "'60'")).rows) >= 59 for query in walks)


@pytest.mark.parametrize(
    "query",
    [
        "RETURN 'MATCH p = (a)-[:T*0..]->(b) WITH b, min(length(p)) AS d'",
        "MATCH p = (a)-[:T*0..]->(b) WITH b, min(length(p)) AS d RETURN d",
        "MATCH (a), (b) MATCH p = (a)-[:T*0..]->(b) WITH b, min(length(p)) AS d RETURN d",
        "MATCH (a) OPTIONAL MATCH p = (a)-[:T*0..]->(b) WITH b, min(length(p)) AS d RETURN d",
        "MATCH (a) MATCH p = (a)-[:T*0..]-(b) WITH b, min(length(p)) AS d RETURN d",
    ],
)
def test_only_the_one_walk_is_reworded(query):
    assert for_embedded_server(query) == query


def test_control_characters_do_not_reach_a_terminal(kb, db, tmp_path):
    kb.ingest(write(tmp_path / "a.html"))
    cypher(kb, "MATCH (a:Article) SET a.title = $title", title="A\x9b31m \u202espring")
    titles = ("query", "MATCH (a:Article) RETURN a.title AS title")
    for command in (("show", "a"), titles, (*titles, "--csv"), ("export", "--format", "jsonld"), (*titles, "--json")):
        printed = mathkb(*command, "--db", db).stdout
        assert "spring" in printed and not {"\x9b", "\u202e"} & set(printed)
    assert json.loads(printed) == [{"title": "A\x9b31m \u202espring"}]
