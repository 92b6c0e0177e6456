"""Fits the model that scores dependencies between statements."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from mathkb.evaluation.edges.estimators import fit_forest, fit_linear
from mathkb.extractors.dependencies.candidates import PremiseCandidate
from mathkb.extractors.dependencies.features import candidates_of
from mathkb.extractors.dependencies.model import DependencyModel, as_rows
from mathkb.extractors.dependencies.neighbours import LIKELY
from mathkb.extractors.dependencies.notation import pieces_of
from mathkb.extractors.dependencies.owners import owners_of
from mathkb.extractors.dependencies.terms import words_of
from mathkb.extractors.learned.scorers import compressed
from mathkb.model import Article

Pair = tuple[str, str]  # (premise, result)

_FEWEST_PAPERS = 4
_TYPICAL_EDGES = 400


class LabelledCandidate(Struct, frozen=True):
    candidate: PremiseCandidate
    is_edge: bool
    weight: float


def commonness_in(articles: Sequence[Article]) -> dict[str, float]:
    """The share of the articles that hold each word, and each piece of notation."""
    holders: Counter[str] = Counter()
    for article in articles:
        formulas = {*chain.from_iterable(one.maths for one in article.sentences), *(e.latex for e in article.equations)}
        holders.update({f"${piece}" for latex in formulas for piece in pieces_of(latex)})
        holders.update({word for sentence in article.sentences for word in words_of(sentence.text)})
    return {item: count / len(articles) for item, count in sorted(holders.items()) if count >= _FEWEST_PAPERS}


def from_graph(article: Article, edges: Iterable[Pair], commonness: Mapping[str, float]) -> list[LabelledCandidate]:
    """Candidates labelled by a whole graph over the statements' `\\label`s.

    A statement with no premise at all is taken as unmarked. A term that recurs a hundred times shows one habit of its
    authors, so its uses share their weight; and a large graph counts for little more than a small one.
    """
    anchors = {label: statement.anchor for statement in article.statements for label in statement.aliases}
    wanted = {(anchors.get(premise), anchors.get(result)) for premise, result in edges}
    labelled, marked = set(anchors.values()), {result for _, result in wanted}
    found = candidates_of(article, owners_of(article), commonness)
    found = [one for one in found if one.premise.anchor in labelled and one.result.anchor in labelled]
    uses = Counter((one.premise.anchor, one.key) for one in found)
    examples = [
        LabelledCandidate(
            one,
            (one.premise.anchor, one.result.anchor) in wanted,
            (_TYPICAL_EDGES / len(wanted) / (uses[one.premise.anchor, one.key] if one.key else 1)) ** 0.5,
        )
        for one in found
        if one.result.anchor in marked
    ]
    return _balanced(examples)


def _balanced(examples: Sequence[LabelledCandidate]) -> list[LabelledCandidate]:
    """Projects differ in how many uses of a term they mark. Evening that out teaches which uses, not how many."""
    mass = {True: 1.0, False: 1.0}
    for one in examples:
        if one.candidate.is_implicit and one.candidate.features["guess"] > LIKELY:
            mass[one.is_edge] += one.weight
    return [
        replace(one, weight=one.weight * (mass[not one.is_edge] / mass[one.is_edge]) ** 0.5)
        if one.candidate.is_implicit
        else one
        for one in examples
    ]


def from_verdicts(
    article: Article, verdicts: Mapping[Pair, bool], commonness: Mapping[str, float]
) -> list[LabelledCandidate]:
    """Candidates labelled one by one, by their anchors."""
    pairs = (
        (one, (one.premise.anchor, one.result.anchor)) for one in candidates_of(article, owners_of(article), commonness)
    )
    return [LabelledCandidate(one, verdicts[pair], 1.0) for one, pair in pairs if pair in verdicts]


def fit_dependencies(examples: Sequence[LabelledCandidate], commonness: dict[str, float]) -> DependencyModel:
    features = sorted({name for example in examples for name in example.candidate.features})
    rows = as_rows([example.candidate for example in examples], features)
    targets = np.array([example.is_edge for example in examples], dtype=np.float32)
    weights = np.array([example.weight for example in examples])
    linear = fit_linear(np.column_stack([np.ones(len(rows)), compressed(rows)]), targets, weights, tolerance=1e-4)
    forest = fit_forest(rows, targets, weights, trees=60, rate=0.08)
    return DependencyModel(features, commonness, forest, linear.astype(np.float32))
