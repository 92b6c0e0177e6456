"""The dependencies that follow from where things stand: in a statement, in a proof, or under a standing assumption."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from mathkb.extractors.dependencies.features import class_of
from mathkb.extractors.dependencies.glossary import DEFINING_KINDS
from mathkb.extractors.dependencies.owners import Owner
from mathkb.extractors.evidence import excerpt
from mathkb.model import DISPLAY, Article, Derivation, Equation, Statement

# Each score lies a little under the share of its kind that was right in a small model-labelled sample.
_STATED, _LAST_STEP, _OTHER_STEP, _NESTED, _IN_PROOF_SECTION, _RESTATED, _STANDING = (
    0.95,
    0.9,
    0.8,
    0.95,
    0.8,
    0.9,
    0.75,
)
_COROLLARY = 0.8
_LONGEST_LEAD_IN = 2  # sentences
_SUPPOSES = re.compile(
    r"\b(?:[Ll]et|[Ss]uppose|[Aa]ssum(?:e|ing)|If|[Cc]onsider|[Dd]efined?|[Ss]et|[Dd]enoted?|where|[Gg]iven by)\b"
)
_CONCLUDES = re.compile(r"\b(?:[Tt]hen|we have|holds?|[Tt]here (?:exists?|is|are)|it follows|one has)\b")
_STANDS = re.compile(
    r"(?i)\b(?:throughout|from now on|in what follows|henceforth|standing|in the sequel|(?:rest"
    r"|remainder) of (?:the|this)"
    r"|always (?:assume|suppose))\b"
)
_SAYS_ASSUME = re.compile(r"(?i)assum|suppos|hypothes|in force|impose")
_MOST_STANDING = 6


def structural_dependencies(
    article: Article, owners: Sequence[Owner], derivations: Iterable[Derivation]
) -> Iterator[Derivation]:
    # An appendix may give a result again, under the same name and a new number, with its proof.
    proved = {
        (one.kind, one.name): one
        for one in article.statements
        if one.proofs and " " in (one.name or "") and not one.citations
    }
    used = {edge.premise for edge in derivations}
    for statement in article.statements:
        yield from _stated_equations(article, statement)
        for proof in statement.proofs:
            yield from _steps(article, statement, proof, owners, used)
        namesake = proved.get((statement.kind, statement.name))
        for other in (*(article.statements[at] for at in statement.titled_after), *filter(None, [namesake])):
            if other.proofs and not statement.proofs:
                yield Derivation(
                    other.anchor, statement.anchor, _RESTATED, f"{statement.heading} states {other.heading}"
                )
    yield from _corollaries(article)
    yield from _standing_assumptions(article)


def _corollaries(article: Article) -> Iterator[Derivation]:
    """A corollary that has no proof and cites no source follows from the result just before it."""
    for before, statement in pairwise(article.statements):
        if statement.kind == "corollary" and class_of(before) == "result" and not statement.proofs:
            end, stop = max((before.sentences, *before.proofs))[1], statement.sentences[1]
            since = article.sentences[end:stop]
            is_near = 0 <= statement.sentences[0] - end <= _LONGEST_LEAD_IN
            cited = {at for one in since for found in one.statement_references for at in found.statements}
            if is_near and not statement.citations and cited <= {before.position}:
                evidence = f"{statement.heading} directly follows {before.heading}, with no proof of its own"
                yield Derivation(before.anchor, statement.anchor, _COROLLARY, evidence)


def _stated_equations(article: Article, statement: Statement) -> Iterator[Derivation]:
    """An equation that a result asserts rests on that result, and so on its proof. A hypothesis does not."""
    defines = statement.kind in DEFINING_KINDS or class_of(statement) == "assumption"
    if not defines and not statement.proofs and class_of(statement) == "remark":
        return
    for equation in article.equations_in(statement.sentences):
        if defines or _is_asserted(article, equation):
            evidence = f"{equation.name} is stated in {statement.heading}"
            yield Derivation(statement.anchor, equation.anchor, _STATED, evidence)


def _offset(article: Article, equation: Equation) -> int:
    sentence = article.sentences[equation.sentence]
    return len(DISPLAY.join(sentence.text.split(DISPLAY)[: equation.position - sentence.equations[0] + 1]))


def _is_asserted(article: Article, equation: Equation) -> bool:
    """Whether the last cue before the display is one like "then", not one like "suppose" or "where"."""
    text, end = article.sentences[equation.sentence].text, _offset(article, equation)
    supposed = max((found.end() for found in _SUPPOSES.finditer(text, 0, end)), default=0)
    return not supposed or bool(_CONCLUDES.search(text, supposed, end))


def _steps(
    article: Article, statement: Statement, proof: tuple[int, int], owners: Sequence[Owner], used: set[str]
) -> Iterator[Derivation]:
    """A proof's last display, its other numbered ones that lead to no equation, and the claims that it makes."""
    own = [one for one in article.equations_in(proof) if statement.position in owners[one.sentence].statements]
    for equation in own:
        if equation is own[-1] or (equation.number and equation.anchor not in used):
            quoted = excerpt(article, equation.sentence, _offset(article, equation))
            evidence = f"{equation.name} is a step in the proof of {statement.heading}: “{quoted}”"
            yield Derivation(
                equation.anchor, statement.anchor, _LAST_STEP if equation is own[-1] else _OTHER_STEP, evidence
            )
    first, last = (bisect_left(article.statements, at, key=lambda one: one.sentences[0]) for at in proof)
    is_section = article.paragraphs[article.sentences[proof[0]].paragraph].kind != "proof"
    for inner in article.statements[first:last]:
        if inner is not statement and class_of(inner) == "result":
            evidence = f"{inner.heading} is a step in the proof of {statement.heading}"
            yield Derivation(inner.anchor, statement.anchor, _IN_PROOF_SECTION if is_section else _NESTED, evidence)


def _standing_assumptions(article: Article) -> Iterator[Derivation]:
    """Words such as "throughout we assume" put the results after them under an assumption."""
    statements = article.statements
    assumptions = [one for one in statements if class_of(one) == "assumption"]
    if not assumptions:
        return
    beside = {at: one for one in assumptions for at in range(one.sentences[0] - 1, one.sentences[1] + 1)}
    standing: dict[int, int] = {}  # the sentence that says so, by assumption
    for at, sentence in enumerate(article.sentences):
        cited = [statements[one] for found in sentence.statement_references for one in found.statements]
        meant = cited or ([beside[at]] if at in beside else [])
        if meant and _STANDS.search(sentence.text) and _SAYS_ASSUME.search(sentence.text):
            standing |= {
                one.position: at for one in meant if class_of(one) == "assumption" and one.position not in standing
            }
    for position, at in list(standing.items())[:_MOST_STANDING]:
        text = article.sentences[at].text
        evidence = f"{statements[position].heading} is a standing assumption: “{excerpt(article, at, 0, len(text))}”"
        end = (
            _end_of_section(article, at) if re.search(r"(?:this|the) (?:sub)?section", text) else len(article.sentences)
        )
        for result in statements:
            if at < result.sentences[0] < end and class_of(result) in ("result", "corollary") and not result.citations:
                yield Derivation(statements[position].anchor, result.anchor, _STANDING, evidence)


def _end_of_section(article: Article, start: int) -> int:
    here = article.section_of(start)
    for at in range(start, len(article.sentences)):
        section = article.section_of(at)
        if here and section and section is not here and section.level <= here.level:
            return at
    return len(article.sentences)
