"""Fits the default extractor, stage by stage.

Each stage learns from the output of the one before on articles that were left out of that one's fit. Otherwise it
would learn to trust it as far as it deserves on articles that it knows by heart.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from mathkb.errors import InputError
from mathkb.evaluation.edges.estimators import fit_forests, fit_linear, fit_network
from mathkb.evaluation.edges.examples import LabelledArticle
from mathkb.evaluation.edges.targets import Targets
from mathkb.extractors.learned.context import EquationContext
from mathkb.extractors.learned.features import pair_features
from mathkb.extractors.learned.first_pass import FirstPassGraph
from mathkb.extractors.learned.model import EdgeModel, both_ways
from mathkb.extractors.learned.scorers import Forest
from mathkb.extractors.learned.wording import Matrix, WordingModel, citing_terms, display_terms
from mathkb.extractors.model_file import Arrays, pack_words

_FOLDS = 4
_FEWEST_ARTICLES_PER_TERM = 3


def fit_learned(examples: Sequence[LabelledArticle]) -> Arrays:
    usable = [example for example in examples if len(example.article.equations) > 1]
    contexts, targets = [EquationContext(example.article) for example in usable], list(map(Targets, usable))
    pairs = list(map(Targets.pairs, targets, contexts))
    if not any((found > 0).any() for found in pairs):
        raise InputError("no labelled edge joins two equations of its article; check the equations' ids")
    displays, display_roles = _fit_wording(
        [list(map(display_terms, context.passages)) for context in contexts],
        list(map(Targets.displays, targets, contexts)),
    )
    citings, citing_roles = _fit_wording(
        [list(map(citing_terms, context.citings)) for context in contexts],
        list(map(Targets.citings, targets, contexts)),
    )
    sizes = [len(context.keys) for context in contexts]
    rows = np.vstack(list(map(pair_features, contexts, display_roles, citing_roles)))
    answers = np.vstack(pairs)
    weights = np.repeat([example.weight for example in usable], sizes)
    weights /= weights.min()

    first_pass, guesses = _fit_first_pass(rows, answers, weights, sizes)
    graphs = list(map(FirstPassGraph, contexts, guesses))
    starts = np.cumsum([0, *sizes[:-1]])
    plausible = np.concatenate([start + graph.plausible for start, graph in zip(starts, graphs, strict=True)])
    if np.isnan(answers[plausible]).all():
        raise InputError("the labels hold too few edges to learn from; label more articles")
    rows = np.hstack([rows[plausible], np.vstack([graph.features() for graph in graphs if len(graph.plausible)])])
    forests = fit_forests(rows, answers[plausible], weights[plausible], trees=140, rate=0.05)
    network = fit_network(rows, answers[plausible], weights[plausible])
    return EdgeModel(displays, citings, *first_pass, *forests, network).to_arrays()


def _fit_wording(articles: list[list[list[str]]], targets: list[Matrix]) -> tuple[WordingModel, list[Matrix]]:
    """From each article's bags of terms: the model, and each article's held-out scores."""
    holders = Counter(chain.from_iterable(set(chain.from_iterable(bags)) for bags in articles))
    terms = sorted(term for term, count in holders.items() if count >= _FEWEST_ARTICLES_PER_TERM)
    column = {term: at for at, term in enumerate(terms, 1)}
    bags = [[0, *(column[term] for term in bag if term in column)] for bag in chain.from_iterable(articles)]
    starts = np.cumsum([0, *map(len, bags)])
    rows = csr_matrix((np.ones(starts[-1]), list(chain.from_iterable(bags)), starts), (len(bags), len(terms) + 1))
    sizes, answers = [len(bags) for bags in articles], np.vstack(targets)
    scores, weights = np.zeros(answers.shape, dtype=np.float32), []
    for held_out in _folds(sizes):
        weights.append(np.column_stack([fit_linear(rows[~held_out], one) for one in answers[~held_out].T]))
        scores[held_out] = rows[held_out] @ weights[-1]
    return WordingModel(pack_words(terms), np.mean(weights, axis=0).astype(np.float32)), _by_article(scores, sizes)


def _fit_first_pass(
    rows: Matrix, answers: Matrix, weights: NDArray[np.float64], sizes: list[int]
) -> tuple[tuple[Forest, Forest], list[Matrix]]:
    """The forests of the first pass, and each article's held-out probabilities."""

    def fit(chosen: NDArray[np.bool_]) -> tuple[Forest, Forest]:
        return fit_forests(rows[chosen], answers[chosen], weights[chosen], trees=100, rate=0.12)

    guesses = np.zeros(answers.shape, dtype=np.float32)
    for held_out in _folds(sizes):
        if held_out.any():
            guesses[held_out] = both_ways(rows[held_out], *fit(~held_out))
    return fit(np.ones(len(rows), dtype=np.bool_)), _by_article(guesses, sizes)


def _folds(sizes: list[int]) -> list[NDArray[np.bool_]]:
    fold_of = np.repeat(np.arange(len(sizes)) % _FOLDS, sizes)
    return [fold_of == fold for fold in range(_FOLDS)]


def _by_article(rows: Matrix, sizes: list[int]) -> list[Matrix]:
    return np.split(rows, np.cumsum(sizes)[:-1])
