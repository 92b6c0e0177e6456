import json
import tarfile

import pytest
from click.testing import CliRunner

from mathkb.cli.train import app
from mathkb.errors import InputError
from mathkb.evaluation.links.corrections import labels_from_corrections
from mathkb.evaluation.links.rebuilding import PAPERS, load_training_data
from mathkb.linking.own_model import own_model_path
from mathkb.pipeline.stages import Pipeline
from tests.linking.test_identifiers import VOCABULARY, names

TEXT = r"Here $q$ is the width. Also $q$ is the price. \begin{equation}w=2q\end{equation}"


@pytest.fixture
def data(tmp_path, monkeypatch):
    """Papers in which the first of two names is always the right one."""
    monkeypatch.setenv("MATHKB_HOME", str(tmp_path))
    (tmp_path / PAPERS).parent.mkdir(parents=True)
    ids = [f"2301.0000{number}" for number in range(8)]
    with tarfile.open(tmp_path / PAPERS, "w:xz") as archive:
        for paper in ids:
            (tmp_path / "main.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{TEXT}\end{{document}}")
            archive.add(tmp_path / "main.tex", f"{paper}/main.tex")
    mass = VOCABULARY.resolve("mass", ["physics"]).qid
    sense = {"symbol": "m", "subjects": ["physics"], "qid": mass}
    for name, records in {
        "symbols": [{"paper": paper, "number": "1", "symbols": {"q": ["width"], "w": []}} for paper in ids],
        "senses": [{"name": "mass", "right": True, **sense}, {"name": "inverse mass", "right": False, **sense}],
    }.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    return tmp_path


def test_a_trained_model_follows_its_labels_and_is_used_from_the_home_folder(data):
    version = Pipeline().linker_version()
    arguments = ["identifiers", str(data), "--labels", str(data), "-o", str(own_model_path()), "--curve"]
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 0, result.output
    assert names("Here $q$ is the width. Also $q$ is the price. $$w=2q$$")["q"] == "width"
    assert Pipeline().linker_version() != version


@pytest.mark.parametrize("content", ["{", '{"usage": {}, "hidden": [[1]]}'])
def test_a_model_that_cannot_be_used_is_refused_with_the_remedy(data, content):
    own_model_path().write_text(content)
    with pytest.raises(InputError, match="remove it"):
        names("Here $q$ is the width.")


def test_training_names_the_data_that_it_lacks(tmp_path):
    with pytest.raises(InputError, match=r"latex\.tar\.xz is missing"):
        load_training_data(tmp_path, tmp_path)


def test_corrections_become_labels(kb, tmp_path):
    (tmp_path / "note.md").write_text("# Note\n\nSo $$w=2q+u$$ where $q$ is the heft and $u$ is the velocity.")
    kb.ingest(tmp_path / "note.md")
    mass, velocity = (VOCABULARY.resolve(name, ["physics"]).qid for name in ("mass", "velocity"))
    kb.link("note", mass, symbol="q")
    kb.unlink("note", velocity, symbol="u")
    (paper,), senses = labels_from_corrections(kb.papers())
    assert [symbols["q"][0] for symbols in paper.names.values()] == ["mass"]
    assert [(one.name, one.qid, one.right) for one in senses] == [("heft", mass, True), ("velocity", velocity, False)]
