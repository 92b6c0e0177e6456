"""The name that each use of a symbol takes, and the meanings that those names make up."""

from collections import defaultdict

import numpy as np
from msgspec import Struct

from mathkb.linking.arrays import Column, Integers, numbered, picked
from mathkb.linking.formulas.meanings import contradicts
from mathkb.linking.identifiers.candidates import Candidate
from mathkb.linking.identifiers.names import Name, name_of
from mathkb.linking.identifiers.pairs import Pairs, Use
from mathkb.linking.identifiers.ranker import IdentifierModel
from mathkb.linking.identifiers.roles import read_role

_NEGLIGIBLE = 0.03
_BESIDE = 1  # sentences
_MOST_COMPARED = 24  # meanings of one symbol, which keeps the cost linear


class Choice(Struct, frozen=True, gc=False):
    candidate: Candidate
    probability: float


def choose(pairs: Pairs, model: IdentifierModel) -> list[Choice | None]:
    """The best name for each use, however unlikely. Candidates with the same head noun pool their probability."""
    chosen: list[Choice | None] = [None] * len(pairs.uses)
    if not len(pairs.use_of):
        return chosen
    shares = model.probabilities(pairs.features, pairs.use_of)
    rows = np.flatnonzero(shares > _NEGLIGIBLE)
    uses, use_of = np.unique(pairs.use_of[rows], return_inverse=True)
    places, rival_of = np.unique(pairs.candidate_of[rows], return_inverse=True)
    rivals, shares = picked(pairs.candidates, places), shares[rows].astype(float)

    head_of = numbered([one.name.head for one in rivals])[1][rival_of]
    pool_of = np.unique(use_of * len(rivals) + head_of, return_inverse=True)[1]
    pools = np.bincount(pool_of, shares)
    winner = pool_of[_highest(pools[pool_of], use_of)]
    preference = np.array(list(map(_preference, rivals)))[rival_of]
    best = _highest(shares * preference * (pool_of == winner[use_of]), use_of)
    # To call a symbol a parameter is not to deny what the notation table says of it.
    is_vague = np.array([one.name.is_vague for one in rivals], bool)[rival_of]
    is_listed = np.array(list(map(_is_listed, rivals)), bool)[rival_of]
    listed = _highest(shares * is_listed, use_of)
    best = np.where(is_vague[best] & is_listed[listed], listed, best)
    probabilities = pools[winner] + pools[pool_of[best]] * (pool_of[best] != winner)
    for use, rival, probability in zip(uses.tolist(), rival_of[best].tolist(), probabilities.tolist(), strict=True):
        chosen[use] = Choice(rivals[rival], probability)
    return chosen


def _highest(values: Column, use_of: Integers) -> Integers:
    """For each use, the first of its rows with the highest value."""
    starts = np.flatnonzero(np.diff(use_of, prepend=-1))
    highest = np.flatnonzero(values == np.maximum.reduceat(values, starts)[use_of])
    return highest[highest.searchsorted(starts)]


def with_formula_evidence(use: Use, choice: Choice | None, subjects: tuple[str, ...]) -> Choice | None:
    """A choice, or what the formula itself shows where that is surer: the π of 2π, an index, the c of E = mc²."""
    described = choice.candidate.description if choice else None
    is_stated_here = described is not None and abs(described.sentence - use.sentence) <= _BESIDE
    # "The prefactor i" is true, but the formula says more.
    is_stated_here = is_stated_here and not (use.symbol == "i" and described and described.name.head.endswith("factor"))
    if not use.tokens or (choice and is_stated_here):
        return choice
    law = use.law
    if law and (choice is None or (described and _differs(choice.candidate.name, name_of(law.name)))):
        return Choice(Candidate(name_of(law.name), "law", law.score, reason=law.evidence), law.score)
    role = read_role(use.symbol, use.tokens, subjects, least=0.8 if choice else 0)
    if role:
        return Choice(Candidate(role.name, "role", role.score, reason=role.reason), role.score)
    return choice


def _differs(name: Name, other: Name) -> bool:
    return not restates(name, other) if name.head == other.head else contradicts(name.text, other.text)


def _is_listed(candidate: Candidate) -> bool:
    is_own = candidate.source == "text" and not candidate.name.is_vague
    return is_own and candidate.description is not None and candidate.description.how == "listed"


def _preference(candidate: Candidate) -> float:
    """How much a name is preferred to another with its head: the paper's own words first, and then the fuller."""
    own = 1 + 4 * candidate.strength if candidate.source == "text" else 1
    return own * (0.3 if candidate.name.is_vague else 1) * min(1 + candidate.name.text.count(" "), 3)


class SymbolMeaning(Struct, eq=False):
    """One meaning of a symbol: the names that restate one another, and the uses that take them."""

    choices: list[Choice]
    uses: list[Use]

    @property
    def best(self) -> Candidate:
        candidates = list(dict.fromkeys([one.candidate for one in self.choices]))
        if len(candidates) == 1:
            return candidates[0]
        votes: dict[Name, float] = defaultdict(float)
        for one in self.choices:
            votes[one.candidate.name] += one.probability
        return max(candidates, key=lambda one: (votes[one.name], _preference(one)))

    @property
    def probability(self) -> float:
        """The mean over its uses."""
        of_uses = self.choices[: len(self.uses) or None]
        return sum([one.probability for one in of_uses]) / len(of_uses)


def meaning_for(name: Name, meanings: list[SymbolMeaning]) -> SymbolMeaning | None:
    """The meaning that a name restates."""
    for meaning in meanings[:_MOST_COMPARED]:
        if restates(name, meaning.choices[0].candidate.name):
            return meaning
    return None


def restates(name: Name, other: Name) -> bool:
    """Whether two names are one meaning: "rest mass" and "mass" are, "potential energy" and "kinetic energy" not."""
    if name is other or name.head != other.head:
        return name is other
    owners = [one.text[len(one.core) :].split()[-1:] for one in (name, other)]
    words, others = (set(one.core.lower().split()[:-1]) for one in (name, other))
    return (owners[0] == owners[1] or not all(owners)) and (words <= others or others <= words)
