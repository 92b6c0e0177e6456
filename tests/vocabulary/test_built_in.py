import gzip
import json
import re
from collections import Counter

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.formula import parse
from mathkb.linking.vocabulary import built_in_vocabulary, load_vocabulary, name_key, vocabulary_version
from mathkb.linking.vocabulary.built_in import DATA, read_tables
from mathkb.linking.vocabulary.subjects import ARCHIVES, GROUPS
from tests.shared import shared

OURS = [concept for concept, _ in read_tables()]
# Items whose name in the extract is a standard's long form, or misspelt.
NAMED_OTHERWISE = {
    "cyclotron frequency": "cyclotron angular frequency",
    "degeneracy": "degenerency",
    "Fermi wavenumber": "Fermi angular wavenumber",
    "superconducting transition temperature": "superconduction transition temperature",
    "upper critical field": "upper critical magnetic flux density",
    "reciprocal lattice vector": "angular reciprocal lattice vector",
    "statistical independence": "independent events",
    "vertex degree": "degree",
    "tau lepton": "tau",
}


def joined(names):
    return {name_key(re.sub(r" \(.*\)$", "", name)).replace(" ", "") for name in names if name}


def test_every_qid_is_the_item_that_wikidata_gives_that_name():
    items = {}
    for name in ("openalex-concepts", "concepts"):
        with gzip.open(shared(f"wikidata/{name}.jsonl.gz"), "rt", encoding="utf-8") as lines:
            for item in map(json.loads, lines):
                earlier = items.get(item["qid"], item)["label"]
                items[item["qid"]] = item | {"aliases": [earlier, *item.get("aliases", ())]}
    for concept in OURS:
        item = items[concept.qid]
        theirs = joined([item["label"], item.get("enwiki"), *item.get("aliases", ())])
        assert theirs & joined([concept.label, *concept.aliases, NAMED_OTHERWISE.get(concept.label)]), concept
        assert concept.enwiki == item.get("enwiki"), concept
        assert concept.description.casefold() != item.get("description", "").casefold(), concept


def test_the_tables_are_complete_and_consistent():
    assert len(OURS) >= 2500
    assert [qid for qid, count in Counter(concept.qid for concept in OURS).items() if count > 1] == []
    assert all(concept.description and concept.kind in ("concept", "quantity", "constant") for concept in OURS)
    broader = nx.DiGraph((c.qid, qid) for c in OURS for qid in (*c.subclass_of, *c.instance_of, *c.part_of))
    assert set(broader) <= {concept.qid for concept in OURS}
    assert nx.is_directed_acyclic_graph(broader)
    assert [(c.label, symbol) for c in OURS for symbol in c.symbols if not parse(symbol).tokens] == []
    for path in (DATA / "concepts").iterdir():
        for subjects in re.findall(r"^\[\w+:(.*)\]$", path.read_text(encoding="utf-8"), re.MULTILINE):
            assert set(subjects.split()) <= ARCHIVES | GROUPS.keys(), path


@pytest.mark.parametrize(
    ("phrase", "subjects", "label"),
    [
        ("Planck’s Constant", [], "Planck constant"),
        ("angular momenta", [], "angular momentum"),
        ("centres of mass", [], "center of mass"),
        ("Greens functions", [], "Green's function"),
        ("wavefunctions", [], "wave function"),
        ("space-time", [], "spacetime"),
        ("non-linear systems", [], "nonlinear system"),
        ("Kaehler manifolds", [], "Kähler manifold"),
        ("Yang--Mills theories", [], "Yang–Mills theory"),
        ("magnetisation", [], "magnetization"),
        ("fibre bundles", [], "fiber bundle"),
        ("Pauli matrix", [], "Pauli matrices"),
        ("$C^*$-algebras", [], "C*-algebra"),
        ("entropy", [], "entropy"),
        ("entropy", ["cond-mat.stat-mech", "cs.IT"], "entropy"),
        ("entropy", ["cs.IT", "cond-mat"], "information entropy"),
        ("amplitude", ["hep-ph"], "scattering amplitude"),
        ("amplitude", ["physics.optics"], "amplitude"),
        ("ring", ["math.AC"], "ring"),
        ("ring", ["astro-ph"], None),
        ("current", ["math"], None),
        ("galaxy", ["cs"], "galaxy"),
        ("way", [], None),
        ("", [], None),
    ],
)
def test_resolve(phrase, subjects, label):
    concept = built_in_vocabulary().resolve(phrase, subjects)
    assert (concept and concept.label) == label


def test_field_has_a_sense_for_each_subject():
    vocabulary = built_in_vocabulary()
    assert [vocabulary.resolve("fields", [subject]).qid for subject in ("math", "hep-th")] == ["Q190109", "Q185674"]
    assert {concept.qid for concept in vocabulary.senses("field")} == {"Q190109", "Q185674"}


def test_laws_are_merged_in():
    vocabulary = load_vocabulary()
    assert vocabulary.version == vocabulary_version()
    assert vocabulary.resolve("Hooke's law").kind == "law"
    energy = vocabulary.resolve("kinetic energy")
    assert energy.kind == "quantity"
    assert energy.formulas
    assert energy.symbols


@given(st.sampled_from(OURS), st.sampled_from([str.upper, str.lower, str.title]), st.sampled_from([" ", "  ", "\n"]))
def test_a_name_is_found_in_any_case_and_spacing(concept, case, space):
    assert concept.qid in [sense.qid for sense in built_in_vocabulary().senses(case(concept.label).replace(" ", space))]
