"""Builds the identifier model: word classes from abstracts, heads from full texts, weights from Symlink's labels."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from mathkb.errors import InputError
from mathkb.evaluation.links.lexicon import learn_word_classes
from mathkb.evaluation.links.scores import same_head
from mathkb.evaluation.links.sets import Document, read_set
from mathkb.ingest import Source, find_sources, read
from mathkb.ingest.metadata import read_metadata
from mathkb.linking.identifiers.candidates import OUTRIGHT, Candidate, find_candidates
from mathkb.linking.identifiers.model import IdentifierModel
from mathkb.model import Article
from mathkb.support.files import replacing

ABSTRACTS = "corpus/abstracts.jsonl.gz"
PAPERS = "corpus/fulltext/latex.tar.xz"
LABELS = "linking/symlink/train"
_LEAST_PAPERS = 4  # that a feature must occur in
_REGULARISATION = 0.15
# Symlink leaves many plain definitions unlabelled, so a symbol with no description is weak evidence against a
# candidate, and weaker still where no symbol of the paragraph has one.
_SILENCE = {True: 0.4, False: 0.15}
# In "the function f is the density" it labels one phrase at most, though both are true.
_OUTRIGHT_DOUBT = 0.2


class LinkExample(Struct, frozen=True):
    candidate: Candidate
    is_right: bool
    weight: float
    paper: str


def train(data: Path) -> IdentifierModel:
    for part in (ABSTRACTS, PAPERS, LABELS):
        if not (data / part).exists():
            raise InputError(f"{data / part} is missing; the folder must hold {ABSTRACTS}, {PAPERS} and {LABELS}")
    model = IdentifierModel(words=learn_word_classes(record.abstract for record in read_metadata(data / ABSTRACTS)))
    model = replace(model, heads=learn_heads(_papers(data / PAPERS), model))
    return fit(list(examples(read_set(data / LABELS), model)), model)


def write_model(model: IdentifierModel, path: Path) -> None:
    try:
        with replacing(path) as scratch:
            scratch.write_bytes(msgspec.json.format(msgspec.json.encode(model, order="sorted"), indent=1) + b"\n")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; name a file in a folder that you can write to") from error


def learn_heads(articles: Iterable[Article], model: IdentifierModel) -> dict[str, int]:
    """Papers say both "m is the mass" and "the mass m". They say "the limit N → ∞", but seldom "N is the limit"."""
    defined: Counter[str] = Counter()
    beside: Counter[str] = Counter()
    for article in articles:
        found = {(candidate.pattern, candidate.name.head) for candidate in find_candidates(article, model.tagger)}
        defined.update({head for pattern, head in found if pattern in OUTRIGHT})
        beside.update({head for pattern, head in found if pattern.startswith("name")})
    heads = {}
    for head in defined | beside:
        if defined[head] + beside[head] >= 3:
            share = (defined[head] + 0.3) / (beside[head] + 1)
            heads[head] = -2 if share < 0.08 else -1 if share < 0.2 else min(1 + int(math.log(defined[head], 5)), 3)
    return heads


def examples(documents: Iterable[Document], model: IdentifierModel) -> Iterator[LinkExample]:
    """Each candidate for a labelled symbol. It is right if it has the head of one of the symbol's descriptions."""
    for document in documents:
        descriptions: dict[str, list[str]] = defaultdict(list)
        for label in document.labels:
            descriptions[label.identifier] += label.names
        if descriptions and (article := document.article()):
            for candidate in find_candidates(article, model.tagger):
                if candidate.symbol in descriptions and candidate.features:
                    is_right = any(same_head(candidate.name.text, text) for text in descriptions[candidate.symbol])
                    weight = 1.0 if descriptions[candidate.symbol] else _SILENCE[any(descriptions.values())]
                    if not is_right and candidate.pattern in OUTRIGHT and candidate.article == "T":
                        weight *= _OUTRIGHT_DOUBT
                    yield LinkExample(candidate, is_right, weight, document.id.partition("/")[0])


def fit(labelled: list[LinkExample], model: IdentifierModel) -> IdentifierModel:
    rows = [model.features(example.candidate) for example in labelled]
    papers = defaultdict(set)
    for row, example in zip(rows, labelled, strict=True):
        for feature in row:
            papers[feature].add(example.paper)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([{f: 1 for f in row if len(papers[f]) >= _LEAST_PAPERS} for row in rows])
    regression = LogisticRegression(C=_REGULARISATION, fit_intercept=False, max_iter=1000, tol=1e-6)
    regression.fit(matrix, [example.is_right for example in labelled], [example.weight for example in labelled])
    weights = zip(vectorizer.feature_names_, regression.coef_[0], strict=True)
    return replace(
        model, weights={feature: round(float(weight), 2) for feature, weight in weights if abs(weight) > 0.02}
    )


def _papers(archive: Path) -> Iterator[Article]:
    for source in find_sources([archive]):
        if isinstance(source, Source):
            try:
                yield read(source)
            except InputError:
                continue
