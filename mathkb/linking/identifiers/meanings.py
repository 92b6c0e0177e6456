"""What the text says of a symbol, gathered into meanings, and how far through the article each one holds."""

import math
from collections import defaultdict

from msgspec import Struct

from mathkb.linking.identifiers.heads import is_vague
from mathkb.linking.identifiers.names import Name
from mathkb.model import Article, Concept

Sense = tuple[Concept, str]  # a concept, and the part of a name that gave it


class Description(Struct, frozen=True):
    """One place where the text names a symbol."""

    name: Name
    score: float
    sentence: int
    indefinite: bool  # "a point x" holds for a while, and "the mass m" for good


class Guess(Struct, frozen=True):
    """A meaning that the text does not state."""

    name: Name
    score: float
    evidence: str


class SymbolMeaning(Struct, eq=False):
    name: Name
    score: float
    sense: Sense | None
    is_vague: bool
    evidence: str  # where no description gives it
    descriptions: list[Description] = []  # the one that gave the name first

    @classmethod
    def of(cls, name: Name, score: float, sense: Sense | None, evidence: str) -> "SymbolMeaning":
        return cls(name, score, sense, is_vague(name), evidence)

    @property
    def is_quantity(self) -> bool:
        return self.sense is not None and self.sense[0].kind == "quantity"

    def rename(self, name: Name, sense: Sense | None) -> None:
        self.name, self.sense, self.is_vague = name, sense, is_vague(name)
        self.descriptions.sort(key=lambda description: description.name != name)

    def prominence(self, uses: int) -> float:
        return self.score - 0.2 * self.is_vague + 0.1 * math.sqrt(uses + len(self.descriptions))

    def is_restated_by(self, name: Name, sense: Sense | None) -> bool:
        """So "rest mass" is by "mass", but "potential energy" is not by "kinetic energy"."""
        if name == self.name or (sense and self.sense and sense[0].qid == self.sense[0].qid):
            return True
        if name.head != self.name.head:
            return False
        if sense and self.sense and " of " in sense[1] and " of " in self.sense[1]:
            return False  # the speed of sound and the speed of light
        if name.head == "number" and name.text != name.core and self.name.text != self.name.core:
            return name.text.split()[-1] == self.name.text.split()[-1]
        words, own = set(name.core.lower().split()[:-1]), set(self.name.core.lower().split()[:-1])
        return words <= own or own <= words or not (sense and self.sense)


def commonest_name(descriptions: list[Description]) -> Name:
    """A symbol that is once the "initial velocity" and twice the "velocity" is the velocity."""
    votes: dict[str, float] = defaultdict(float)
    for description in descriptions:
        votes[description.name.core.lower()] += description.score * (0.3 if is_vague(description.name) else 1)
    return max(descriptions, key=lambda description: votes[description.name.core.lower()]).name


class Scopes:
    """How well a description carries from its sentence to an equation elsewhere."""

    def __init__(self, article: Article) -> None:
        top, tops = -1, []
        level = min((section.level for section in article.sections), default=1)
        for index, section in enumerate(article.sections):
            top = index if section.level == level else top
            tops.append(top)
        sections = [article.paragraphs[sentence.paragraph].section for sentence in article.sentences]
        self._section = sections
        self._chapter = [None if section is None else tops[section] for section in sections]

    def carry(self, description: Description, sentence: int, *, is_common: bool) -> float:
        """`is_common` is for a bare letter, which papers use again for other things."""
        distance = sentence - description.sentence
        if distance == 0:
            return 1.0
        if distance in (1, -1, 2):
            return 0.95 if distance > 0 else 0.93
        if self._section[sentence] == self._section[description.sentence]:
            loss = 0.06
        else:
            loss = 0.12 if self._chapter[sentence] == self._chapter[description.sentence] else 0.16
        loss += 0.01 * math.log(abs(distance)) + (0.0 if distance > 0 else 0.08 if distance > -10 else 0.14)
        return 1 - loss * ((1.7 if description.indefinite else 1.2) if is_common else 0.6)
