"""What `query` makes of its parameters, and says of a statement that finds nothing."""

import pytest

from mathkb.cli.querying import _typed
from mathkb.cypher import named_queries
from mathkb.cypher.query_warnings import query_warnings


@pytest.mark.parametrize(
    ("cypher", "typed", "value"),
    [
        ("MATCH (e {number: $x})", "7", "7"),
        ("WHERE $x = e.number", "7", "7"),
        ("WHERE e.number <> $x", "7", "7"),
        ("WHERE e.number IN [$x]", "7", "7"),
        ("WHERE a.id > $x", "2303.08260", "2303.08260"),
        ("MATCH (e {id: '' + $x + '#S1.E1'})", "0907.2720", "0907.2720"),
        ("RETURN $x + 1", "2", 2),
        ("WHERE $x <= link.score", "0.5", 0.5),
        ("WHERE $x = e.position", "3", 3),
        ("WHERE e.position <> $x", "3", 3),
        ("WHERE length(p) = $x", "3", 3),
        ("RETURN symbols[..$x]", "3", 3),
        ("RETURN symbols[$x]", "0", 0),
    ],
)
def test_a_parameter_is_a_number_only_where_the_statement_counts(cypher, typed, value):
    assert _typed({"x": typed}, cypher) == {"x": value}


@pytest.mark.parametrize(
    ("cypher", "words"),
    [
        ("MATCH (e:equation) RETURN e", "did you mean Equation"),
        ("MATCH ()-[:DERIVES_FROM*]->(p) RETURN p", "did you mean DERIVED_FROM"),
        ("MATCH (e:Equation) RETURN e.latx", "did you mean latex"),
        ("MATCH (e:Equation {number: 7}) RETURN e", "write '7' and not 7"),
        ("MATCH (a:Article) WHERE a.id = 2303.08260 RETURN a", "write '2303.08260'"),
    ],
)
def test_a_slip_is_named(cypher, words):
    [slip] = query_warnings(cypher)
    assert words in slip


def test_sound_queries_and_other_data_have_no_query_warnings():
    own = "MATCH (p:Person {name: 'e.latx'})-[:KNOWS]->(q) RETURN apoc.text.join(q.hobbies, '')"
    assert [
        slip for cypher in (own, *(query.cypher for query in named_queries())) for slip in query_warnings(cypher)
    ] == []
