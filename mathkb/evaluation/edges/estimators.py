"""scikit-learn's estimators, fitted to targets between 0 and 1 and handed back as plain arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from mathkb.extractors.learned.scorers import Forest, Network, compressed
from mathkb.extractors.learned.wording import Matrix

Weights = NDArray[np.float64]

_DEPTH = 5
_BINS = 48
_DROPOUT = 0.25
_EPOCHS = 15
_FEWEST_STEPS = 600
_BATCH = 128


def fit_linear(rows: Any, targets: Matrix, weights: Weights | None = None, tolerance: float = 0.01) -> Weights:
    """The coefficients of a logistic regression on rows whose first column is all ones."""
    chosen, labels, shares = _as_classes(np.column_stack([1 - targets, targets]))
    if len(set(labels)) < 2:
        return np.zeros(rows.shape[1])
    model = LogisticRegression(C=0.1, solver="liblinear", intercept_scaling=5, tol=tolerance, random_state=0)
    coefficients: Weights = model.fit(rows[chosen], labels, shares * (1 if weights is None else weights[chosen])).coef_[
        0
    ]
    coefficients[0] += model.intercept_[0]
    return coefficients


def fit_forests(rows: Matrix, answers: Matrix, weights: Weights, trees: int, rate: float) -> tuple[Forest, Forest]:
    """One for forward edges, and a smaller one for backward edges, which are fewer."""
    bins, cuts = _binned(rows)
    return (
        _fit_forest(bins, cuts, answers[:, 0], weights, trees, rate),
        _fit_forest(bins, cuts, answers[:, 1], weights, trees // 2, rate * 1.5),
    )


def fit_forest(rows: Matrix, targets: Matrix, weights: Weights, trees: int, rate: float) -> Forest:
    return _fit_forest(*_binned(rows), targets, weights, trees, rate)


def _binned(rows: Matrix) -> tuple[NDArray[np.intp], list[Matrix]]:
    """Binning here, once and unweighted, takes a fraction of the time that the estimator would."""
    quantiles = np.sort(rows, axis=0)[np.arange(1, _BINS) * len(rows) // _BINS].T if len(rows) else rows.T
    cuts = [
        np.unique(np.append(one, column.min(initial=np.inf))) for one, column in zip(quantiles, rows.T, strict=True)
    ]
    return np.column_stack(list(map(np.searchsorted, cuts, rows.T))), cuts


def fit_network(rows: Matrix, answers: Matrix, weights: Weights) -> Network:
    chosen, labels, shares = _as_classes(np.column_stack([answers, 1 - answers.sum(axis=1)]))
    inputs = compressed(rows[chosen])
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 0.1
    inputs = (inputs - mean) / spread
    batch = min(_BATCH, len(inputs))
    model = MLPClassifier((64,), alpha=1, batch_size=batch, learning_rate_init=5e-4, random_state=0)
    random = np.random.default_rng(0)
    for _ in range(max(_EPOCHS, _FEWEST_STEPS * batch // len(inputs))):
        kept = random.random(inputs.shape, dtype=np.float32) > _DROPOUT
        sample_weight = (shares * weights[chosen]).astype(np.float32)
        model.partial_fit(inputs * kept / (1 - _DROPOUT), labels, classes=[0, 1, 2], sample_weight=sample_weight)
    (hidden, output), (hidden_biases, output_biases) = model.coefs_, model.intercepts_
    return Network(hidden / spread[:, None], hidden_biases - (mean / spread) @ hidden, output, output_biases)


def _fit_forest(
    bins: NDArray[np.intp], cuts: list[Matrix], targets: Matrix, weights: Weights, trees: int, rate: float
) -> Forest:
    splits = 2**_DEPTH - 1
    forest = Forest(
        np.zeros((trees, splits), dtype=np.int16),
        np.full((trees, splits), np.inf, dtype=np.float32),
        np.zeros((trees, splits + 1), dtype=np.float32),
    )
    chosen, labels, shares = _as_classes(np.column_stack([1 - targets, targets]))
    if len(set(labels)) < 2:
        ones = labels.sum()
        forest.leaves[0] = np.log((ones + 0.5) / (len(labels) - ones + 0.5))
        return forest
    model = HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=rate,
        max_depth=_DEPTH,
        max_leaf_nodes=20,
        max_features=0.3,
        l2_regularization=5,
        early_stopping=False,
        random_state=0,
    ).fit(bins[chosen], labels, shares * weights[chosen])

    def copy(tree: int, nodes: Any, source: int, node: int) -> None:
        found = nodes[source]
        if node >= splits:
            forest.leaves[tree, node - splits] = found["value"]
        elif found["is_leaf"]:
            copy(tree, nodes, source, 2 * node + 1)  # an infinite threshold sends every row this way
        else:
            forest.features[tree, node] = found["feature_idx"]
            forest.thresholds[tree, node] = cuts[found["feature_idx"]][int(found["num_threshold"])]
            copy(tree, nodes, found["left"], 2 * node + 1)
            copy(tree, nodes, found["right"], 2 * node + 2)

    # scikit-learn has no public view of these trees.
    for tree, (predictor,) in enumerate(model._predictors):
        copy(tree, predictor.nodes, 0, 0)
    forest.leaves[0] += model._baseline_prediction.item()
    return forest


def _as_classes(shares: Matrix) -> tuple[NDArray[np.intp], NDArray[np.intp], Matrix]:
    """A row that is partly in several classes becomes a weighted row in each. One with NaN shares becomes none."""
    chosen, labels = np.nonzero(shares > 0)
    return chosen, labels, shares[chosen, labels]
