import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from mathkb.evaluation.edges.examples import LabelledArticle
from mathkb.evaluation.edges.training import train
from mathkb.extractors import get_extractor
from mathkb.extractors.naive_bayes import bags_of_words
from mathkb.model import LabelledGraph
from tests.extractors.papers import SPRING, edges, paper

AROUND = r"""
Take <<a: a=1>> and <<b: b=2>> and <<c: c=3>> and <<d: d=4.>> That is all. Recall \eqref{d}.

Recall \eqref{a}. Some words. Later we prove \eqref{f}. Now <<e: e=5.>> Compare \eqref{b}. And \eqref{c} too.

Nothing is cited here. Nor here. Nor here. Nor here. At last <<f: f=6.>>
"""


def found(name, body, **options):
    article = paper(body)
    return edges(article, get_extractor(name, **options).extract(article))


def test_brute_force_quotes_the_sentence_that_cites():
    assert found("brute-force", SPRING)["1", "3"].evidence.startswith("Inserting (1) into (2) gives [(3)]")


@pytest.mark.parametrize(
    ("options", "premises"),
    [({}, "12"), ({"after": 0}, "1"), ({"after": 2}, "123"), ({"before": 1}, "2"), ({"before": 4}, "124")],
)
def test_brute_force_reads_the_paragraph_before_and_a_sentence_after(options, premises):
    assert set(found("brute-force", AROUND, **options)) == {(premise, "5") for premise in premises}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"13", "31"}),
        ({"strictness": 1}, {"13", "31", "12", "32"}),
        ({"strictness": 1, "direction": "lesser"}, {"13", "31", "21", "23"}),
        ({"threshold": 0.6}, {"13", "31", "12", "32"}),
        ({"strictness": 0, "window": 1}, {"12", "32", "34", "43"}),
    ],
)
def test_token_similarity(options, expected):
    body = "See <<a: x=y>> then <<b: x=y+z>> then <<c: y=x>> then <<d: p<q>>"
    assert set(found("token-similarity", body, **options)) == set(map(tuple, expected))


def test_naive_bayes_agrees_with_scikit_learn_on_explicit_bags(tmp_path):
    article = paper(SPRING)
    anchors = [equation.anchor for equation in article.equations]
    gold = {(0, 2), (1, 2), (3, 2), (2, 4)}
    graph = LabelledGraph(article.id, tuple(anchors), tuple((anchors[one], anchors[other]) for one, other in gold))
    extractor = train(get_extractor("naive-bayes"), [LabelledArticle(article, (graph,))], tmp_path / "model.npz")

    bags = bags_of_words(article)
    pairs = [(one, other) for other in range(len(anchors)) for one in range(other)]
    rows = CountVectorizer().fit_transform(" ".join(map(" ".join, bags[2 * a : 2 * b + 1])) for a, b in pairs)
    labels = np.array([(pair in gold) - (pair[::-1] in gold) for pair in pairs])
    priors = (np.bincount(labels + 1) + 1) / (len(labels) + 3)
    model = MultinomialNB(class_prior=priors).fit(rows, labels)
    expected = {
        (anchors[pair[::label][0]], anchors[pair[::label][1]]): probability
        for pair, label, probability in zip(pairs, model.predict(rows), model.predict_proba(rows).max(1), strict=True)
        if label
    }
    scores = {(edge.premise, edge.result): edge.score for edge in extractor.extract(article).derivations}
    assert expected
    assert scores == pytest.approx(expected, abs=0.001)
