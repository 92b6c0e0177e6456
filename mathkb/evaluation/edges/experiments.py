"""One extractor on some label files: its scores, and how they move with its threshold or the amount of training."""

import os
from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from mathkb.errors import InputError, UsageError
from mathkb.evaluation.edges.examples import Dataset, LabelSet
from mathkb.evaluation.edges.scores import EdgeScore, Predictions, Scorer, score
from mathkb.evaluation.edges.training import fit_folds, predict
from mathkb.extractors import Extraction, Extractor, rank_equations
from mathkb.extractors.learner import Learner
from mathkb.model import Article, Derivation
from mathkb.support.extras import import_extra

THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.94, 0.98, 1.0)
TRAINING_SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)

Curve = list[tuple[str, float, EdgeScore]]  # label set, value of the parameter, score


class Experiment(Struct, frozen=True):
    dataset: Dataset
    folds: int | None = None  # None tries the model as it is
    seed: int = 0

    @property
    def scored(self) -> list[LabelSet]:
        return [label_set for label_set in self.dataset.label_sets if not label_set.extra]

    @property
    def articles(self) -> list[str]:
        return sorted({article for label_set in self.scored for article in label_set.graphs})

    def predict(self, extractor: Extractor, share: float = 1.0) -> Predictions:
        found: dict[str, Extraction] = {}
        for fitted, articles in self._trials(extractor, share):
            found |= predict(fitted, articles)
        return found

    def seen_by(self, extractor: Extractor) -> list[str]:
        """The scored articles that the model was trained on, and on which its score means little."""
        if self.folds is not None or not isinstance(extractor, Learner):
            return []
        return sorted(set(extractor.model_file.articles).intersection(self.articles))

    def key_equations_from_gold(self, label_set: LabelSet) -> float | None:
        """The share of key equations that the ranking finds when it is given the labelled edges."""
        right = [
            rank_equations(
                [one for one in self.dataset.articles[article].equations if one.anchor in graph.equations],
                [Derivation(premise, result, 1.0, "") for premise, result in graph.edges],
            )[:1]
            == (graph.key_equation,)
            for article, graph in label_set.graphs.items()
            if graph.key_equation
        ]
        return round(sum(right) / len(right), 3) if right else None

    def sweep_threshold(self, extractor: Extractor, scorer: Scorer = "strict") -> Curve:
        if "threshold" not in extractor.__struct_fields__:
            raise UsageError(f"the {extractor.name} extractor has no threshold; use default or token-similarity")
        runs: dict[float, dict[str, Extraction]] = {value: {} for value in THRESHOLDS}
        for fitted, articles in self._trials(extractor):
            for value, found in runs.items():
                found |= predict(replace(fitted, threshold=value), articles)
        return self._curve(runs, scorer)

    def sweep_training_share(self, extractor: Extractor, scorer: Scorer = "strict") -> Curve:
        folded = replace(self, folds=self.folds or 5)
        return self._curve({share: folded.predict(extractor, share) for share in TRAINING_SHARES}, scorer)

    def _trials(self, extractor: Extractor, share: float = 1.0) -> Iterable[tuple[Extractor, list[Article]]]:
        if self.folds is None:
            return [(extractor, [self.dataset.articles[article] for article in self.articles])]
        return fit_folds(extractor, self.dataset.examples(), set(self.articles), self.folds, self.seed, share)

    def _curve(self, runs: Mapping[float, Predictions], scorer: Scorer) -> Curve:
        return [
            (label_set.name, value, score(label_set.graphs.values(), found, scorer))
            for label_set in self.scored
            for value, found in runs.items()
        ]


def plot_curve(curve: Curve, parameter: str, path: str | os.PathLike[str]) -> None:
    """Accuracy, precision, recall and F1 against the parameter, one panel for each label set."""
    names = list(dict.fromkeys(name for name, _, _ in curve))
    figure = import_extra("matplotlib.figure", "plots").Figure(figsize=(5 * len(names), 3.6), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names, strict=True):
        points = [(value, found) for labels, value, found in curve if labels == name]
        for metric in "accuracy", "precision", "recall", "f1":
            heights = [getattr(found, metric) for _, found in points]
            axes.plot([value for value, _ in points], heights, marker=".", label=metric)
        axes.set_title(name, parse_math=False)
        axes.set(xlabel=parameter, ylim=(0, 1))
        axes.legend()
    try:
        figure.savefig(path)
    except ValueError as error:
        raise InputError(f"{path}: {error}; end the name in .png, .svg or .pdf") from error
