"""Describes each pair of statements by the likely edges around it: its rivals, and the paths that already imply it."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from math import exp
from operator import itemgetter

from mathkb.extractors.dependencies.candidates import PremiseCandidate
from mathkb.model import Statement

Strengths = dict[int, float]

LIKELY = 0.3
_MOST_ANCESTORS = 40  # bounds the cost for each statement


def add_neighbour_features(candidates: Sequence[PremiseCandidate]) -> None:
    by_result: defaultdict[int, dict[int, PremiseCandidate]] = defaultdict(dict)
    for one in candidates:
        if isinstance(one.premise, Statement) and isinstance(one.result, Statement):
            by_result[one.result.position][one.premise.position] = one
    guesses = {result: {at: _guess(one) for at, one in found.items()} for result, found in by_result.items()}
    likely = {result: {at: p for at, p in found.items() if p > LIKELY} for result, found in guesses.items()}
    ancestors: dict[int, Strengths] = {}
    uses_so_far: defaultdict[int, float] = defaultdict(float)
    last_user: dict[int, int] = {}
    for result in sorted(by_result):
        found, premises = by_result[result], likely[result]
        implied = _implied(premises, likely, ancestors)
        ancestors[result] = dict(nlargest(_MOST_ANCESTORS, implied.items(), key=itemgetter(1)))
        best, second = [*sorted(guesses[result].values(), reverse=True), 0.0][:2]
        total, cited = sum(guesses[result].values()), [at for at in premises if found[at].is_cited]
        for premise, one in found.items():
            guess = guesses[result][premise]
            one.features.update(
                guess=guess,
                implied=implied.get(premise, 0),
                implied_by_cited=any(premise in likely.get(at, ()) for at in cited),
                cited_premises=len(cited),
                best_rival=second if guess == best else best,
                all_rivals=total - guess,
                newer_rivals=sum(p for at, p in premises.items() if at > premise),
                uses_so_far=uses_so_far[premise],
                since_last_use=result - last_user.get(premise, premise),
            )
        for premise, guess in premises.items():
            uses_so_far[premise] += guess
            last_user[premise] = result


def _guess(one: PremiseCandidate) -> float:
    """A rough probability, from the pair alone."""
    if one.is_cited:
        return 0.9
    features = one.features
    strength = max(features.get("term_strength", 0), features.get("sign_strength", 0) - 0.5)
    return 0.8 / (1 + exp(9.5 - strength + 2 * ("from_definition" not in features) + 2 * features["is_forward"]))


def _implied(premises: Strengths, likely: dict[int, Strengths], ancestors: dict[int, Strengths]) -> Strengths:
    """The statements that lead to these premises, each with the weakest link of its best path."""
    implied: Strengths = {}
    for premise, last in premises.items():
        for origin, first in (*likely.get(premise, {}).items(), *ancestors.get(premise, {}).items()):
            if first > implied.get(origin, 0) < last:
                implied[origin] = min(first, last)
    return implied
