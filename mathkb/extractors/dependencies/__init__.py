"""Finds what each theorem, definition or the like rests on, and which equations rest on them."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from mathkb.extractors.dependencies.candidates import PremiseCandidate, name_of
from mathkb.extractors.dependencies.features import candidates_of
from mathkb.extractors.dependencies.model import DependencyModel, shipped_model
from mathkb.extractors.dependencies.notation import pieces_of
from mathkb.extractors.dependencies.owners import owners_of
from mathkb.extractors.dependencies.structure import structural_dependencies
from mathkb.extractors.dependencies.terms import find_phrase
from mathkb.extractors.evidence import excerpt
from mathkb.model import DISPLAY, MATH, Article, Derivation
from mathkb.model.cycles import drop_cycles

THRESHOLD = 0.55


class Dependencies(Struct, frozen=True):
    edges: tuple[Derivation, ...] = ()  # each has a statement at one end or both
    warnings: tuple[str, ...] = ()


def find_dependencies(
    article: Article, derivations: Sequence[Derivation] = (), model: DependencyModel | None = None
) -> Dependencies:
    """The edges close no cycle, among themselves or with the `derivations` between equations."""
    if not article.statements:
        return Dependencies()
    model = model or shipped_model()
    owners = owners_of(article)
    candidates = candidates_of(article, owners, model.commonness)
    edges = {(edge.premise, edge.result): edge for edge in structural_dependencies(article, owners, derivations)}
    cited = {}
    for one, probability in zip(candidates, model.probabilities(candidates, len(article.statements)), strict=True):
        pair = one.premise.anchor, one.result.anchor
        if probability >= (edges[pair].score if pair in edges else THRESHOLD):
            edges[pair] = Derivation(*pair, round(probability, 3), _evidence(article, one))
            if one.features.get("in_proof") and one.features.get("references"):
                cited[pair] = one
    between_statements = [edges[pair] for pair, one in cited.items() if one.joins_statements]
    circular = set(between_statements).difference(drop_cycles(between_statements))
    warnings = _circular(article, [one for pair, one in cited.items() if edges[pair] in circular])
    # Statements come first, so that no guessed edge between equations outweighs one lemma's use of another.
    anchors = {statement.anchor for statement in article.statements}
    kept = drop_cycles(edge for pair, edge in edges.items() if anchors.issuperset(pair))
    fixed = [(edge.premise, edge.result) for edge in (*kept, *derivations)]
    kept += drop_cycles((edge for pair, edge in edges.items() if not anchors.issuperset(pair)), fixed)
    place = {one.anchor: one.sentences[0] for one in article.statements}
    place |= {one.anchor: one.sentence for one in article.equations}
    return Dependencies(
        tuple(sorted(kept, key=lambda edge: (place[edge.result], place[edge.premise]))), tuple(warnings)
    )


def _circular(article: Article, dropped: Sequence[PremiseCandidate]) -> Iterator[str]:
    for one in dropped:
        section = article.section_of(one.sentence)
        premise, result = name_of(one.premise), name_of(one.result)
        place = f"in “{section.title}”" if section else "at the start"
        circle = f"the proof of {result} uses {premise}, which rests on it"
        yield f"circular references: {circle}; that use is left out ({place})"


def _evidence(article: Article, one: PremiseCandidate) -> str:
    premise, sentence = name_of(one.premise), article.sentences[one.sentence]
    reason, offset = one.reason.replace("{premise}", premise), one.offset
    if isinstance(one.key, tuple):
        offset, end = find_phrase(sentence.text, one.key)
        reason = f"{premise} introduces “{sentence.text[offset:end] if end else ' '.join(one.key)}”"
    elif one.key:
        reason = f"{premise} introduces notation used here"
        for start, mark, index in sentence.marks():
            if mark in (MATH, DISPLAY):
                latex = sentence.maths[index] if mark == MATH else article.equations[sentence.equations[index]].latex
                if one.key in pieces_of(latex):
                    offset = start
                    break
    quoted = excerpt(article, one.sentence, offset)
    return f"{reason}: “{quoted}”" if reason else quoted
