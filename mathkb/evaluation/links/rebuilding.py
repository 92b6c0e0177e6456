"""Rebuilds the identifier model from a corpus and the labels, and measures how it gains from more labels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from mathkb.classify.shipped import with_predicted_category
from mathkb.errors import InputError
from mathkb.evaluation.links.equations import EquationLabel, LabelledPaper, labelled_papers
from mathkb.evaluation.links.sets import read_lines
from mathkb.evaluation.links.training import Rows, SenseLabel, fit_ranker, fit_senses, rows_of, sense_examples
from mathkb.ingest import Source, find_sources, read
from mathkb.linking.identifiers.descriptions import find_descriptions
from mathkb.linking.identifiers.finder import LEAST_SCORE
from mathkb.linking.identifiers.ranker import IdentifierModel
from mathkb.linking.identifiers.usage import Usage, count_usage
from mathkb.linking.vocabulary import load_vocabulary
from mathkb.model import Article

PAPERS = "corpus/fulltext/latex.tar.xz"
_FOLDS = 4
_SHARES = (16, 8, 4, 2, 1)  # one in so many of the training papers


class TrainingData(Struct, frozen=True):
    usage: Usage
    rows: list[Rows]
    senses: list[SenseLabel]


class CurvePoint(Struct, frozen=True):
    training_symbols: int
    recall: float
    precision: float


def load_training_data(
    data: Path, labels: Path, more: Sequence[LabelledPaper] = (), more_senses: Sequence[SenseLabel] = ()
) -> TrainingData:
    """The counts come from the papers that have no labels, since the ranker must not trust a paper's own."""
    if not (data / PAPERS).exists():
        raise InputError(f"{data / PAPERS} is missing; the folder must hold the LaTeX sources there")
    symbols = read_lines(labels / "symbols.jsonl", EquationLabel)
    senses = read_lines(labels / "senses.jsonl", SenseLabel)
    articles, wanted = list(read_papers(data / PAPERS)), {label.paper for label in symbols}
    papers = [*labelled_papers(symbols, (with_predicted_category(a) for a in articles if a.id in wanted)), *more]
    usage = count_usage(find_descriptions(article) for article in articles if article.id not in wanted)
    rows = (rows_of(paper, usage, find_descriptions(paper.article)) for paper in papers)
    return TrainingData(usage, [one for one in rows if one], [*senses, *more_senses])


def train(data: TrainingData) -> IdentifierModel:
    return fit_ranker(data.rows, data.usage, fit_senses(list(sense_examples(data.senses, load_vocabulary()))))


def learning_curve(data: TrainingData) -> Iterator[CurvePoint]:
    """Names right on papers left out, in four folds, as the labelled papers double."""
    for share in _SHARES:
        counts: Counter[str] = Counter()
        for fold in range(_FOLDS):
            if training := [rows for at, rows in enumerate(data.rows) if at % _FOLDS != fold][::share]:
                model = fit_ranker(training, data.usage, {})
                counts["trained"] += sum(rows.symbols for rows in training)
                for rows in data.rows[fold::_FOLDS]:
                    counts += rows.count_names(model, LEAST_SCORE)
        recall, precision = (round(counts["right"] / max(counts[whole], 1), 3) for whole in ("symbols", "named"))
        yield CurvePoint(counts["trained"] // _FOLDS, recall, precision)


def read_papers(archive: Path) -> Iterator[Article]:
    """Those of an archive's papers that can be read."""
    for source in find_sources([archive]):
        if isinstance(source, Source):
            try:
                yield read(source)
            except InputError:
                continue
