"""The name that each use of a symbol takes, and the meanings that those names make up."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from mathkb.linking.formulas.meanings import contradicts
from mathkb.linking.identifiers.candidates import Candidate
from mathkb.linking.identifiers.heads import is_vague
from mathkb.linking.identifiers.names import Name, name_of
from mathkb.linking.identifiers.pairs import LONGEST_FORMULA, Pairs, Use
from mathkb.linking.identifiers.ranker import IdentifierModel
from mathkb.linking.identifiers.roles import read_role

_NEGLIGIBLE = 0.03
_BESIDE = 1  # sentences
_MOST_COMPARED = 24  # meanings of one symbol, which keeps the cost linear


class Choice(Struct, frozen=True, gc=False):
    candidate: Candidate
    probability: float


def choose(pairs: Pairs, model: IdentifierModel) -> Iterator[tuple[Use, Choice | None]]:
    """The best name for each use, however unlikely. Candidates with the same head noun pool their probability."""
    rivals: dict[int, list[Choice]] = defaultdict(list)
    if len(pairs.use_of):
        shares = model.probabilities(pairs.features, pairs.use_of)
        rows = np.flatnonzero(shares > _NEGLIGIBLE)
        columns = (column[rows].tolist() for column in (pairs.use_of, pairs.candidate_of, shares))
        for use, candidate, share in zip(*columns, strict=True):
            rivals[use].append(Choice(pairs.candidates[candidate], share))
    for number, use in enumerate(pairs.uses):
        yield use, _best(rivals[number]) if number in rivals else None


def with_formula_evidence(use: Use, choice: Choice | None, subjects: tuple[str, ...]) -> Choice | None:
    """A choice, or what the formula itself shows where that is surer: the π of 2π, an index, the c of E = mc²."""
    described = choice.candidate.description if choice else None
    is_stated_here = described is not None and abs(described.sentence - use.sentence) <= _BESIDE
    # "The prefactor i" is true, but the formula says more.
    is_stated_here = is_stated_here and not (use.symbol == "i" and described and described.name.head.endswith("factor"))
    if use.in_script or len(use.formula.tokens) > LONGEST_FORMULA or (choice and is_stated_here):
        return choice
    law = use.law
    if law and (choice is None or (described and _differs(choice.candidate.name, name_of(law.name)))):
        return Choice(Candidate(name_of(law.name), "law", law.score, reason=law.evidence), law.score)
    role = read_role(use.symbol, use.formula, subjects, least=0.8 if choice else 0)
    if role:
        return Choice(Candidate(role.name, "role", role.score, reason=role.reason), role.score)
    return choice


def _differs(name: Name, other: Name) -> bool:
    return not restates(name, other) if name.head == other.head else contradicts(name.text, other.text)


def _best(rivals: list[Choice]) -> Choice:
    if len(rivals) == 1:
        return rivals[0]
    heads: dict[str, float] = defaultdict(float)
    for one in rivals:
        heads[one.candidate.name.head] += one.probability
    head = max(heads, key=heads.__getitem__)
    agreeing = [one for one in rivals if one.candidate.name.head == head]
    best = max(agreeing, key=lambda one: one.probability * _preference(one.candidate))
    # To call a symbol a parameter is not to deny what the notation table says of it.
    listed = [one for one in rivals if _is_listed(one.candidate)] if is_vague(best.candidate.name) else []
    if listed:
        best = max(listed, key=lambda one: one.probability)
    return Choice(best.candidate, sum(heads[one] for one in {head, best.candidate.name.head}))


def _is_listed(candidate: Candidate) -> bool:
    is_own = candidate.source == "text" and not is_vague(candidate.name)
    return is_own and candidate.description is not None and candidate.description.how == "listed"


def _preference(candidate: Candidate) -> float:
    """How much a name is preferred to another with its head: the paper's own words first, and then the fuller."""
    own = 1 + 4 * candidate.strength if candidate.source == "text" else 1
    return own * (0.3 if is_vague(candidate.name) else 1) * min(1 + candidate.name.text.count(" "), 3)


class SymbolMeaning(Struct, eq=False):
    """One meaning of a symbol: the names that restate one another, and the uses that take them."""

    choices: list[Choice]
    uses: list[Use]

    @property
    def best(self) -> Candidate:
        votes: dict[Name, float] = defaultdict(float)
        for one in self.choices:
            votes[one.candidate.name] += one.probability
        return max(self.choices, key=lambda c: (votes[c.candidate.name], _preference(c.candidate))).candidate

    @property
    def probability(self) -> float:
        """The mean over its uses."""
        of_uses = self.choices[: len(self.uses) or None]
        return sum(one.probability for one in of_uses) / len(of_uses)


def meaning_for(name: Name, meanings: list[SymbolMeaning]) -> SymbolMeaning | None:
    """The meaning that a name restates."""
    return next((one for one in meanings[:_MOST_COMPARED] if restates(name, one.choices[0].candidate.name)), None)


def restates(name: Name, other: Name) -> bool:
    """Whether two names are one meaning: "rest mass" and "mass" are, "potential energy" and "kinetic energy" not."""
    if name == other or name.head != other.head:
        return name == other
    owners = [one.text[len(one.core) :].split()[-1:] for one in (name, other)]
    words, others = (set(one.core.lower().split()[:-1]) for one in (name, other))
    return (owners[0] == owners[1] or not all(owners)) and (words <= others or others <= words)
