import bz2
import gzip
import json
import lzma

import pytest
from click.testing import CliRunner

from mathkb.cli.wikidata import app
from mathkb.errors import InputError
from mathkb.linking.vocabulary import built_in_vocabulary, load_vocabulary, vocabulary_version
from mathkb.linking.vocabulary.stored import stored_path
from mathkb.linking.wikidata.local import import_file, remove, status
from tests.shared import shared
from tests.vocabulary.wikidata_server import claim, entity, recorded

ENTITIES = [
    entity("Q900000001", "Zorn número", P2534=[claim("z=x^2")]),
    entity("Q900000002", "a town", P31=[claim("Q515")]),
    entity("Q900000003", "Zorn theorem", "mul", P31=[claim("Q65943")]),
    entity("Q11423", "mass (physics)", enwiki="Mass"),
]
DUMP = "[\n" + ",\n".join(json.dumps(one, separators=(",", ":"), ensure_ascii=False) for one in ENTITIES) + "\n]\n"


@pytest.fixture
def load(tmp_path):
    def load(data, name="dump.json", **options):
        (path := tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        import_file(path, **options)
        return load_vocabulary()

    return load


def test_a_dump_is_filtered_and_enriches_our_entries(load):
    vocabulary = load(DUMP, "wikidata-20260105-all.json")
    assert vocabulary.concepts.keys() - built_in_vocabulary().concepts.keys() == {"Q900000001", "Q900000003"}
    assert vocabulary.resolve("Zorn's theorem").kind == "law"
    mass, ours = vocabulary.concepts["Q11423"], built_in_vocabulary().concepts["Q11423"]
    assert (mass.label, mass.description, mass.enwiki, mass.built_in) == ("mass", ours.description, "Mass", True)
    assert vocabulary.version == vocabulary_version() != built_in_vocabulary().version
    assert (status().imported, status().date) == (3, "2026-01-05")


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(DUMP.encode()),
        bz2.compress(DUMP.encode()),
        lzma.compress(DUMP.encode()),
        DUMP.encode("utf-8-sig"),
        DUMP.encode("utf-16"),
        DUMP.replace("\n", "\r\n\r\n"),
        json.dumps(ENTITIES),
        json.dumps(ENTITIES, indent=2),
        json.dumps({"entities": {one["id"]: one for one in ENTITIES}}, indent=1),
        "\n".join(map(json.dumps, ENTITIES)),
    ],
    ids=range(10),
)
def test_every_form_of_a_file_gives_the_same_vocabulary(load, data):
    assert load(data).version == load(DUMP).version


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no"),
        (bytes(range(128, 256)), "not Unicode"),
        (DUMP.encode("latin-1"), "not Unicode"),
        (gzip.compress(DUMP.encode())[:-20], "to its end"),
        (DUMP[:-40], "line 5: not JSON"),
        ("qid,label\nQ1,x", "line 1: not JSON"),
        ('{"qid": "Q1", "label": "x"}\n{"qid": "x", "label": "y"}', "line 2: not an item"),
        ("[1, 2]", "not an item"),
        ("[" * 100_000, "not JSON"),
    ],
    ids=range(9),
)
def test_a_bad_file_names_its_fault_and_changes_nothing(load, data, cause):
    before = load(DUMP).version
    with pytest.raises(InputError, match=cause):
        load(data)
    assert load_vocabulary().version == before


def test_real_dump_lines_about_other_things_are_left_out(load):
    with pytest.raises(InputError, match="holds no"):
        import_file(shared("wikidata/replies/dump-sample.json"))


def test_another_language_keeps_the_english_names(load):
    vocabulary = load(json.dumps(recorded("wbgetentities-formulas")), language="de")
    assert vocabulary.resolve("kinetische Energie") == vocabulary.resolve("kinetic energy") is not None


def test_our_senses_win_over_imported_namesakes():
    assert import_file(shared("wikidata/concepts.jsonl.gz")).items == 19_624  # without seven disambiguation pages
    vocabulary = load_vocabulary()
    assert vocabulary.resolve("speed of light").qid == "Q2111"
    assert len(vocabulary.senses("speed of light")) > 1
    assert vocabulary.resolve("ring", ["astro-ph"]) is None
    assert ("n", "Q104946") in [(part.symbol, part.qid) for part in vocabulary.parts["Q11432"]]


def test_a_damaged_vocabulary_says_how_to_mend_it(load):
    load(DUMP)
    stored_path().write_bytes(b"rubbish")
    with pytest.raises(InputError, match="is damaged"):
        load_vocabulary()
    assert remove()
    assert load_vocabulary() is built_in_vocabulary()


def test_the_commands(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    (path := tmp_path / "dump.json").write_text(DUMP, encoding="utf-8")
    assert "3 items from dump.json" in run("import", str(path))
    assert json.loads(run("status", "--json"))["imported"] == 3
    (row,) = json.loads(run("phrases", "--text", "By Zorn's theorem it holds.", "--json"))
    assert (row["phrase"], row["vocabulary"]["qid"]) == ("Zorn's theorem", "Q900000003")
    assert "Removed" in run("remove")
    assert "none" in run("status")


def test_several_lists_are_imported_together_and_name_symbols(tmp_path):
    from mathkb.linking import link
    from tests.linking.test_identifiers import paper

    first, second = tmp_path / "ours.jsonl", tmp_path / "openalex.jsonl"
    first.write_text('{"qid": "Q900000001", "label": "Frobnitz length"}')
    second.write_text(
        '{"qid": "Q900000001", "label": "Frobnitz Length", "level": 3, "works": 9, "description": "a physical scale"}\n'
        '{"qid": "Q900000002", "label": "Wobble", "level": 2, "description": "Wikimedia disambiguation page"}'
    )
    assert import_file(first, also=[second]).items == 1
    vocabulary = load_vocabulary()
    assert vocabulary.concepts["Q900000001"].description == "a physical scale"
    assert (
        link(paper("Here $l$ is the Frobnitz length.", "physics"), vocabulary).identifiers[0].link.qid == "Q900000001"
    )
