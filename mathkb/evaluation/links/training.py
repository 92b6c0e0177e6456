"""Fits the identifier model: the ranker from labelled symbols, and the senses from judged items."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from mathkb.errors import InputError
from mathkb.evaluation.links.equations import LabelledPaper, is_right
from mathkb.evaluation.links.network import fit_network
from mathkb.linking.formulas import matcher_for
from mathkb.linking.identifiers.candidates import Candidates
from mathkb.linking.identifiers.choices import choose
from mathkb.linking.identifiers.descriptions import Description
from mathkb.linking.identifiers.names import name_of
from mathkb.linking.identifiers.pairs import Pairs, find_uses, pair_up
from mathkb.linking.identifiers.ranker import IdentifierModel
from mathkb.linking.identifiers.scopes import Scopes
from mathkb.linking.identifiers.senses import SenseChooser
from mathkb.linking.identifiers.usage import Usage
from mathkb.linking.phrases import article_subjects
from mathkb.linking.phrases.scanner import scanner
from mathkb.linking.vocabulary import Vocabulary, built_in_vocabulary
from mathkb.linking.vocabulary.context import Context
from mathkb.support.files import replacing


class Rows(Struct, frozen=True):
    """The candidates of one paper's labelled symbols."""

    pairs: Pairs
    names: list[tuple[str, ...]]  # the right ones, for each use
    symbols: int  # how many have a name, those that no use lists included

    @property
    def is_right(self) -> NDArray[np.bool_]:
        rows = zip(self.pairs.candidate_of, self.pairs.use_of, strict=True)
        return np.array([is_right(self.pairs.candidates[one].name.text, self.names[use]) for one, use in rows])

    def count_names(self, model: IdentifierModel, least: float) -> Counter[str]:
        chosen = zip(choose(self.pairs, model), self.names, strict=True)
        given = [
            is_right(one.candidate.name.text, names)
            for one, names in chosen
            if names and one and one.probability >= least
        ]
        return Counter(symbols=self.symbols, named=len(given), right=sum(given))


class SenseLabel(Struct, frozen=True):
    """Whether an item is what a symbol with this name stands for."""

    name: str
    symbol: str
    subjects: tuple[str, ...]
    qid: str
    right: bool


def rows_of(paper: LabelledPaper, usage: Usage, descriptions: list[Description]) -> Rows | None:
    """None if no labelled symbol has a candidate."""
    article, vocabulary = paper.article, built_in_vocabulary()
    subjects = article_subjects(article, vocabulary)
    candidates = Candidates(descriptions, vocabulary, subjects, usage, scanner(vocabulary).scan(article).context)
    pairs = pair_up(Scopes(article), list(find_uses(article, candidates, matcher_for(vocabulary))), candidates)
    wanted = {}
    for number, use in enumerate(pairs.uses):
        names = paper.names.get(use.equation.anchor) if use.equation else None
        if names is not None and (use.symbol in names or (use.in_script and paper.is_whole)):
            wanted[number] = names.get(use.symbol, ())
    rows = np.flatnonzero(np.isin(pairs.use_of, list(wanted)))
    used, candidate_of = np.unique(pairs.candidate_of[rows], return_inverse=True)
    kept = Pairs(
        [pairs.uses[number] for number in wanted],
        [pairs.candidates[number] for number in used],
        np.searchsorted(list(wanted), pairs.use_of[rows]),
        candidate_of,
        pairs.features[rows],
    )
    named = sum(bool(names) for symbols in paper.names.values() for names in symbols.values())
    return Rows(kept, list(wanted.values()), named) if len(rows) else None


def fit_ranker(papers: Sequence[Rows], usage: Usage, senses: dict[str, float]) -> IdentifierModel:
    if not papers:
        raise InputError("no labelled symbol has a candidate name, so there is nothing to learn; give more labels")
    firsts = np.cumsum([0, *(len(rows.names) for rows in papers)])
    uses = np.concatenate([rows.pairs.use_of + first for rows, first in zip(papers, firsts, strict=False)])
    hidden, output = fit_network(
        np.vstack([rows.pairs.features for rows in papers]),
        np.unique(uses, return_inverse=True)[1],
        np.concatenate([rows.is_right for rows in papers]),
    )
    return IdentifierModel(
        usage, hidden.astype(float).round(3).tolist(), output.astype(float).round(4).tolist(), senses
    )


def sense_examples(labels: Iterable[SenseLabel], vocabulary: Vocabulary) -> Iterator[tuple[tuple[str, ...], bool]]:
    """The features of each judged item that the vocabulary offers for its name, and whether it is right."""
    for label in labels:
        chooser = SenseChooser(Context([], np.zeros(0, np.intp), []), vocabulary, label.subjects, {})
        readings = chooser.readings(name_of(label.name), label.symbol, None)
        if reading := next((one for one in readings if one.concept.qid == label.qid), None):
            yield reading.features, label.right


def fit_senses(examples: Sequence[tuple[tuple[str, ...], bool]]) -> dict[str, float]:
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([dict.fromkeys(features, 1) for features, _ in examples])
    regression = LogisticRegression(C=1.5, fit_intercept=False, max_iter=1000, tol=1e-6)
    regression.fit(matrix, [right for _, right in examples])
    weights = zip(vectorizer.feature_names_, regression.coef_[0], strict=True)
    return {feature: round(float(weight), 2) for feature, weight in weights if abs(weight) > 0.02}


def write_model(model: IdentifierModel, path: Path) -> None:
    try:
        with replacing(path) as scratch:
            scratch.write_bytes(msgspec.json.encode(model) + b"\n")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; name a file in a folder that you can write to") from error
