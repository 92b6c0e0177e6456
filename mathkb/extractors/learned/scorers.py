"""Boosted decision trees and a small neural network, held as arrays and run on numpy."""

from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from mathkb.extractors.learned.wording import Matrix

_BATCH = 1024  # rows at a time, so that the work stays in the processor's cache


class Forest(Struct, frozen=True, dict=True):
    """Complete binary trees, a row each. Node n sends a value above its threshold to 2n + 2, and others to 2n + 1."""

    features: NDArray[np.int16]
    thresholds: Matrix
    leaves: Matrix

    def probabilities(self, rows: Matrix) -> Matrix:
        batches = [self._log_odds(rows[start : start + _BATCH]) for start in range(0, len(rows), _BATCH)]
        probabilities: Matrix = 1 / (1 + np.exp(-np.concatenate(batches)))
        return probabilities

    @cached_property
    def _tests(self) -> tuple[NDArray[np.intp], Matrix, NDArray[np.intp]]:
        """The distinct tests' features and thresholds, and the test that each node of each tree makes."""
        # A complex number holds both halves of a test, and sorts far faster than a row of two.
        both = np.column_stack([self.features.T.ravel(), self.thresholds.T.ravel()]).astype(np.float32)
        tests, of_node = np.unique(both.view(np.complex64).ravel(), return_inverse=True)
        return tests.real.astype(np.intp), tests.imag[:, None], of_node.reshape(self.features.T.shape)

    def _log_odds(self, rows: Matrix) -> Matrix:
        """Walks all trees at once, with a bit for each row: which rows reach each node, level by level."""
        features, thresholds, of_node = self._tests
        passed = np.packbits(rows.T[features] > thresholds, axis=1)
        trees, leaves = self.leaves.shape
        reach = np.full((1, trees, passed.shape[1]), 255, dtype=np.uint8)
        leaf = np.zeros((trees, len(rows)), dtype=np.uint8)
        while len(reach) < leaves:
            right = reach & passed[of_node[len(reach) - 1 : 2 * len(reach) - 1]]
            leaf += leaf + np.unpackbits(np.bitwise_or.reduce(right), axis=1, count=len(rows))
            reach = np.stack([reach ^ right, right], axis=1).reshape(-1, *reach.shape[1:])
        total: Matrix = self.leaves.take(leaf + np.arange(0, self.leaves.size, leaves)[:, None]).sum(axis=0)
        return total


class Network(Struct, frozen=True):
    """One hidden layer. Its classes are an edge forward, an edge backward, and none."""

    hidden_weights: Matrix
    hidden_biases: Matrix
    output_weights: Matrix
    output_biases: Matrix

    def probabilities(self, rows: Matrix) -> Matrix:
        # einsum stays on this thread, where a matrix product would wake a pool of them in every worker process.
        hidden = np.maximum(np.einsum("ij,jk->ik", compressed(rows), self.hidden_weights) + self.hidden_biases, 0)
        scores = np.einsum("ij,jk->ik", hidden, self.output_weights) + self.output_biases
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        probabilities: Matrix = odds[:, :2] / odds.sum(axis=1, keepdims=True)
        return probabilities


def compressed(rows: Matrix) -> Matrix:
    """Counts and distances on a logarithmic scale, which suits a network better."""
    logarithms: Matrix = np.sign(rows) * np.log1p(np.abs(rows))
    return logarithms
