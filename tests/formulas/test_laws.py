import gzip
import json

import pytest

from mathkb.formula import parse
from mathkb.linking.formulas.index import built_in_index
from mathkb.linking.formulas.matching import ENOUGH, Matcher
from mathkb.linking.laws import law_concepts, laws
from mathkb.linking.vocabulary import name_key
from tests.shared import shared


def test_there_are_hundreds_of_laws_each_with_one_entry():
    qids = [concept.qid for concept in law_concepts()]
    assert len(qids) == len(set(qids))
    assert sum(concept.kind == "law" and bool(concept.formulas) for concept in law_concepts()) >= 300


def test_every_qid_is_the_wikidata_item_of_that_name():
    with gzip.open(shared("wikidata/concepts.jsonl.gz"), "rt", encoding="utf-8") as lines:
        items = {item["qid"]: item for item in map(json.loads, lines)}
    for concept in law_concepts():
        item = items[concept.qid]
        theirs = {name_key(name) for name in (item["label"], item.get("enwiki", ""), *item.get("aliases", ())) if name}
        ours = {name_key(name) for name in (concept.label, *concept.aliases)}
        assert any(their.startswith(our) for their in theirs for our in ours), concept.label


def test_a_law_is_part_or_a_case_only_of_another_entry():
    qids = {concept.qid for concept in law_concepts()}
    for concept in law_concepts():
        assert {*concept.part_of, *concept.subclass_of} <= qids - {concept.qid}, concept.label


def test_every_form_is_one_statement_and_its_symbols_are_described():
    for law in laws():
        assert law.meanings or not law.concept.formulas, law.concept.label
        for tex in law.concept.formulas:
            assert [len(clause.relations) for clause in parse(tex).clauses] == [1], tex


@pytest.mark.parametrize("tex", ["A=BC", "AB=CD", "A=B+C", "A=BC+D", "A=BC^2", "AB=C^2D", "A=Be^{C}", r"A\leq BC"])
def test_no_shape_is_so_plain_that_any_paper_has_it(tex):
    assert not any(
        match.points >= ENOUGH for rivals in Matcher([built_in_index()]).matches(tex, {}) for match in rivals
    )


@pytest.mark.parametrize("concept", [c for c in law_concepts() if c.formulas], ids=lambda concept: concept.label)
def test_every_form_is_recognised_as_its_own_law(concept):
    for tex in concept.formulas:
        (rivals,) = Matcher([built_in_index()]).matches(tex, {})
        best = max(rivals, key=lambda match: match.points)
        assert (best.pattern.qid, best.points >= ENOUGH) == (concept.qid, True), (tex, best.pattern.tex, best.points)
