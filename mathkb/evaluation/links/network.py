"""Fits the ranker's network: the right candidates of each use should share its probability."""

import numpy as np
from numpy.typing import NDArray

from mathkb.linking.arrays import Floats, Integers
from mathkb.linking.identifiers.ranker import shares

_MEMBERS, _UNITS = 3, 16  # several small networks, averaged into one, vary less than a large one
_STEPS, _RATE, _DECAY = 150, 0.02, 1e-3


def fit_network(features: Floats, use_of: Integers, is_right: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """The hidden and output weights, each with its biases last. A use with no right row should choose none."""
    mean = features.mean(axis=0)
    inputs = np.hstack([features - mean, np.ones((len(features), 1), np.float32)])
    members = [_fit_member(inputs, use_of, is_right, seed) for seed in range(_MEMBERS)]
    hidden = np.hstack([one for one, _ in members])
    hidden[-1] -= mean @ hidden[:-1]
    output = np.concatenate([*(one[:-1] for _, one in members), [sum(one[-1] for _, one in members)]])
    return hidden, np.asarray(output / _MEMBERS, np.float32)


def _fit_member(inputs: Floats, use_of: Integers, is_right: NDArray[np.bool_], seed: int) -> tuple[Floats, Floats]:
    """Adam on the whole set, with weight decay."""
    random = np.random.default_rng(seed)
    weights = [random.normal(0, 0.1, size).astype(np.float32) for size in ((inputs.shape[1], _UNITS), _UNITS + 1)]
    means, squares = ([np.zeros_like(one) for one in weights] for _ in range(2))
    hidden, output = weights
    uses = len(np.unique(use_of))
    for step in range(1, _STEPS + 1):
        active = np.maximum(inputs @ hidden, 0)
        predicted = shares(active @ output[:-1] + output[-1], use_of)
        right = predicted * is_right
        error = ((predicted - right / (np.bincount(use_of, right)[use_of] + 1e-12)) / uses).astype(np.float32)
        gradients = inputs.T @ (np.outer(error, output[:-1]) * (active > 0)), np.append(error @ active, error.sum())
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            gradient += _DECAY * weight
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            rate = _RATE * min(1, 2 - 2 * step / _STEPS)
            weight -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return hidden, output
