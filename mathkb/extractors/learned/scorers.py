"""Boosted decision trees and a small neural network, held as arrays and run on numpy."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from mathkb.extractors.learned.wording import Matrix

_BATCH = 128  # rows at a time, so that the work stays in the processor's cache


class Forest(Struct, frozen=True):
    """Complete binary trees, a row each. Node n sends a value above its threshold to 2n + 2, and others to 2n + 1."""

    features: NDArray[np.int16]
    thresholds: Matrix
    leaves: Matrix

    def probabilities(self, rows: Matrix) -> Matrix:
        batches = [self._walk(rows[start : start + _BATCH]) for start in range(0, len(rows), _BATCH)]
        probabilities: Matrix = 1 / (1 + np.exp(-np.concatenate(batches)))
        return probabilities

    def _walk(self, rows: Matrix) -> Matrix:
        trees, splits = self.features.shape
        tree = np.arange(trees, dtype=np.int32)
        roots = tree * splits
        row_starts = np.arange(0, rows.size, rows.shape[1], dtype=np.int32)[:, None]
        node = 1 + (rows[:, self.features[:, 0]] > self.thresholds[:, 0]).astype(np.int32)
        for _ in range(splits.bit_length() - 1):
            at = roots + node
            node += node + 1 + (rows.take(row_starts + self.features.take(at)) > self.thresholds.take(at))
        total: Matrix = self.leaves.take(roots + tree + node - splits).sum(axis=1)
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
