"""What "Only what I need" keeps of a paper."""

from collections.abc import Collection

from mathkb.kb.sections import symbols_in
from mathkb.model import Identifier
from mathkb.model.paper import Paper

_EVIDENCE_WITHIN = 3  # sentences of a display


def results_behind(paper: Paper, anchor: str) -> set[str]:
    """A result and its ancestors, with the displays that those statements and their proofs hold."""
    needed = {anchor, *paper.reach(anchor, to_premises=True)}
    statements = (one for one in paper.article.statements if one.anchor in needed)
    extents = [extent for one in statements for extent in (one.sentences, *one.proofs)]
    return needed | {equation.anchor for extent in extents for equation in paper.article.equations_in(extent)}


def sentences_behind(paper: Paper, anchors: Collection[str]) -> list[int]:
    """Those that show, state or prove the results, that say how they follow, and that define their symbols."""
    article = paper.article
    kept: set[int] = set()
    meanings: list[Identifier] = []
    for equation in (equation for equation in article.equations if equation.anchor in anchors):
        meanings += paper.symbols_of(equation)
        reasons = [claim.evidence for _, claim in paper.neighbours(equation.anchor, to_premises=True)]
        reasons += (claim.evidence for claim in paper.claims if claim.result == equation.anchor)
        at = equation.sentence
        near = range(max(0, at - _EVIDENCE_WITHIN), min(at + _EVIDENCE_WITHIN, len(article.sentences)))
        kept |= {at, *(index for index in near if any(article.quote(index) in reason for reason in reasons))}
    for statement in (statement for statement in article.statements if statement.anchor in anchors):
        meanings += symbols_in(paper, statement)
        kept.update(*(range(*extent) for extent in (statement.sentences, *statement.proofs)))
    return sorted(kept | {meaning.sentence for meaning in meanings if meaning.sentence is not None})
