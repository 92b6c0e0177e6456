"""Why a model gives a paper a class."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from mathkb.classify.features import Features
from mathkb.classify.model import Floats, Model
from mathkb.classify.reasons import Reason, gather
from mathkb.errors import NotFoundError, UsageError, did_you_mean
from mathkb.ingest.categories import canonical_category
from mathkb.model import Article
from mathkb.support.extras import import_extra

_SAMPLES = 2000
_MOST_SAMPLED = 300  # reasons; in a full text the faint others stay in every sample
_MASKS_AT_ONCE = 256


class Explanation(Struct, frozen=True):
    """An exact one is in log-odds: `bias`, the weights and `rest` sum to the class's. The others are in probability."""

    id: str
    label: str
    score: float
    method: str
    reasons: list[Reason]  # the strongest first, for or against
    bias: float | None = None
    rest: float = 0.0  # the summed weight of the reasons not shown


class Evidence:
    """One paper as a model sees it."""

    def __init__(self, model: Model, features: Features) -> None:
        self.model = model
        known, self._values, self._weights = model.lookup(features.counts(model.settings.features))
        self.reasons, self._owners = gather(features, known)
        self.scores = model.probabilities(self._values, self._weights)

    def scores_with(self, kept: NDArray[Any]) -> Floats:
        """The probabilities for each row of a mask over the reasons, as if the others were not in the paper."""
        blocks = np.split(kept, range(_MASKS_AT_ONCE, len(kept), _MASKS_AT_ONCE))
        values = (block[:, self._owners].astype(np.float32) * self._values for block in blocks)
        return np.vstack([self.model.probabilities(block, self._weights) for block in values])

    def weights(self, column: int, method: str = "exact") -> Floats:
        """Each reason's weight for one class."""
        shares = self._values / np.linalg.norm(self._values) * self._weights[:, column]
        exact = np.bincount(self._owners, shares).astype(np.float64)
        if method == "exact":
            return exact
        varied = np.sort(np.argsort(-np.abs(exact))[:_MOST_SAMPLED])

        def score(masks: NDArray[Any]) -> Floats:
            kept = np.ones((len(masks), len(exact)), dtype=bool)
            kept[:, varied] = masks
            return self.scores_with(kept)[:, column].astype(np.float64)

        sampled = np.zeros(len(exact))
        sampled[varied] = _SAMPLERS[method](score, len(varied))
        return sampled


def explain(
    model: Model, article: Article, label: str | None = None, *, method: str = "exact", top: int | None = 10
) -> Explanation | None:
    """The reasons for a class, by default the likeliest. None if the article has nothing that the model knows."""
    method = checked_method(method)
    asked = None if label is None else _column_of(model, label)
    evidence = Evidence(model, model.read(article))
    if not evidence.reasons:
        return None
    column = int(evidence.scores.argmax()) if asked is None else asked
    weights = evidence.weights(column, method)
    shown = np.argsort(-np.abs(weights), kind="stable")[:top]
    return Explanation(
        article.id,
        model.classes[column],
        round(float(evidence.scores[column]), 4),
        method,
        [replace(evidence.reasons[at], weight=round(float(weights[at]), 5)) for at in shown],
        round(float(model.bias[column]), 5) if method == "exact" else None,
        round(float(weights.sum() - weights[shown].sum()), 5),
    )


def checked_method(method: str) -> str:
    if method.lower() not in ("exact", *_SAMPLERS):
        raise UsageError(f"{method!r} is no way to explain; choose from exact, {', '.join(_SAMPLERS)}")
    return method.lower()


def _column_of(model: Model, label: str) -> int:
    name = canonical_category(label) or label.strip()
    if name not in model.classes:
        raise NotFoundError(
            f"the model has no class {label!r}{did_you_mean(label, model.classes)}; "
            f"its classes are {', '.join(model.classes)}"
        )
    return model.classes.index(name)


def _lime(score: Callable[[NDArray[Any]], Floats], size: int) -> Floats:
    """LIME's text explainer, on a text whose words are the reasons' numbers."""

    def score_texts(texts: list[str]) -> Floats:
        masks = np.zeros((len(texts), size), dtype=bool)
        for mask, text in zip(masks, texts, strict=True):
            mask[list(map(int, text.split()))] = True
        return score(masks)[:, None]

    explainer = import_extra("lime.lime_text", "explain").LimeTextExplainer(feature_selection="none", random_state=0)
    text = " ".join(map(str, range(size)))
    found = explainer.explain_instance(text, score_texts, labels=(0,), num_features=size, num_samples=_SAMPLES)
    weights = dict(found.as_list(0))
    return np.array([weights[str(number)] for number in range(size)])


def _shap(score: Callable[[NDArray[Any]], Floats], size: int) -> Floats:
    """Kernel SHAP, against the paper with all of these reasons taken out."""
    explainer = import_extra("shap", "explain").KernelExplainer(score, np.zeros((1, size)))
    state = np.random.get_state()
    np.random.seed(0)  # it draws from the global generator
    try:
        return np.asarray(explainer.shap_values(np.ones(size), nsamples=_SAMPLES, l1_reg=False, silent=True))
    finally:
        np.random.set_state(state)


_SAMPLERS = {"lime": _lime, "shap": _shap}
