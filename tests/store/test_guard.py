import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.errors import QueryError
from mathkb.store import guard


@pytest.mark.parametrize(
    "cypher",
    [
        "LOAD CSV FROM $place AS row RETURN row",
        "lOaD/* */cSv FROM $place AS row RETURN row",
        "LOAD // '\rCSV FROM $place AS row RETURN row",
        "LOAD\u00a0CSV FROM $place AS row RETURN row",
        r"\u004cOAD C\u0053V FROM $place AS row RETURN row",
        r"WITH '\u0027 AS a LOAD CSV FROM $place AS row RETURN row //'",
        r"WITH 1 AS a // \u000a LOAD CSV FROM $place AS row RETURN row",
        r"WITH '\\' AS a LOAD CSV FROM $place AS row RETURN 'x'",
        "WITH 1 AS `'` LOAD CSV FROM $place AS row RETURN 1 AS `'`",
        "WITH '//' AS a CALL { LOAD CSV FROM $place AS row RETURN row } RETURN row",
        "CALL apoc.load.json($place)",
        "CALL `apoc` . /* */ `load`.json($place) YIELD value RETURN value",
        "CALL `apoc.load.json`($place)",
        "CALL dbms.listConfig",
        "CALL unknown",
        "WITH 1 AS a CALL unknown() YIELD b RETURN b",
        "CALL apoc.cypher.run($text, {})",
        "RETURN apoc.cypher.runFirstColumnSingle($text, {})",
        "RETURN genai.vector.encode('a', 'b')",
    ],
)
def test_what_may_reach_out_is_refused(cypher):
    with pytest.raises(QueryError, match="is refused"):
        guard.checked(cypher)


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (n)",
        "MATCH (n:Nothing) DETACH DELETE n",
        "MATCH (n) set n.a = 1",
        "MATCH (n) FOREACH (x IN [1] | SET n.a = x)",
        "MATCH (n) WITH count(*) AS c CALL { MERGE (:A) } RETURN c",
        "MATCH (set:Equation) SET set.x=1 RETURN set.x",
        "MATCH (delete) WITH * DELETE delete",
        "MATCH (set), (by) WITH set, by SET set.x = 1",
        "MATCH (remove) WHERE remove.in REMOVE remove.x",
        "MATCH (create) CALL { CREATE (:A) } RETURN create",
        "DROP INDEX a",
        "TERMINATE TRANSACTIONS 'a'",
    ],
)
def test_writes_are_refused(cypher):
    with pytest.raises(QueryError, match="read-only"):
        guard.checked(cypher)


@pytest.mark.parametrize(
    "cypher",
    [
        "SHOW INDEXES",
        "CALL db.labels() YIELD label RETURN label",
        "CALL db.schema.visualization",
        "RETURN 'LOAD CSV; CALL apoc.load.json(x)' AS `DELETE it` // CREATE",
        r"MATCH (e) WHERE e.latex CONTAINS '\\upsilon\' SET' RETURN e.set, e.call, {delete: $create}",
        "MATCH (set:Concept) WITH set, 1 AS drop RETURN set, drop ORDER BY drop",
        "MATCH (set) WHERE set.id IN ['a'] AND set IS NOT NULL RETURN set AS merge, [drop IN [1] | drop] LIMIT 1",
        "MATCH (a) CALL (a) { RETURN 1 AS b } RETURN duration.between(date(), date()), toLower(a.id)",
        "MATCH (a) WHERE a.is_key AND (a.position > 1.5) RETURN a {.id, .number}",
    ],
)
def test_harmless_queries_pass_unchanged(cypher):
    assert guard.checked(cypher) == cypher


def test_a_closing_semicolon_is_dropped():
    assert guard.checked("RETURN ';' ;; // done") == "RETURN ';' "


@pytest.mark.parametrize(
    ("cypher", "cause"),
    [(" // ", "empty"), (";", "empty"), ("RETURN 1; RETURN 2", "one at a time"), ("1" * 1_000_001, "characters")],
    ids=range(4),
)
def test_what_is_not_one_statement_is_refused(cypher, cause):
    with pytest.raises(QueryError, match=cause):
        guard.checked(cypher)


@given(st.lists(st.sampled_from(["LOAD CSV", "CREATE", "'", "\\", "u0027", "//", "/*", "`", ";", "\n"])).map("".join))
def test_any_text_may_stand_in_a_string(text):
    cypher = "RETURN '" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
    assert guard.checked(cypher) == cypher
