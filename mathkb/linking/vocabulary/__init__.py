"""The concepts that mathkb can link to: the built-in ones, and those imported from Wikidata."""

import hashlib
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from mathkb.linking.vocabulary.built_in import DATA, enriched, read_built_in
from mathkb.linking.vocabulary.senses import Index, Reach, Sense
from mathkb.linking.vocabulary.spelling import name_key
from mathkb.linking.vocabulary.stored import Part, read_imported, read_provenance
from mathkb.linking.vocabulary.subjects import archives, fit
from mathkb.model import Concept

__all__ = ["Part", "Vocabulary", "built_in_vocabulary", "load_vocabulary", "name_key", "vocabulary_version"]


class Vocabulary:
    """Concepts by QID and by name. Treat it as read-only: one instance serves the whole process."""

    def __init__(
        self, concepts: dict[str, Concept], index: Index, parts: dict[str, tuple[Part, ...]], version: str
    ) -> None:
        self.concepts = concepts
        self.index = index
        self.parts = parts  # QID → what the symbols of its Wikidata formulas stand for
        self.version = version

    def senses(self, phrase: str) -> tuple[Concept, ...]:
        """Every concept that has this name, the most usual first."""
        return tuple([self.concepts[sense.qid] for sense in self.index.get(self.key_of(phrase), ())])

    def resolve(self, phrase: str, subjects: Iterable[str] = ()) -> Concept | None:
        """What a noun phrase means in a paper of these arXiv archives or categories, the primary one first."""
        senses = self.fitting(self.key_of(phrase), archives(tuple(subjects)))
        return self.concepts[senses[0].qid] if senses else None

    def fitting(self, key: str, subjects: tuple[str, ...]) -> list[Sense]:
        """The senses of a key that a paper of these archives can mean, the likeliest first."""
        senses = self.index.get(key, [])
        # We chose the senses of a built-in name, so an imported namesake does not stand in where none of them fits.
        senses = [sense for sense in senses if sense.chosen] or senses
        if len(senses) == 1 and senses[0].reach is Reach.ANYWHERE:
            return senses
        if not subjects:
            undecided = sum(sense.reach is Reach.IN_SUBJECT for sense in senses) == len(senses) > 1
            return [] if undecided else senses
        fits = {sense: fit(self.concepts[sense.qid].subjects, subjects) for sense in senses}
        return sorted((s for s in senses if fits[s] or s.reach is Reach.ANYWHERE), key=lambda sense: -fits[sense])

    def key_of(self, phrase: str) -> str:
        """The index's key for a phrase, wherever its words are split or run together; empty if it has none."""
        key = name_key(phrase)
        return key if key in self.index else self.run_together.get(key.replace(" ", ""), "")

    @cached_property
    def run_together(self) -> dict[str, str]:
        """`wavefunction` → `wave function`."""
        return {key.replace(" ", ""): key for key in reversed(self.index)}


def load_vocabulary() -> Vocabulary:
    """The built-in concepts with the imported ones, if any. It is read again only after it has changed."""
    provenance = read_provenance()
    return built_in_vocabulary() if provenance is None else _with_imported(f"{_built_in_version()}+{provenance.digest}")


def vocabulary_version() -> str:
    """`load_vocabulary().version`, without the loading."""
    provenance = read_provenance()
    return _built_in_version() + (f"+{provenance.digest}" if provenance else "")


@cache
def built_in_vocabulary() -> Vocabulary:
    return Vocabulary(*read_built_in(), parts={}, version=_built_in_version())


@cache
def _built_in_version() -> str:
    digest = hashlib.sha256()
    for path in sorted(DATA.rglob("*")):
        if path.is_file() and path.relative_to(DATA).parts[0].startswith(("concepts", "laws")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


@lru_cache(maxsize=1)
def _with_imported(version: str) -> Vocabulary:
    ours, theirs = built_in_vocabulary(), read_imported()
    concepts = theirs.concepts | {qid: enriched(c, theirs.concepts.get(qid)) for qid, c in ours.concepts.items()}
    index = ours.index | theirs.index
    for key, senses in ours.index.items():
        known = {sense.qid for sense in senses}
        index[key] = senses + [sense for sense in theirs.index.get(key, ()) if sense.qid not in known]
    return Vocabulary(concepts, index, theirs.parts, version)
