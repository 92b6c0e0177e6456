import json
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from mathkb.cli import build_app
from mathkb.errors import InputError, UsageError
from mathkb.evaluation.edges.examples import load_dataset
from mathkb.evaluation.edges.experiments import Experiment
from mathkb.evaluation.edges.scores import calibration, score
from mathkb.evaluation.edges.training import fit_folds, train
from mathkb.extractors import Extraction, get_extractor
from mathkb.model import Derivation, LabelledGraph
from tests.extractors.papers import SPRING, edges, latex, paper
from tests.shared import shared

GRAPH = LabelledGraph("p", tuple("abcd"), (("a", "b"), ("b", "c")), key_equation="c")
PREDICTED = {"p": Extraction(tuple(Derivation(*pair, 0.9, "") for pair in ["ab", "ac", "cb", "az"]), tuple("cab"))}
# Not what the default believes, so that a model trained on it is seen to differ. Ids are numbers and \labels.
OWN_LABELS = {"1": ["2"], "(2)": [None], "motion": [None], "4": [None], "5": ["gas"]}


def run(*arguments):
    return CliRunner().invoke(build_app(["evaluate", "train"]), list(map(str, arguments)), catch_exceptions=False)


def rows(*arguments):
    return json.loads(run("evaluate", "edges", *arguments, "--json").stdout)


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    for n in range(24):
        (folder / f"p{n}.tex").write_text(latex(f"{SPRING} This is paper {n}."))
    entries = [{"Article ID": f"p{n}", "Adjacency List": OWN_LABELS} for n in range(25)]
    (folder / "own.json").write_text(json.dumps(entries))
    return folder / "own.json"


def test_strict_scores_count_directed_pairs_of_labelled_equations():
    found = score([GRAPH], PREDICTED)
    assert (found.accuracy, found.precision, found.recall, found.f1, found.key_equation) == (0.75, 0.333, 0.5, 0.4, 1)


def test_the_papers_scorer_also_counts_equations_that_lead_nowhere():
    found = score([GRAPH], PREDICTED, "paper")
    assert (found.accuracy, found.precision, found.recall) == (0.286, 0.4, 0.5)


def test_calibration_sets_scores_beside_outcomes():
    (band,) = calibration([GRAPH], PREDICTED)
    assert (band.scores, band.edges, band.mean_score, band.right) == ("0.8–1.0", 3, 0.9, 0.333)


def test_a_model_trained_on_a_users_labels_follows_them_and_is_reproducible(labels, tmp_path):
    trained = run("train", "edges", labels, "-o", tmp_path / "one.npz")
    run("train", "edges", labels, "-o", tmp_path / "two.npz")
    assert "1 of 25 articles are not among the papers: p24" in trained.stderr
    assert (tmp_path / "one.npz").read_bytes() == (tmp_path / "two.npz").read_bytes()
    article = paper(SPRING)
    assert set(edges(article, get_extractor(model=tmp_path / "one.npz").extract(article))) == {("1", "2"), ("5", "6")}
    assert "trained on 24 articles" in run("evaluate", "edges", labels, "--option", f"model={tmp_path}/one.npz").stderr


def test_one_labelled_article_is_enough_to_train_on(labels, tmp_path):
    example = load_dataset([labels], [labels.parent / "p0.tex"]).examples()
    assert train(get_extractor(), example, tmp_path / "model.npz").extract(paper(SPRING)).ranking


def test_no_fold_is_trained_on_its_own_articles(labels):
    experiment = Experiment(load_dataset([labels], [labels.parent]))
    tested = []
    for fitted, articles in fit_folds(get_extractor("naive-bayes"), experiment.dataset.examples(), experiment.articles):
        ids = [article.id for article in articles]
        assert sorted(fitted.model_file.articles + ids) == experiment.articles
        tested += ids
    assert sorted(tested) == experiment.articles


def test_reports_for_each_article_and_each_value_of_a_sweep(labels, tmp_path):
    assert len(rows(labels, "--extractor", "brute-force", "--report", "articles")) == 24
    plot = tmp_path / "threshold.svg"
    sweep = rows(labels, "--extractor", "token-similarity", "--report", "threshold", "--plot", plot)
    assert sweep[0]["recall"] > sweep[-1]["recall"]
    assert "<svg" in plot.read_text()
    shares = rows(labels, "--extractor", "naive-bayes", "--report", "training-share")
    assert [row["training_share"] for row in shares] == [0.1, 0.25, 0.5, 0.75, 1.0]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (["--extractor", "brute-force", "--folds", 2], UsageError, "does not learn"),
        (["--extractor", "brute-force", "--report", "threshold"], UsageError, "no threshold"),
        (["--folds", 30], UsageError, "24 articles cannot be split"),
        (["--plot", "a.png"], UsageError, "--plot draws a sweep"),
        (["--papers", "no-such-folder"], InputError, "no article of own is among the papers"),
        (["--predictions", "no-such-file"], InputError, "No such file"),
    ],
)
def test_a_wrong_call_is_explained(labels, arguments, error, message):
    with pytest.raises(error, match=message):
        run("evaluate", "edges", labels, *arguments)


@pytest.mark.parametrize("name", ["labels-a.json", "labels-b.json"])
def test_strict_scores_equal_the_public_scorers(name):
    data = shared("derivations")
    theirs = json.loads(subprocess.check_output([sys.executable, data / "score.py", data / name, data / "gpt5.jsonl"]))
    (ours,) = rows(data / name, "--predictions", data / "gpt5.jsonl")
    measures = ["articles", "gold_edges", "precision", "recall", "f1"]
    assert [ours[measure] for measure in measures] == [theirs[measure] for measure in measures]


def test_the_shipped_model_still_fits_the_readers_and_features():
    """It was trained on these articles, so this is no measure of quality: a fall means that it needs retraining."""
    data = shared("derivations")
    (row,) = rows(data / "labels-b.json", "--papers", data / "articles")
    assert row["articles"] == 47
    assert row["f1"] > 0.78


def test_the_shipped_model_is_accurate_on_papers_left_out_of_training_and_study(tmp_path):
    held_out = Path(__file__).parents[2] / "labels" / "edges-held-out.json"
    articles = {graph["Article ID"] for graph in json.loads(held_out.read_text())}
    assert articles.isdisjoint(get_extractor().model_file.articles)
    with tarfile.open(shared("corpus/fulltext/latex.tar.xz")) as archive:
        wanted = (member for member in archive if articles.intersection(member.name.split("/")))
        archive.extractall(tmp_path, wanted, filter="data")
    (row,) = rows(held_out, "--papers", tmp_path)
    assert row["articles"] == 10
    assert row["f1"] > 0.67
