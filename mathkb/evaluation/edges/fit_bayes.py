"""Fits the Naive Bayes extractor."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from mathkb.evaluation.edges.examples import LabelledArticle
from mathkb.evaluation.edges.targets import Targets
from mathkb.extractors.model_file import Arrays, pack_words
from mathkb.extractors.naive_bayes import BACKWARD, CLASSES, FORWARD, NO_EDGE, WINDOW, bags_of_words


def fit_naive_bayes(examples: Sequence[LabelledArticle]) -> Arrays:
    """Multinomial, with add-one smoothing. A stretch of text counts once for each pair that spans it."""
    pairs = np.zeros(len(CLASSES))
    counts: dict[str, np.ndarray] = {}
    for example in examples:
        bags = bags_of_words(example.article)
        spans = np.zeros((len(bags), len(CLASSES)))
        targets = Targets(example)
        for later in range(len(example.article.equations)):
            for earlier in range(max(0, later - WINDOW), later):
                forward = targets.edge(earlier, later)
                if not np.isnan(forward):
                    backward = min(targets.edge(later, earlier), 1 - forward)
                    weights = np.zeros(len(CLASSES))
                    weights[[NO_EDGE, FORWARD, BACKWARD]] = 1 - forward - backward, forward, backward
                    weights *= example.weight
                    spans[2 * earlier : 2 * later + 1] += weights
                    pairs += weights
        for bag, span in zip(bags, spans, strict=True):
            for word, count in Counter(bag).items() if span.any() else ():
                counts[word] = counts.get(word, 0) + count * span
    words = sorted(counts)
    smoothed = np.array([counts[word] for word in words]).reshape(-1, len(CLASSES)) + 1
    return {
        "words": pack_words(words),
        "log_likelihoods": np.log(smoothed / smoothed.sum(axis=0)).astype(np.float32),
        "log_priors": np.log((pairs + 1) / (pairs + 1).sum()),
    }
