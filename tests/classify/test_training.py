import io
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from mathkb.classify import Model, Settings, read_corpus, scoring, train
from mathkb.classify.features import Features
from mathkb.errors import InputError, MathKBError, UsageError
from mathkb.ingest import read_file
from mathkb.model import Article, Category
from mathkb.support.extras import import_extra
from tests.classify.corpora import BLACK_HOLES, articles, records, write_records

EVERYTHING = ("words", "symbols", "names", "concepts")


@pytest.fixture(scope="module")
def model():
    return train(articles())


@pytest.mark.parametrize(
    ("settings", "classes"),
    [
        ({}, ["cond-mat", "gr-qc", "math"]),
        ({"level": "category"}, ["cond-mat.str-el", "gr-qc", "math.PR"]),
        ({"level": "MSC"}, ["60", "82", "83"]),
        ({"learner": "svc"}, None),
        ({"learner": "logistic"}, None),
        ({"encoding": "doc2vec"}, None),
        ({"encoding": "doc2vec", "learner": "svc"}, None),
        *(({"features": group}, None) for group in EVERYTHING),
    ],
)
def test_each_option_learns_the_subjects(settings, classes):
    if "encoding" in settings:
        pytest.importorskip("gensim")
    trained = train(articles(), Settings.checked(**settings))
    assert classes in (None, trained.classes)
    assert scoring.score(trained, articles(30, seed=1))["accuracy"] >= 0.9


def test_a_multi_label_model_gives_the_cross_list_too():
    trained = train(articles(), Settings(multi_label=True))
    gravity, probability, _ = (trained.predict(paper) for paper in articles(3, seed=1))
    assert {found.label for found in gravity} == {"gr-qc", "hep-th"}
    assert [found.label for found in probability] == ["math"]
    assert scoring.score(trained, articles(30, seed=1))["micro_f1"] > 0.95


def test_scores_follow_the_noise_in_the_labels():
    chance, clean = random.Random(0), articles(450)
    noisy = [replace(p, categories=chance.choice(clean).categories) if chance.random() < 0.5 else p for p in clean]
    trained = train(noisy)
    best = [trained.predict(paper)[0].score for paper in articles(60, seed=1)]
    assert np.mean(best) == pytest.approx(2 / 3, abs=0.08)


def test_three_papers_a_class_are_enough():
    assert scoring.score(train(articles(9)), articles(30, seed=1))["accuracy"] >= 0.9


@given(st.text(max_size=200) | st.text("$\\{}^_ abM\ue000\ue001.", max_size=40))
def test_any_text_gets_probabilities_or_nothing(model, text):
    labels = model.predict(Article("x", text, abstract=text))
    scores = [found.score for found in labels]
    assert scores == sorted(scores, reverse=True)
    assert not labels or sum(scores) == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize(
    "leak",
    [
        "MSC 2010: 35Q55, 14Jxx, 14-02.",
        "2020 Mathematics Subject Classification: 83C57.",
        "PACS numbers: 04.70.Bw, 98.80.-k",
        "arXiv:2303.08043v2 [gr-qc]",
        "hep-th/9901001 math.AP cond-mat.str-el physics.optics",
        "Submitted to Phys. Rev. D",
        "Accepted for publication in MNRAS",
    ],
)
def test_what_gives_the_label_away_is_no_feature(leak, tmp_path):
    def features(text):
        (tmp_path / "paper.md").write_text(f"# Ringing\n\n{text}\n")
        views = [(Article("x", "Ringing", abstract=text), False), (read_file(tmp_path / "paper.md"), True)]
        return [Features(article, full).counts(EVERYTHING) for article, full in views]

    assert features(f"{BLACK_HOLES} {leak}") == features(BLACK_HOLES)


def test_the_stated_category_does_not_reach_the_features_through_the_linker():
    paper = Article("x", "Rings", abstract="The halo has a ring and a field, where $T$ is the spectrum.")
    told = [replace(paper, categories=(Category("arxiv", code),)) for code in ("math.RA", "astro-ph")]
    assert Features(told[0]).counts(EVERYTHING) == Features(told[1]).counts(EVERYTHING)


def test_no_paper_is_on_both_sides_of_the_split():
    copies = [replace(paper, id=f"2202.{n:05}", abstract=paper.abstract.upper()) for n, paper in enumerate(articles())]
    taught, held = scoring.split([*articles(), *copies, *articles()])
    texts = [paper.abstract.lower() for paper in [*taught, *held]]
    assert held and len(texts) == len(set(texts)) == 90


def test_the_comparison_runs_both_methods_on_the_same_papers():
    ours, theirs = scoring.compare(articles(), Settings())
    assert ours["papers"] == theirs["papers"] == 18
    assert ours["accuracy"] == 1


@pytest.mark.parametrize(
    ("papers", "message"),
    [
        (articles(5), "two classes with at least 3 papers each"),
        (articles()[::3], "only 30 of gr-qc"),
        ([replace(paper, categories=()) for paper in articles()], "no paper has both a text and a stated"),
        ([replace(p, categories=(replace(p.categories[0], source="predicted"),)) for p in articles()], "stated"),
        ([replace(paper, title="", abstract="") for paper in articles()], "no paper has both a text"),
    ],
)
def test_too_little_to_learn_from_is_refused(papers, message):
    with pytest.raises(InputError, match=message):
        train(papers)


def test_what_is_left_out_is_reported():
    lone = Article("lone", "Quarks", abstract="Quarks and gluons.", categories=(Category("arxiv", "hep-ph"),))
    warnings = []
    trained = train([*articles(), *articles(2), lone, Article("blank", "")], warn=warnings.append)
    assert "hep-ph" not in trained.classes
    assert [text.rpartition(": ")[2] for text in warnings] == ["no title or abstract", "given twice", "hep-ph"]


def test_old_names_are_read_as_todays(tmp_path):
    old = {"gr-qc": "chao-dyn", "math.PR": "MATH.mp", "cond-mat.str-el": "alg-geom"}
    path = write_records(tmp_path / "old.jsonl", (row | {"categories": old[row["categories"][0]]} for row in records()))
    assert train(read_corpus([path])).classes == ["math", "math-ph", "nlin"]


def test_a_mistyped_setting_gets_a_suggestion():
    with pytest.raises(UsageError, match="did you mean concepts"):
        Settings.checked(features="words, concept")


def test_a_missing_extra_says_what_to_install():
    with pytest.raises(MathKBError, match=r"pip install '\.\[explain\]'"):
        import_extra("not_installed.anywhere", "explain")


def test_a_saved_model_predicts_the_same_on_numpy_alone(model, tmp_path):
    model.save(tmp_path / "model")
    paper = articles(1, seed=1)[0]
    assert Model.load(tmp_path / "model").predict(paper) == model.predict(paper)
    script = (
        "import sys; from mathkb.classify import load_model; from mathkb.model import Article;"
        "assert load_model(sys.argv[1]).predict(Article('x', 'A black hole'));"
        "assert not {'sklearn', 'scipy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "model"], check=True)


def test_a_damaged_model_is_refused(model, tmp_path):
    path = tmp_path / "model"
    model.save(path)
    whole = path.read_bytes()
    arrays = dict(np.load(path))

    def saved(**changes):
        buffer = io.BytesIO()
        np.savez(buffer, **arrays | changes)
        return buffer.getvalue()

    middle = len(whole) // 2
    for data in (
        b"",
        b'{"id": "a record"}',
        whole[:middle],
        whole[:middle] + b"\xff" * 8 + whole[middle + 8 :],
        saved(weights=arrays["weights"][1:]),
        saved(bias=arrays["bias"] * np.nan),
        saved(header=np.array([{"a": "pickle"}])),
    ):
        path.write_bytes(data)
        with pytest.raises(InputError, match="damaged"):
            Model.load(path)
