"""Papers as the rows of a matrix."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import numpy as np
from scipy import sparse

from mathkb.classify.features import EMPHASIS, PAIR
from mathkb.classify.learners import Matrix
from mathkb.classify.model import Floats

_PAIRS_PER_WORD = 4  # a pair of words earns its place in a small model when it is this much commoner than a word


def count_matrix(papers: Iterable[Mapping[str, int]]) -> tuple[Matrix, list[str]]:
    """One row a paper, and the feature of each column."""
    columns: defaultdict[str, int] = defaultdict(count().__next__)
    indices, counts, ends = array("i"), array("f"), array("i", [0])
    for features in papers:
        indices.extend(map(columns.__getitem__, features))
        counts.extend(features.values())
        ends.append(len(indices))
    return sparse.csr_array((counts, indices, ends), shape=(len(ends) - 1, len(columns))), list(columns)


def commonest(counts: Matrix, features: Sequence[str], most: int) -> tuple[Matrix, list[str]]:
    """Without the features that too few papers share. No label is looked at, so calibration stays honest."""
    papers = np.bincount(counts.indices, minlength=len(features))
    is_pair = np.array([feature[0] == PAIR for feature in features], dtype=bool)
    worth = np.where(papers >= 2 + is_pair, papers / np.where(is_pair, _PAIRS_PER_WORD, 1), 0)
    kept = np.argsort(-worth, kind="stable")[: min(most, np.count_nonzero(worth))]
    return counts[:, kept], [features[column] for column in kept]


def tf_idf_scale(counts: Matrix, features: Sequence[str]) -> Floats:
    papers = np.bincount(counts.indices, minlength=len(features))
    rarity = 1 + np.log((1 + counts.shape[0]) / (1 + papers))
    return np.asarray(rarity * [EMPHASIS[feature[0]] for feature in features], dtype=np.float32)


def unit_rows(counts: Matrix, scale: Floats) -> Matrix:
    """What `Model.lookup` and `Model.probabilities` do for one paper."""
    rows = counts.copy()
    rows.data = (1 + np.log(rows.data)) * scale[rows.indices]
    rows.data /= np.repeat(np.sqrt((rows * rows).sum(axis=1)), np.diff(rows.indptr))
    return rows


def target_matrix(labels: Sequence[Sequence[str]], classes: Sequence[str], secondary: float) -> Floats:
    """1 for a paper's first label, and `secondary` for the others."""
    columns = {label: column for column, label in enumerate(classes)}
    targets = np.zeros((len(labels), len(classes)), dtype=np.float32)
    for row, stated in enumerate(labels):
        for rank, label in enumerate(stated):
            if label in columns:
                targets[row, columns[label]] = secondary if rank else 1
    return targets


def frequent_labels(labels: Iterable[Iterable[str]], least: int) -> list[str]:
    counts = Counter(label for stated in labels for label in stated)
    return sorted(label for label, papers in counts.items() if papers >= least)
