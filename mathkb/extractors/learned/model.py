"""Scores pairs of equations in two passes: each pair alone, then each plausible pair within the first pass's graph."""

from typing import Self

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, fields

from mathkb.extractors.learned.context import EquationContext
from mathkb.extractors.learned.features import pair_features
from mathkb.extractors.learned.first_pass import FirstPassGraph
from mathkb.extractors.learned.scorers import Forest, Network
from mathkb.extractors.learned.wording import Matrix, WordingModel, citing_terms, display_terms
from mathkb.extractors.model_file import Arrays

VERSION = 2  # raise it whenever a term or a feature changes its meaning
_WORTH_A_SECOND_PASS = 0.06  # it hardly ever lifts a pair from below this to an edge


class EdgeModel(Struct, frozen=True):
    displays: WordingModel
    citings: WordingModel
    draft_forward: Forest
    draft_backward: Forest
    forward: Forest
    backward: Forest
    network: Network

    def probabilities(self, context: EquationContext) -> Matrix:
        """For each candidate pair: that the earlier equation leads to the later, and the reverse."""
        display_roles = self.displays.scores(map(display_terms, context.passages))
        citing_roles = self.citings.scores(map(citing_terms, context.citings))
        rows = pair_features(context, display_roles, citing_roles)
        probabilities = both_ways(rows, self.draft_forward, self.draft_backward)
        first_pass = FirstPassGraph(context, probabilities)
        chosen = np.flatnonzero(np.maximum(*probabilities[first_pass.plausible].T) > _WORTH_A_SECOND_PASS)
        if len(chosen):
            again = first_pass.plausible[chosen]
            rows = np.hstack([rows[again], first_pass.features(chosen)])
            by_trees = both_ways(rows, self.forward, self.backward)
            probabilities[again] = (by_trees + self.network.probabilities(rows)) / 2
        return probabilities

    def to_arrays(self) -> Arrays:
        arrays = {
            f"{name}.{field}": array for name, part in asdict(self).items() for field, array in asdict(part).items()
        }
        return {"version": np.array(VERSION)} | arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(
            *(part.type(*(arrays[f"{part.name}.{field.name}"] for field in fields(part.type))) for part in fields(cls))
        )


def both_ways(rows: Matrix, forward: Forest, backward: Forest) -> Matrix:
    rows = np.asfortranarray(rows)  # trees read a column at a time
    return np.column_stack([forward.probabilities(rows), backward.probabilities(rows)])
