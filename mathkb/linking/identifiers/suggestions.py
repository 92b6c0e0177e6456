"""The concepts that a person may have in mind when correcting a link."""

from heapq import nlargest
from operator import itemgetter

from mathkb.linking.identifiers.names import name_of
from mathkb.linking.identifiers.senses import parts_of
from mathkb.linking.vocabulary import Vocabulary, name_key
from mathkb.linking.vocabulary.subjects import archives, fit
from mathkb.model import Link
from mathkb.support.similarity import similarity_to

_LONGEST_TEXT = 200
_LEAST_SIMILARITY = 75


def suggestions(text: str, vocabulary: Vocabulary, subjects: tuple[str, ...], limit: int) -> list[Link]:
    text = " ".join(text[:_LONGEST_TEXT].split())
    if concept := vocabulary.concepts.get(text.rpartition("/")[2].upper()):
        return [Link(concept.qid, concept.label, 1.0, "the QID")][:limit]
    key = name_key(text)
    if not key or limit <= 0:
        return []

    # Each match is a key of the vocabulary's index, with a score and the reason.
    matches = [
        (vocabulary.key_of(part), 1.0 if part == text else 0.8 - 0.02 * rank, f"named “{part}”")
        for rank, part in enumerate(parts_of(name_of(text)))
    ]
    matches += (
        (name, 0.6 + 0.2 * len(key) / len(name), f"a name contains “{text}”")
        for name in vocabulary.index
        if f" {key}" in f" {name}"
    )
    similar = nlargest(
        limit, zip(vocabulary.index, map(similarity_to(key), vocabulary.index), strict=True), key=itemgetter(1)
    )
    matches += (
        (name, 0.95 * (similarity / 100) ** 2, f"a name is spelt like “{text}”")
        for name, similarity in similar
        if similarity >= _LEAST_SIMILARITY
    )

    paper = archives(subjects)
    best: dict[str, Link] = {}
    for name, score, reason in matches:
        for sense in vocabulary.index.get(name, ()):
            concept = vocabulary.concepts[sense.qid]
            suits = fit(concept.subjects, paper) if paper else 1.0
            weighed = round(score * (0.85 + 0.1 * suits + 0.05 * sense.chosen), 3)
            if concept.qid not in best or weighed > best[concept.qid].score:
                best[concept.qid] = Link(concept.qid, concept.label, weighed, reason)
    return sorted(best.values(), key=lambda link: -link.score)[:limit]
