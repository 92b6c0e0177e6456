"""Labelled papers → a Model."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from mathkb.classify import doc2vec, learners
from mathkb.classify.blending import FeatureView, blend, cross_fit
from mathkb.classify.corpus import distinct, has_text
from mathkb.classify.features import Features
from mathkb.classify.learners import Matrix
from mathkb.classify.matrices import commonest, count_matrix, frequent_labels, target_matrix, tf_idf_scale, unit_rows
from mathkb.classify.model import Floats, Header, Model
from mathkb.classify.settings import Settings, labels_of
from mathkb.errors import InputError
from mathkb.model import Article

LEAST_EXAMPLES = 3
_LEAST_FOR_A_HELPER = 20  # papers of an arXiv category, for its scores to help at another level
_MOST_WEIGHTS = 10_000_000
_LARGE_CORPUS = 5000
_MOSTLY = 0.9
_LEVEL_NAMES = {"archive": "arXiv category", "category": "arXiv category", "msc": "MSC code"}


def train(
    articles: Iterable[Article],
    settings: Settings | None = None,
    warn: Callable[[str], None] = lambda _: None,
    read: Callable[[Article, bool], Features] = Features,
) -> Model:
    """Only stated categories are learnt from. `warn` hears of the papers left out; `read` may reuse features."""
    settings = settings or Settings()
    papers, helpers, classes = _examples(list(articles), settings, warn)
    if settings.text == "auto":
        bodies = sum(bool(paper.sentences) for paper in papers)
        settings = replace(settings, text="full" if bodies >= _MOSTLY * len(papers) else "abstract")
    excerpts = (read(paper, settings.text == "full") for paper in [*papers, *helpers])
    counts, features = count_matrix(found.counts(settings.features) for found in excerpts)
    counts, features = commonest(counts, features, settings.max_features or _MOST_WEIGHTS // len(classes))
    if not features:
        wanted = " or ".join(settings.features)
        raise InputError(f"no two papers have any {wanted} in common; give more papers, or other --features")

    labels = [labels_of(paper, settings.level) for paper in papers]
    targets = target_matrix(labels, classes, secondary=settings.multi_label)
    folds = _folds([stated[0] for stated in labels])
    if settings.encoding == "doc2vec":
        scale: Floats = np.ones(len(features), dtype=np.float32)
        embedding = doc2vec.embedding(counts)
        rows = unit_rows(counts, scale) @ embedding
        spread = np.sqrt((rows**2).sum(axis=1).mean()) + 1e-9
        rows, embedding = rows / spread, embedding / spread
    else:
        scale = tf_idf_scale(counts, features)
        rows = unit_rows(counts, scale)

    if settings.learner == "blend":
        categories = [labels_of(paper, "category") for paper in [*papers, *helpers]]
        voters, mixed = _views(rows, labels, classes, categories, folds, settings)
    else:
        fit = learners.svc if settings.learner == "svc" else learners.logistic
        voters, mixed = [cross_fit(fit, rows, targets, folds)], []
    weights, bias = blend(voters, mixed, targets, multi_label=settings.multi_label)
    if settings.encoding == "doc2vec":
        weights = embedding @ weights
    if not settings.multi_label:
        weights -= weights.mean(axis=1, keepdims=True)  # changes no score, and makes a weight read "for" or "against"
    primary = Counter(stated[0] for stated in labels)
    return Model(Header(settings, classes, [primary[label] for label in classes], features), scale, weights, bias)


def _examples(
    given: Sequence[Article], settings: Settings, warn: Callable[[str], None]
) -> tuple[list[Article], list[Article], list[str]]:
    """The papers to learn from, those that only have an arXiv category to help with, and the classes."""
    name = _LEVEL_NAMES[settings.level]
    readable = list(filter(has_text, given))
    usable = distinct(readable)
    stated = [labels_of(paper, settings.level) for paper in usable]
    counted = stated if settings.multi_label else [labels[:1] for labels in stated]
    classes = frequent_labels(counted, LEAST_EXAMPLES)
    if not any(stated):
        raise InputError(
            f"no paper has both a text and a stated {name}; give records with `title`, `abstract` and "
            f"`{'msc' if settings.level == 'msc' else 'categories'}`, or papers together with such a file"
        )
    if len(classes) < 2:
        sizes = Counter(label for labels in counted for label in labels).most_common(5)
        raise InputError(
            f"training needs two classes with at least {LEAST_EXAMPLES} papers each, and there are only "
            f"{', '.join(f'{size} of {label}' for label, size in sizes)}; give more papers, or another --level"
        )
    known = set(classes)
    papers = [paper for paper, labels in zip(usable, counted, strict=True) if known.intersection(labels)]
    others = [paper for paper, labels in zip(usable, counted, strict=True) if not known.intersection(labels)]
    rare = sorted({label for labels in counted for label in labels} - known)
    for number, reason in (
        (len(given) - len(readable), "no title or abstract"),
        (len(readable) - len(usable), "given twice"),
        (sum(not labels for labels in stated), f"no stated {name}"),
    ):
        if number:
            warn(f"{number:,} of {len(given):,} papers are not examples: {reason}")
    if rare:
        warn(f"classes with fewer than {LEAST_EXAMPLES} papers are left out: {', '.join(rare)}")
    helps = settings.learner == "blend" and settings.level == "msc"
    return papers, [paper for paper in others if helps and labels_of(paper, "category")], classes


def _folds(primary: Sequence[str]) -> NDArray[np.intp]:
    """Each class is dealt out evenly. A small corpus gets more folds, since it can spare fewer papers."""
    order = np.lexsort((np.random.default_rng(0).random(len(primary)), np.array(primary)))
    return np.argsort(order) % (4 if len(primary) > _LARGE_CORPUS else min(10, len(primary)))


def _views(
    rows: Matrix,
    labels: Sequence[Sequence[str]],
    classes: Sequence[str],
    categories: Sequence[Sequence[str]],
    folds: NDArray[np.intp],
    settings: Settings,
) -> tuple[list[FeatureView], list[FeatureView]]:
    """Learners that err in different ways. Cross-lists and the finer arXiv categories teach them too."""
    counting = settings.encoding == "tfidf"  # naive Bayes and the centroids need values that are never negative
    primary, soft = target_matrix(labels, classes, 0), target_matrix(labels, classes, 0.4)
    # The time of a ridge grows with the classes, so the many categories get one that is halfway between the two.
    lessons = [soft] if settings.level == "category" else [primary, np.ceil(soft)]
    voters = [cross_fit(learners.ridge, rows, targets, folds) for targets in lessons]
    if counting:
        voters.append(cross_fit(learners.naive_bayes, rows, soft, folds))
    mixed = list(voters)
    if counting:
        voters.append(cross_fit(learners.centroid, rows, soft, folds))

    finer = frequent_labels(categories[: len(labels)], _LEAST_FOR_A_HELPER)
    if settings.level != "category" and len(finer) > 1:
        fine = target_matrix(categories, finer, 0.5)
        helper = cross_fit(learners.ridge, rows, fine, _fewer(folds))
        both = fine[: len(labels)]
        voters.append(helper.through(both.T @ primary / (both.sum(axis=0)[:, None] + 1)))
        mixed.append(helper)
        if counting:
            mixed.append(cross_fit(learners.naive_bayes, rows, fine, _fewer(folds)))
    return voters, mixed


def _fewer(folds: NDArray[np.intp]) -> NDArray[np.intp]:
    return folds % 5
