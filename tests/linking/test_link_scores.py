import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from mathkb.cli.evaluate import app
from mathkb.errors import InputError
from mathkb.evaluation.links.scores import score_set
from mathkb.linking.vocabulary import built_in_vocabulary
from tests.shared import shared

VOCABULARY = built_in_vocabulary()
MASS = VOCABULARY.resolve("mass", ["physics"]).qid


def write_set(folder, documents, labels):
    folder.mkdir(exist_ok=True)
    for name, records in (("docs.jsonl", documents), ("labels.jsonl", labels)):
        (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return folder


def label(symbol, *names, **more):
    return {"doc": "d", "kind": "identifier", "symbol": symbol, "names": names, **more}


@pytest.fixture
def small_set(tmp_path):
    text = "So $$u=q+w+b$$ where $q$ is the mass of the axion, $w$ is the width and $b$ is the height."
    labels = [label("q", "inertia", qid=MASS), label("{w}", "The Widths"), label("b", "depth"), label("u", "total")]
    return write_set(tmp_path, [{"doc": "d", "text": text}], labels)


def test_a_name_is_right_by_its_words_or_its_item_and_silence_costs_only_recall(small_set):
    name, qid = score_set(small_set, VOCABULARY)
    assert (name.measure, name.labels, name.precision, name.recall, name.f1) == (
        "identifier_name",
        4,
        0.667,
        0.5,
        0.571,
    )
    assert (qid.measure, qid.labels, qid.f1) == ("identifier_qid", 1, 1.0)


def test_the_command_prints_the_scores(small_set):
    result = CliRunner().invoke(app, ["links", str(small_set), "--json"])
    assert [row["f1"] for row in json.loads(result.stdout)] == [0.571, 1.0]


def test_a_set_saved_on_windows_scores_the_same(small_set):
    clean = score_set(small_set, VOCABULARY)
    for path in small_set.iterdir():
        path.write_bytes((path.read_text() + "\n").replace("\n", "\r\n").encode("utf-16"))
    assert score_set(small_set, VOCABULARY) == clean


def test_descriptions_are_scored_exactly_and_by_head(tmp_path):
    text = "Here $q$ is a one - hot vector and $w$ is the width of the layer , but $b$ is not ."
    labels = [label("q", "a one - hot vector", start=6, end=7), label("w", "width", start=36, end=37)]
    folder = write_set(tmp_path, [{"doc": "d", "text": text}], [*labels, label("b", start=72, end=73)])
    scores = {score.measure: score.f1 for score in score_set(folder, VOCABULARY)}
    assert scores == {"description_exact": 0.5, "description_head": 1.0}


@pytest.mark.parametrize(
    ("documents", "labels", "message"),
    [
        ([{"doc": "d"}], [], "has no content"),
        ([{"doc": "d", "file": "gone.md"}], [], "gone.md: No such file"),
        ([{"doc": "e", "text": "x"}], [label("x", "y")], "which docs.jsonl lacks"),
        ([{"doc": "d", "text": "x"}], [{"doc": "d", "kind": "thing"}], "labels.jsonl, line 1"),
        ([{"doc": "d", "text": "x"}], [], "nothing to score"),
    ],
)
def test_a_broken_set_is_refused_with_the_cause(tmp_path, documents, labels, message):
    with pytest.raises(InputError, match=message):
        score_set(write_set(tmp_path, documents, labels), VOCABULARY)


def test_the_scores_equal_those_of_the_sets_own_scorer():
    folder = shared("linking/annomathtex")
    command = [
        sys.executable,
        shared("linking/score.py"),
        folder,
        sys.executable,
        "-m",
        "mathkb",
        "analyze",
        "--jobs",
        "1",
    ]
    theirs = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert {score.measure: score.f1 for score in score_set(folder, VOCABULARY)} == {
        k: v["f1"] for k, v in theirs.items()
    }
    assert theirs["identifier_name"]["f1"] > 0.6


def test_a_score_does_not_depend_on_the_name_of_the_folder(tmp_path):
    documents = [{"doc": "d", "text": "The mass is given by $$q=w+b$$ So $$E=mc^2$$"}]
    law = VOCABULARY.resolve("mass-energy equivalence").qid
    labels = [{"doc": "d", "kind": "formula", "latex": tex, "qid": law} for tex in ("q=w+b", "E=mc^2")]
    one, other = (score_set(write_set(tmp_path / name, documents, labels), VOCABULARY)[0] for name in ("laws", "x"))
    assert (one.precision, one.recall) == (other.precision, other.recall) == (1, 0.5)
