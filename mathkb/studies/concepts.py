"""Whether the names of concepts carry a paper's class."""

import time
from collections import Counter
from collections.abc import Collection, Sequence

from mathkb.classify.associations import telling_concepts
from mathkb.classify.features import words_in
from mathkb.studies.enrichment import qid_bags
from mathkb.studies.material import Material
from mathkb.studies.measures import accuracy, protocol
from mathkb.studies.results import Findings, Plot, Row, Table
from mathkb.studies.sources import read_concepts
from mathkb.support.plurals import singular


def concepts(material: Material) -> Findings:
    path = material.options.concepts
    listed = read_concepts(path) if path else None
    papers = [example.features for example in material.examples]
    texts = [Counter(paper.words) for paper in papers]
    if path and listed:
        phrases = {_key(concept) for _, concept in listed}
        names = [_words_in_phrases(paper.words, phrases) for paper in papers]
        source = f"The concepts are the {len(phrases):,} of {path.name}."
    else:
        names = [_words_in_phrases(paper.words, {_key(m.text) for m in paper.mentions}) for paper in papers]
        source = (
            "Wikipedia's outline of physics is not at hand, so the concepts are those that mathkb links in the corpus; "
            "give a list with --concepts."
        )
    qids = qid_bags(material)
    variants = {
        "text": texts,
        "concept names alone": names,
        "text plus the names": [text + found for text, found in zip(texts, names, strict=True)],
        "text minus the names": [text - found for text, found in zip(texts, names, strict=True)],
        "Bag-of-QIDs alone": qids,
        "text plus Bag-of-QIDs": [text + found for text, found in zip(texts, qids, strict=True)],
    }
    rows: list[Row] = []
    for features, bags in variants.items():
        began = time.process_time()
        rows.append({"features": features, "accuracy": accuracy(bags, material.labels, material.options.seed)})
        rows[-1]["relative_time"] = max(time.process_time() - began, 1e-6)
    rows = [row | {"relative_time": round(row["relative_time"] / rows[0]["relative_time"], 2)} for row in rows]
    return Findings(
        [f"{material.describe()} {protocol(len(papers))}", source],
        [Table("accuracy", "Accuracy by features", rows, headline=True), _telling(material)],
        [Plot.of_rows("accuracy", "Accuracy by features", "accuracy", rows, ["features"], ["accuracy"])],
    )


def _telling(material: Material) -> Table:
    linked = [{m.link.qid: m.link.label for m in example.features.mentions} for example in material.examples]
    labels = {qid: label for paper in linked for qid, label in paper.items()}
    found = telling_concepts(([label], list(paper)) for label, paper in zip(material.labels, linked, strict=True))
    rows = [{"category": name, "concept": labels[qid], "qid": qid, "weight": weight} for name, qid, weight in found]
    return Table("telling-concepts", "The concepts that tell each class", rows)


def _key(name: str) -> tuple[str, ...]:
    return tuple(map(singular, words_in(name)))


def _words_in_phrases(words: Sequence[str], phrases: Collection[tuple[str, ...]]) -> Counter[str]:
    singulars = tuple(map(singular, words))
    firsts = {phrase[0] for phrase in phrases if phrase}
    lengths = {len(phrase) for phrase in phrases}
    covered: set[int] = set()
    for start, word in enumerate(singulars):
        for length in lengths if word in firsts else ():
            if (window := singulars[start : start + length]) in phrases:
                covered.update(range(start, start + len(window)))
    return Counter(words[place] for place in sorted(covered))
