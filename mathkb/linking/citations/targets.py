"""The statement or equation of a cited paper that a result is taken from."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from mathkb.formula import SAME, SIMILAR, fingerprint, similarity
from mathkb.linking.citations.content import ContentIndex
from mathkb.linking.citations.locators import ANY_STATEMENT, EQUATION, Pinpoint, pinpoints
from mathkb.linking.citations.twins import traits
from mathkb.model import Article, BibEntry, Statement, TakenFrom

CITATION_SOURCE, SAME_FORMULA_SOURCE = "citation", "same-formula"
# The least scores of claims whose result may be a copy of what it cites: beside a display, or in a theorem's heading.
_ATTRIBUTED, _HEADED = 0.9, 0.95
# Cosines. A result that only uses a theorem can share next to nothing with it, so a low one rules little out.
_UNRELATED, _RELATED, _VARIANT, _COPY, _COPY_OF_FORMULA = 0.04, 0.15, 0.3, 0.5, 0.6
_CLEAR_LEAD, _OVERRULING_LEAD = 0.1, 0.3
_DOUBTFUL = 0.7  # of the score, where the citing paper follows another version's numbers
_SHORTLIST = 3


class Target(Struct, frozen=True):
    """An edge from `result`, in the citing paper, to `premise`, in the cited one; both are anchors."""

    result: str
    premise: str
    source: str
    score: float
    evidence: str


class CitedPaper:
    """A paper to search in, with its equations' fingerprints. Its content is indexed once, and only if need be."""

    def __init__(self, article: Article, fingerprints: Sequence[str | None]) -> None:
        self.article, self.fingerprints = article, fingerprints

    @cached_property
    def index(self) -> ContentIndex:
        texts = {s.anchor: _content_of(self.article, s) for s in self.article.statements}
        return ContentIndex(texts | {equation.anchor: f"${equation.latex}$" for equation in self.article.equations})


def find_targets(citing: Article, entry: BibEntry, claims: Sequence[TakenFrom], cited: CitedPaper) -> list[Target]:
    """The edges that the claims on one entry give."""
    best: dict[tuple[str, str], Target] = {}
    for target in sorted(_Search(citing, entry, claims, cited).targets(), key=target_rank):
        best.setdefault((target.result, target.premise), target)
    return list(best.values())


def _content_of(article: Article, statement: Statement) -> str:
    return f"{statement.name or ''} {article.statement_text(statement)}"


def target_rank(target: Target) -> tuple[bool, float]:
    """Sorts the better of two edges between the same results first."""
    return target.source != CITATION_SOURCE, -target.score


class _Search:
    def __init__(self, citing: Article, entry: BibEntry, claims: Sequence[TakenFrom], paper: CitedPaper) -> None:
        cited = paper.article
        self.citing, self.cited, self.paper = citing, cited, paper
        self.formulas = {equation.anchor: equation.latex for equation in citing.equations}
        self.statements = {statement.anchor: statement for statement in citing.statements}
        self.theirs = {equation.anchor: equation for equation in cited.equations}
        self.named = [(claim, next(iter(pinpoints(claim.locator or "")), None)) for claim in claims]
        version = re.search(rf"{re.escape(cited.id[-7:])}v(\d+)", entry.text)
        self.other_version = bool(version and cited.version and int(version[1]) != cited.version) or any(
            pinpoint and pinpoint.kind != ANY_STATEMENT and not self._numbered(pinpoint) for _, pinpoint in self.named
        )

    def targets(self) -> Iterator[Target]:
        for claim, pinpoint in self.named:
            if pinpoint:
                yield from self._pinpointed(claim, pinpoint)
                continue
            may_repeat = claim.result in self.formulas or claim.score >= _ATTRIBUTED
            if may_repeat and (copy := self._copy(claim.result, self._likeness(claim.result))):
                yield self._found(claim, *copy)

    def _pinpointed(self, claim: TakenFrom, pinpoint: Pinpoint) -> Iterator[Target]:
        numbered = self._numbered(pinpoint)
        is_alike = (claim.result in self.formulas) == (pinpoint.kind == EQUATION)
        restates = is_alike and claim.score >= (_ATTRIBUTED if pinpoint.kind == EQUATION else _HEADED)
        # Content has nothing to say of an equation that uses a theorem, unless the numbers are in doubt.
        likeness = self._likeness(claim.result) if restates or self.other_version or not numbered else {}
        fit = max((self._fit(claim.result, anchor, likeness) for anchor in numbered), default=0.0) if likeness else 1.0
        copy = self._copy(claim.result, likeness) if is_alike and (restates or not numbered) else None
        named = (self._numbered(place) for other, place in self.named if place and other.result == claim.result)
        if copy and not any(copy[0] in anchors for anchors in named) and copy[1] >= fit + _OVERRULING_LEAD:
            yield self._found(claim, *copy, instead_of=pinpoint)
        elif self._is_credible(claim, pinpoint, fit):
            score = claim.score * (_DOUBTFUL if self.other_version and fit < _VARIANT else 1)
            yield from (Target(claim.result, at, CITATION_SOURCE, round(score, 2), claim.evidence) for at in numbered)

    def _is_credible(self, claim: TakenFrom, pinpoint: Pinpoint, fit: float) -> bool:
        """Any version has an equation (5), and a theorem that is headed by another must say something of the kind."""
        if pinpoint.kind == EQUATION:
            return fit >= _RELATED or not self.other_version
        return fit >= _UNRELATED or claim.result in self.formulas or claim.score < _HEADED

    def _numbered(self, pinpoint: Pinpoint) -> list[str]:
        """What has that number: (4) may be (4a) and (4b), and Theorem 2 the first of two that are so numbered."""
        equations = self.cited.equations
        whole = [equation.anchor for equation in equations if equation.number == pinpoint.number][:1]
        if pinpoint.kind == EQUATION:
            part = re.compile(rf"{re.escape(pinpoint.number)}[.-]?[a-z]")
            return whole or [equation.anchor for equation in equations if part.fullmatch(equation.number or "")]
        numbers = (pinpoint.number, re.sub(r"(?<=\d)[a-z]$", "", pinpoint.number))
        statements = [s for number in numbers for s in self.cited.statements if s.number == number]
        if pinpoint.kind != ANY_STATEMENT:
            return [statement.anchor for statement in statements if statement.kind == pinpoint.kind][:1]
        is_taken = whole or any(section.number == pinpoint.number for section in self.cited.sections)
        anchors = list(dict.fromkeys(statement.anchor for statement in statements))
        return anchors if len(anchors) == 1 and not is_taken else []

    def _likeness(self, result: str) -> dict[str, float]:
        if statement := self.statements.get(result):
            return self.paper.index.likeness(_content_of(self.citing, statement))
        return self.paper.index.likeness(f"${self.formulas[result]}$")

    def _fit(self, result: str, anchor: str, likeness: dict[str, float]) -> float:
        """Their likeness, or that of their structure where two equations are one formula in two notations."""
        ours, theirs = self.formulas.get(result), self.theirs.get(anchor)
        alike = similarity(ours, theirs.latex) if ours and theirs and theirs.latex else 0.0
        is_same = alike >= SAME or (alike > SIMILAR and likeness[anchor] >= _VARIANT)
        return max(likeness[anchor], alike if is_same else 0.0)

    def _copy(self, result: str, likeness: dict[str, float]) -> tuple[str, float] | None:
        """The one statement that a statement repeats, or the first equation that an equation does."""
        latex = self.formulas.get(result)
        anchors = [anchor for anchor in likeness if (anchor in self.theirs) == (latex is not None)]
        shortlist = sorted(anchors, key=lambda anchor: -likeness[anchor])[:_SHORTLIST]
        if latex is not None:
            if traits(latex) is None:
                return None
            shortlist += [
                a for a, key in zip(self.theirs, self.paper.fingerprints, strict=True) if key == fingerprint(latex)
            ]
        fits = {anchor: self._fit(result, anchor, likeness) for anchor in shortlist[: 4 * _SHORTLIST]}
        ranked = sorted(fits.values(), reverse=True)
        if not ranked or ranked[0] < (_COPY if latex is None else _COPY_OF_FORMULA):
            return None
        if ranked[0] < SAME and len(ranked) > 1 and ranked[0] - ranked[1] < _CLEAR_LEAD:
            return None
        return max(fits, key=fits.__getitem__), ranked[0]

    def _found(self, claim: TakenFrom, anchor: str, fit: float, instead_of: Pinpoint | None = None) -> Target:
        what = "formula" if anchor in self.theirs else "statement"
        moved = f", though it is cited as {instead_of}" if instead_of else ""
        evidence = f"the cited paper has this {what}{moved}: {claim.evidence}"
        return Target(claim.result, anchor, SAME_FORMULA_SOURCE, round(0.45 + fit / 2, 2), evidence)
