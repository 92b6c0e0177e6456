"""The pairs that may be dependencies, each with its features and its best evidence."""

from msgspec import Struct

from mathkb.model import Equation, Statement

Node = Statement | Equation


def name_of(node: Node) -> str:
    return node.heading if isinstance(node, Statement) else node.name


class PremiseCandidate(Struct):
    premise: Node
    result: Node
    features: dict[str, float] = {}  # one that is absent is 0
    strength: float = -1.0  # of the evidence
    reason: str = ""  # said before the quotation; `{premise}` stands for the premise's name
    sentence: int = 0
    offset: int = 0
    key: tuple[str, ...] | str = ""  # the term or notation that the result takes from the premise

    @property
    def is_cited(self) -> bool:
        """Whether the result's own statement or proof refers to the premise."""
        return "in_proof" in self.features or "in_statement" in self.features

    @property
    def is_implicit(self) -> bool:
        """Whether it rests on words and notation alone, with no reference."""
        return "cited_at_once" not in self.features and "said_to_follow" not in self.features

    @property
    def joins_statements(self) -> bool:
        return isinstance(self.premise, Statement) and isinstance(self.result, Statement)

    def note(self, **features: float) -> None:
        """Where a pair is met several times, each feature keeps its highest value."""
        known = self.features
        for name, value in features.items():
            if value > known.get(name, 0):
                known[name] = value

    def cite(
        self, strength: float, sentence: int, offset: int = 0, reason: str = "", key: tuple[str, ...] | str = ""
    ) -> None:
        if strength > self.strength:
            self.strength, self.sentence, self.offset, self.reason, self.key = strength, sentence, offset, reason, key


class PremiseCandidates(dict[tuple[str, str], PremiseCandidate]):
    def pair(self, premise: Node, result: Node) -> PremiseCandidate:
        key = premise.anchor, result.anchor
        if key not in self:
            self[key] = PremiseCandidate(premise, result)
        return self[key]
