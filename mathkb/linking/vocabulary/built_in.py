r"""Reads the concept tables under data/concepts.

A model wrote their names, symbols, subjects and descriptions for this project. QIDs and Wikipedia titles come from
extracts of Wikidata and OpenAlex (CC0). Run `pytest tests/vocabulary` after an edit.

    [quantity: all-physics]
    Q41273 | ?momentum; linear momentum | p; \mathbf{p}; P | mass times velocity | | Momentum

A header gives the kind (concept, quantity or constant) and the subjects: arXiv archives, or a group from subjects.py.
The columns are the QID, names, usual symbols, a description in your own words, broader concepts (subclass:QID,
instance:QID, part:QID) and the Wikipedia title. `?name` links only in a paper of those subjects, `~name` only as a
symbol's meaning or a keyword, and `NAME` only where the prose has it in capitals.
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Literal, cast

from msgspec.structs import replace

from mathkb.linking.laws import law_concepts
from mathkb.linking.vocabulary.senses import Index, Reach, Sense, index_senses
from mathkb.linking.vocabulary.subjects import archives
from mathkb.model import Concept

DATA = Path(__file__).parent.parent / "data"
_MARKS = {"?": Reach.IN_SUBJECT, "~": Reach.DEFINITION}
_Kind = Literal["concept", "quantity", "constant", "law"]


def read_built_in() -> tuple[dict[str, Concept], Index]:
    """The tables' concepts and the laws. A table's entry takes its formulas, and more names, from a law's."""
    rows = list(read_tables())
    concepts = {concept.qid: concept for concept, _ in rows}
    senses = [sense for _, named in rows for sense in named]
    for law in law_concepts():
        concepts[law.qid] = enriched(concepts[law.qid], law) if law.qid in concepts else law
        if law.kind == "law":
            concepts[law.qid] = replace(concepts[law.qid], kind="law")
        senses += [Sense(law.qid, name) for name in (law.label, *law.aliases)]
    # With no subject to go by, a name means the sense that needs none.
    return concepts, {key: sorted(found, key=attrgetter("reach")) for key, found in index_senses(senses).items()}


def enriched(ours: Concept, other: Concept | None) -> Concept:
    """Fill in what an entry lacks from another entry for the same item."""
    if other is None:
        return ours
    return replace(
        ours,
        aliases=_union(ours.aliases, [name for name in (other.label, *other.aliases) if name != ours.label]),
        symbols=ours.symbols or other.symbols,
        formulas=ours.formulas or other.formulas,
        enwiki=ours.enwiki or other.enwiki,
        subclass_of=_union(ours.subclass_of, other.subclass_of),
        instance_of=_union(ours.instance_of, other.instance_of),
        part_of=_union(ours.part_of, other.part_of),
    )


def _union(first: tuple[str, ...], second: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*first, *second))) if second else first


def read_tables() -> Iterator[tuple[Concept, list[Sense]]]:
    for path in sorted((DATA / "concepts").glob("*.txt")):
        kind, subjects = "concept", archives(())
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                kind, _, names = line.strip("[] ").partition(":")
                subjects = archives(tuple(names.split()))
            elif line and not line.startswith("#"):
                yield _read_row(line, cast(_Kind, kind), subjects)


def _read_row(line: str, kind: _Kind, subjects: tuple[str, ...]) -> tuple[Concept, list[Sense]]:
    qid, names, symbols, description, broader, enwiki = map(str.strip, line.split("|"))
    senses = [
        Sense(qid, name[1:], _MARKS[name[0]]) if name[0] in _MARKS else Sense(qid, name) for name in names.split("; ")
    ]
    relations: dict[str, tuple[str, ...]] = {"subclass": (), "instance": (), "part": ()}
    for entry in broader.split():
        relation, _, target = entry.partition(":")
        relations[relation] += (target,)
    concept = Concept(
        qid=qid,
        label=senses[0].name,
        kind=kind,
        description=description,
        aliases=tuple([sense.name for sense in senses[1:]]),
        symbols=tuple(symbols.split("; ")) if symbols else (),
        subjects=subjects,
        enwiki=enwiki or None,
        subclass_of=relations["subclass"],
        instance_of=relations["instance"],
        part_of=relations["part"],
        built_in=True,
    )
    return concept, senses
