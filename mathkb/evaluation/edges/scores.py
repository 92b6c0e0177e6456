"""Scores predicted graphs against labelled ones."""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from mathkb.errors import InputError
from mathkb.evaluation.edges.examples import LabelSet
from mathkb.extractors import Extraction
from mathkb.model import LabelledGraph

Scorer = Literal["strict", "paper"]
Predictions = Mapping[str, Extraction]


class EdgeScore(Struct, frozen=True):
    """Counts are pooled over the articles before any ratio is taken."""

    articles: int
    gold_edges: int
    accuracy: float
    precision: float
    recall: float
    f1: float
    key_equation: float | None  # the share of labelled key equations that are ranked first


class CalibrationBin(Struct, frozen=True):
    scores: str
    edges: int
    mean_score: float
    right: float


def compare(
    label_sets: Iterable[LabelSet],
    systems: Mapping[str, Predictions],
    report: str = "overall",
    scorer: Scorer = "strict",
) -> list[dict[str, object]]:
    """Rows for each label set and system, on the articles that all the systems have predicted.

    There is one row `overall`, one for each of the `articles`, or one for each band of `calibration`.
    """
    rows: list[dict[str, object]] = []
    for label_set in label_sets:
        graphs = [graph for one, graph in label_set.graphs.items() if all(one in found for found in systems.values())]
        if not graphs:
            raise InputError(f"the predictions hold no article of {label_set.name}; check the articles' ids")
        for system, found in systems.items():
            row: dict[str, object] = {"labels": label_set.name, "extractor": system}
            if report == "calibration":
                rows += (row | asdict(band) for band in calibration(graphs, found))
            elif report == "articles":
                rows += (row | {"article": graph.article} | asdict(score([graph], found, scorer)) for graph in graphs)
            else:
                rows.append(row | asdict(score(graphs, found, scorer)))
    return rows


def calibration(graphs: Iterable[LabelledGraph], predictions: Predictions, bins: int = 5) -> list[CalibrationBin]:
    """For each band of scores, the share of its edges that are labelled as edges."""
    outcomes: list[list[tuple[float, bool]]] = [[] for _ in range(bins)]
    for graph in graphs:
        for edge in predictions[graph.article].derivations:
            pair = (edge.premise, edge.result)
            if edge.premise in graph.equations and edge.result in graph.equations and pair not in graph.unjudged:
                band = max(0, min(int(edge.score * bins), bins - 1))
                outcomes[band].append((edge.score, pair in graph.edges))
    return [
        CalibrationBin(
            f"{band / bins:.1f}–{(band + 1) / bins:.1f}",
            len(found),
            _ratio(sum(value for value, _ in found), len(found)),
            _ratio(sum(right for _, right in found), len(found)),
        )
        for band, found in enumerate(outcomes)
        if found
    ]


def score(graphs: Collection[LabelledGraph], predictions: Predictions, scorer: Scorer = "strict") -> EdgeScore:
    """A predicted edge counts only if both its ends are labelled. Strict accuracy is over ordered pairs of those."""
    hits = found = wanted = rejected = 0
    keys = []
    for graph in graphs:
        prediction, labelled = predictions[graph.article], set(graph.equations)
        gold = set(graph.edges)
        edges = {(e.premise, e.result) for e in prediction.derivations if labelled >= {e.premise, e.result}}
        edges -= set(graph.unjudged)
        if scorer == "paper":
            gold, edges = _with_dead_ends(gold, labelled), _with_dead_ends(edges, labelled)
        else:
            rejected += len(labelled) * (len(labelled) - 1) - len(gold | edges) - len(graph.unjudged)
        hits, found, wanted = hits + len(gold & edges), found + len(edges), wanted + len(gold)
        if graph.key_equation and prediction.ranking:
            keys.append(prediction.ranking[0] == graph.key_equation)
    return EdgeScore(
        len(graphs),
        sum(len(graph.edges) for graph in graphs),
        accuracy=_ratio(hits + rejected, found + wanted - hits + rejected),
        precision=_ratio(hits, found),
        recall=_ratio(hits, wanted),
        f1=_ratio(2 * hits, found + wanted),
        key_equation=_ratio(sum(keys), len(keys)) if keys else None,
    )


def _with_dead_ends(edges: set[tuple[str, str]], equations: Iterable[str]) -> set[tuple[str, str]]:
    """The paper's scorer counts "nothing is derived from this equation" as one more edge."""
    premises = {premise for premise, _ in edges}
    return edges | {(anchor, "") for anchor in equations if anchor not in premises}


def _ratio(part: float, whole: int) -> float:
    return round(part / whole, 3) if whole else 0.0
