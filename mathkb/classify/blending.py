"""Several linear learners → one calibrated linear model.

Each learner scores papers that it has not seen. A logistic regression on those scores then gives honest
probabilities, and since it is linear too, the whole folds into one matrix.

A small neural network blends no better, and would have no exact explanation.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.optimize import minimize

from mathkb.classify.learners import Fit, Matrix
from mathkb.classify.model import Floats, squash

_MIXING_PENALTY = 3.0
_BIAS_PENALTY = 0.5
_USUAL_SAY = 12.0  # of all views together; it decides where there are too few papers to measure it
_SAY_PENALTY = 0.01
_ROUNDS = 120


class FeatureView(Struct, frozen=True):
    """One learner's weights, averaged over the folds, and its scores for the labelled papers when they were unseen."""

    weights: Floats
    bias: Floats
    unseen: Floats

    def through(self, mapping: Floats) -> "FeatureView":
        return FeatureView(self.weights @ mapping, self.bias @ mapping, self.unseen @ mapping)


def cross_fit(fit: Fit, rows: Matrix, targets: Floats, folds: NDArray[np.intp]) -> FeatureView:
    """Rows past the end of `folds` have no label to be scored on, and teach every fold."""
    count = int(folds.max()) + 1
    weights = np.zeros((rows.shape[1], targets.shape[1]), dtype=np.float32)
    bias = np.zeros(targets.shape[1], dtype=np.float32)
    unseen = np.zeros((len(folds), targets.shape[1]), dtype=np.float32)
    for fold in range(count):
        held = np.flatnonzero(folds == fold)
        taught = np.setdiff1d(np.flatnonzero(targets.any(axis=1)), held)
        if len(taught):
            fold_weights, fold_bias = fit(rows[taught], targets[taught])
            unseen[held] = rows[held] @ fold_weights + fold_bias
            weights += fold_weights
            bias += fold_bias
    return FeatureView(weights / count, bias / count, unseen)


def blend(
    voters: Sequence[FeatureView], mixed: Sequence[FeatureView], targets: Floats, *, multi_label: bool
) -> tuple[Floats, Floats]:
    """Each voter scores the classes themselves and gets one say. Any score of a mixed view may bear on any class."""
    papers, classes = targets.shape
    votes = np.stack([view.unseen for view in voters])
    extra = np.hstack([np.ones((papers, 1), dtype=np.float32), *(view.unseen for view in mixed)])
    shares = (targets.sum(axis=0) + 0.5) / (papers + 1)
    prior = np.log(shares / (1 - shares)) if multi_label else np.zeros(classes)
    start = np.concatenate(
        [np.full(len(voters), _USUAL_SAY / len(voters)), prior, np.zeros(extra[0, 1:].size * classes)]
    )
    penalty = np.repeat([_SAY_PENALTY, _BIAS_PENALTY], [len(voters), classes])
    penalty = np.pad(penalty, (0, len(start) - len(penalty)), constant_values=_MIXING_PENALTY)

    def parts(parameters: Floats) -> tuple[Floats, Floats]:
        single = parameters.astype(np.float32)
        return single[: len(voters)], single[len(voters) :].reshape(-1, classes)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        say, mixing = parts(parameters)
        scores = squash(np.tensordot(say, votes, 1) + extra @ mixing, multi_label=multi_label)
        errors = scores - targets
        likelihoods = 1 - np.abs(errors) if multi_label else (scores * targets).sum(axis=1)
        pull = penalty * (parameters - start)
        value = pull @ (parameters - start) / 2 - np.log(likelihoods + 1e-9).sum(dtype=np.float64)
        return float(value), np.concatenate([np.tensordot(votes, errors, 2), (extra.T @ errors).ravel()]) + pull

    # With a handful of papers, unseen scores can point the wrong way by chance. A voter is never turned against itself.
    bounds = [(0.1, None)] * len(voters) + [(None, None)] * (len(start) - len(voters))
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": _ROUNDS})
    say, mixing = parts(found.x)
    weights, bias = np.zeros_like(voters[0].weights), mixing[0].copy()
    for share, view in zip(say, voters, strict=True):
        weights += share * view.weights
        bias += share * view.bias
    for view, block in zip(mixed, np.split(mixing[1:], np.cumsum([len(v.bias) for v in mixed])), strict=False):
        weights += view.weights @ block
        bias += view.bias @ block
    return weights, bias
