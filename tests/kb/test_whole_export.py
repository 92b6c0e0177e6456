"""The whole library as RDF, which is read in columns and in no order."""

import io
import random

from mathkb import export
from tests.kb.test_indexes import IDS, any_paper
from tests.papers import cypher, write


def test_the_whole_graph_has_the_same_triples_in_any_order(kb, tmp_path):
    chance = random.Random(1)
    kb.ingest([write(tmp_path / f"{id}.tex", any_paper(chance)) for id in IDS[:5]], jobs=1)
    kb.link_term(kb.terms()[0].id, "Q11423")
    cypher(kb, "MATCH (e:Equation {number: '1'}) SET e.section = [7], e.is_key = 'yes', e.own = 1")
    whole, ordered = io.StringIO(), io.StringIO()
    kb.export(whole, format="ntriples")
    export.write(iter(kb.subgraph()), ordered, "ntriples")
    assert sorted(whole.getvalue().splitlines()) == sorted(ordered.getvalue().splitlines())
    assert all(word in whole.getvalue() for word in ("#sameAs>", "/cites>", "#hasTerm>"))
    assert not any(word in whole.getvalue() for word in ('"yes"', "#own>"))
