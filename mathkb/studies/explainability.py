"""How concentrated the entities that explain a class are."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import product
from statistics import fmean

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from mathkb.classify.explaining import Evidence, checked_method
from mathkb.classify.features import SYMBOL, Features
from mathkb.classify.settings import Settings
from mathkb.classify.training import train
from mathkb.studies.material import FOLDS, Example, Material
from mathkb.studies.measures import entropy
from mathkb.studies.results import Findings, Plot, Row, Table

_GROUPS = {"text": ("words",), "math": ("symbols", "names")}
_CLASSES = 10
_PAPERS_PER_CLASS = 100
_ENTITIES_PER_PAPER = 10

Entities = list[tuple[str, list[str]]]  # for each paper, its class and its entities


def explainability(material: Material) -> Findings:
    options = material.options
    methods = list(map(checked_method, options.methods))
    taught, held = _sample(material)
    read = {id(example.article): example.features for example in taught}
    rows: list[Row] = []
    entities: list[Row] = []

    def record(setting: Row, accuracy: float | None, found: Entities) -> None:
        rows.append(setting | {"accuracy": accuracy} | _entropies(found))
        counts = Counter((label, entity) for label, names in found for entity in names)
        entities.extend(
            setting | {"class": c, "entity": e, "papers": papers} for (c, e), papers in counts.most_common()
        )

    for kind, groups in _GROUPS.items():
        plain = {"features": kind, "entities": "frequent", "encoding": None, "learner": None, "method": None}
        record(plain, None, [(example.label, _frequent(example.features, kind)) for example in held])
        for encoding, learner in product(options.encodings, options.learners):
            settings = Settings.checked(level=options.level, features=groups, encoding=encoding, learner=learner)
            model = train([example.article for example in taught], settings, read=lambda paper, _: read[id(paper)])
            seen = [(example.label, Evidence(model, example.features)) for example in held]
            accuracy = fmean(model.classes[evidence.scores.argmax()] == label for label, evidence in seen)
            for method in methods:
                setting = {"entities": "discriminative", "encoding": encoding, "learner": learner, "method": method}
                record(plain | setting, accuracy, [(label, _telling(found, label, method)) for label, found in seen])
    notes = [
        f"{material.describe()} The largest {len({example.label for example in held})} give {len(taught)} papers to "
        f"train on and {len(held)} to explain, each by its top {_ENTITIES_PER_PAPER} entities.",
        "ClsEnt is the mean entropy of a class's entities, and EntCls that of an entity's classes, in bits.",
    ]
    by = ["features", "entities", "encoding", "learner", "method"]
    return Findings(
        notes,
        [Table("entropies", "Entropies", rows, headline=True), Table("entities", "Each class's entities", entities)],
        [Plot.of_rows("entropies", "Entropies of entities and classes", "bits", rows, by, ["ClsEnt", "EntCls"])],
    )


def _sample(material: Material) -> tuple[list[Example], list[Example]]:
    taught, held = [], []
    for label, _ in Counter(material.labels).most_common(_CLASSES):
        members = [example for example in material.examples if example.label == label]
        chosen = random.Random(material.options.seed).sample(members, min(len(members), _PAPERS_PER_CLASS))
        held += chosen[: len(chosen) // FOLDS]
        taught += chosen[len(chosen) // FOLDS :]
    return taught, held


def _frequent(features: Features, kind: str) -> list[str]:
    if kind == "text":
        counts = Counter(word for word in features.words if word not in ENGLISH_STOP_WORDS)
    else:
        names = {meaning.symbol: meaning.name for meaning in reversed(features.identifiers) if meaning.name}
        counts = Counter()
        for feature, count in features.counts(["symbols"]).items():
            if feature[0] == SYMBOL:
                counts[names.get(feature[1:], feature[1:]).lower()] += count
    return [entity for entity, _ in counts.most_common(_ENTITIES_PER_PAPER)]


def _telling(evidence: Evidence, label: str, method: str) -> list[str]:
    if not evidence.reasons:
        return []
    weights = evidence.weights(evidence.model.classes.index(label), method)
    best = (evidence.reasons[at] for at in np.argsort(-weights, kind="stable") if weights[at] > 0)
    return list(dict.fromkeys((reason.name or reason.text).lower() for reason in best))[:_ENTITIES_PER_PAPER]


def _entropies(found: Entities) -> Row:
    pairs = [(label, entity) for label, entities in found for entity in entities]
    return {"ClsEnt": _mean_entropy(pairs), "EntCls": _mean_entropy((entity, label) for label, entity in pairs)}


def _mean_entropy(pairs: Iterable[tuple[str, str]]) -> float | None:
    lines: dict[str, Counter[str]] = defaultdict(Counter)
    for outer, inner in pairs:
        lines[outer][inner] += 1
    return fmean(entropy(line.values()) for line in lines.values()) if lines else None
