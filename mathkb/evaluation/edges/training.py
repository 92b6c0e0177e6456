"""Fits an extractor that learns, and tries it on articles that it was not fitted to."""

import hashlib
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from mathkb.errors import InputError, UsageError
from mathkb.evaluation.edges.examples import LabelledArticle
from mathkb.evaluation.edges.fit_bayes import fit_naive_bayes
from mathkb.evaluation.edges.fit_learned import fit_learned
from mathkb.extractors import Extraction, Extractor
from mathkb.extractors.learner import Learner
from mathkb.extractors.llm import UnusableReplyError
from mathkb.extractors.model_file import Arrays, write_model
from mathkb.model import Article

_FITTERS: dict[str, Callable[[Sequence[LabelledArticle]], Arrays]] = {
    "default": fit_learned,
    "naive-bayes": fit_naive_bayes,
}


def train(extractor: Extractor, examples: Sequence[LabelledArticle], path: str | os.PathLike[str]) -> Learner:
    """Write a model file, the same for the same examples, and return the extractor that uses it."""
    if not isinstance(extractor, Learner):
        raise UsageError(f"the {extractor.name} extractor does not learn; use default, hybrid or naive-bayes")
    if not any(graph.edges for example in examples for graph in example.graphs):
        raise InputError("the training labels hold no edges; label more articles")
    arrays = _FITTERS[extractor.model_kind](examples)
    write_model(Path(path), extractor.model_kind, [example.article.id for example in examples], arrays)
    return extractor.with_model(os.fspath(path))


def predict(extractor: Extractor, articles: Iterable[Article]) -> dict[str, Extraction]:
    """A reply that a language model garbles counts as no edges, so that it lowers the score."""
    predictions = {}
    for article in articles:
        try:
            predictions[article.id] = extractor.extract(article)
        except UnusableReplyError as error:
            predictions[article.id] = Extraction(warnings=(str(error),))
    return predictions


def fit_folds(
    extractor: Extractor,
    examples: Sequence[LabelledArticle],
    scored: Collection[str],
    folds: int = 5,
    seed: int = 0,
    share: float = 1.0,
) -> Iterator[tuple[Extractor, list[Article]]]:
    """Split the articles of `scored` into folds, each with a model that has seen none of its articles' labels.

    The model of a fold is fitted to every example outside it, or to that `share` of them.
    """
    if not 2 <= folds <= len(scored):
        raise UsageError(f"{len(scored)} articles cannot be split into {folds} folds; give fewer folds, at least 2")
    shuffled = sorted(examples, key=lambda example: hashlib.sha256(f"{seed} {example.article.id}".encode()).digest())
    tested = [example.article for example in shuffled if example.article.id in scored]
    with TemporaryDirectory() as folder:
        for fold in range(folds):
            held_out = {article.id for article in tested[fold::folds]}
            rest = [example for example in shuffled if example.article.id not in held_out]
            fitted = train(extractor, rest[: max(1, round(share * len(rest)))], Path(folder, f"{fold}.npz"))
            yield fitted, tested[fold::folds]
