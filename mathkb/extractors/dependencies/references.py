"""Proposes a dependency for each reference, to a statement or to an equation."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mathkb.extractors.dependencies.candidates import Node, PremiseCandidates, name_of
from mathkb.extractors.dependencies.cues import cues_around, is_mention
from mathkb.extractors.dependencies.owners import Owner
from mathkb.model import DISPLAY, REFERENCE, Article, Equation, Sentence, Statement

_FOLLOWS = re.compile(
    r"\b(?:follows?|consequence|corollary|deduced|derived|obtained|special case|relies|based)\b.* (?:from|of|on|by)"
)
_IMPLIES = re.compile(
    r",? (?:\w+ ){0,2}(?:impl(?:y|ies)|proves?|yields?|gives?|(?:complete|finishe?)s? the proof of) $"
)
_MOST_CITED = 12  # of a range of equations
_LONGEST_LINK = 80  # characters between two references that one verb joins


def add_references(article: Article, owners: Sequence[Owner], candidates: PremiseCandidates) -> None:
    statements = article.statements
    equations = {equation.anchor: equation for equation in article.equations}
    stated_next = {statement.sentences[0] - 1: statement for statement in statements}
    for at, sentence in enumerate(article.sentences):
        if not sentence.statement_references and not (
            sentence.references and (owners[at].statements or at in stated_next)
        ):
            continue
        owner = owners[at]
        kind = article.paragraphs[sentence.paragraph].kind
        results = [statements[one] for one in owner.statements]
        place = {"in_proof" if owner.in_proof else "in_statement": 1.0}
        if kind != "proof" and owner.in_proof:
            place = {"in_proof_section": 1.0}
        targets = [(result, place) for result in results]
        if at in stated_next and kind == "text":
            targets.append((stated_next[at], {"in_lead_in": 1.0}))
        for start, end, form, cited in _references(sentence, article, equations):
            if is_mention(sentence.text, start):
                continue
            cues = cues_around(sentence.text, start, end)
            cues[form], cues["in_footnote"], cues["cited_at_once"] = 1, kind == "footnote", len(cited)
            strength = 10 + cues["plain_use"] - cues["compares"]
            for premise in cited:
                if isinstance(premise, Equation):
                    home = owners[premise.sentence]
                    holders = [statements[one] for one in home.statements]
                else:
                    home, holders = Owner((premise.position,)), []
                for result, where in targets:
                    if result.position in home.statements or _is_inside(result, premise):
                        continue
                    found = candidates.pair(premise, result)
                    found.note(**cues, **where)
                    found.features["references"] = found.features.get("references", 0) + 1
                    found.cite(strength - ("in_lead_in" in where), at, start)
                    for holder in (one for one in holders if not _is_inside(result, one)):
                        found = candidates.pair(holder, result)
                        found.note(**cues, **where, **{"by_proof_equation" if home.in_proof else "by_equation": 1})
                        found.cite(
                            strength - 2,
                            at,
                            start,
                            f"{name_of(premise)} is in {'the proof of ' * home.in_proof}{{premise}}",
                        )
                if isinstance(premise, Statement) and premise.position not in owner.statements:
                    _add_display(article, at, end, premise, cues | place if results else cues, candidates)
        if not owner.statements or "in_proof_section" in place:
            _add_said_to_follow(sentence, at, statements, candidates)


def _is_inside(result: Statement, premise: Node) -> bool:
    """A claim within a theorem's proof may cite that theorem's hypotheses, but does not rest on it."""
    return isinstance(premise, Statement) and any(start <= result.sentences[0] < stop for start, stop in premise.proofs)


def _references(
    sentence: Sentence, article: Article, equations: dict[str, Equation]
) -> Iterator[tuple[int, int, str, Sequence[Node]]]:
    for found in sentence.statement_references:
        yield found.start, found.end, f"by_{found.form}", [article.statements[at] for at in found.statements]
    offset = -1
    for reference in sentence.references:
        offset = sentence.text.index(REFERENCE, offset + 1)
        yield offset, offset + 1, "by_equation_number", [equations[one] for one in reference.anchors[:_MOST_CITED]]


def _add_display(
    article: Article, at: int, end: int, premise: Statement, cues: dict[str, float], candidates: PremiseCandidates
) -> None:
    """The display that the reference leads into, as in "By Lemma 2, [(7)]", or else follows."""
    sentence = article.sentences[at]
    if not sentence.equations:
        return
    before = sentence.text.count(DISPLAY, 0, end)
    leads = before < len(sentence.equations)
    gap = sentence.text.index(DISPLAY, end) - end if leads else end - sentence.text.rindex(DISPLAY)
    found = candidates.pair(premise, article.equations[sentence.equations[before if leads else -1]])
    found.note(**cues, leads_display=leads, after_display=before > 0, display_gap=gap)
    found.cite(10, at, end)


def _add_said_to_follow(
    sentence: Sentence, at: int, statements: Sequence[Statement], candidates: PremiseCandidates
) -> None:
    """Prose such as "Theorem 1 follows from Lemmas 2 and 3", or "Lemma 2 implies Theorem 1"."""
    references = sentence.statement_references
    for index, (one, other) in enumerate(pairwise(references), 1):
        between = sentence.text[one.end : other.start]
        if len(between) > _LONGEST_LINK or " not " in between:
            continue
        if _FOLLOWS.search(between):
            results, premises = one, references[index:]
        elif _IMPLIES.fullmatch(between):
            results, premises = other, references[:index]
        else:
            continue
        for result in results.statements:
            for premise in {premise for reference in premises for premise in reference.statements} - {result}:
                found = candidates.pair(statements[premise], statements[result])
                found.note(said_to_follow=1)
                found.cite(11, at, other.start)
        return
