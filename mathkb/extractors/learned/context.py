"""Gathers what the learned extractor reads around each equation, and picks the pairs of equations to score."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from operator import attrgetter

import numpy as np

from mathkb.extractors.learned.parts import parts_of, tokens_and_phrases
from mathkb.extractors.learned.passages import ReferenceInText, citings_of, maths_in, passages_of
from mathkb.extractors.learned.sets import Indexes, Sets
from mathkb.formula import parse
from mathkb.model import Article

# The flags of `EquationContext.symbols`. NAMED symbols are those of the words that lead into the display.
HELD, SUBJECT, DEFINED, LEFT, RIGHT, NAMED = 1, 2, 4, 8, 16, 32

# Each equation has a bounded number of candidates, which is what keeps the cost linear.
_NEAREST = 6
_NEAREST_NUMBERED = 6
_MOST_ALIKE = 3
_MOST_DEFINERS = 6
_MOST_CITED = 24
_CITING_REACH = 3  # displays before and after a reference that it may speak of
_STATEMENT_LENGTH = 4
_UNRELATED, _CITED_FOR_ANOTHER = 0.79, 0.45


class EquationContext:
    """Lists indexed by an equation's position, and the candidate `pairs`."""

    def __init__(self, article: Article) -> None:
        self.article = article
        self.equations = article.equations
        self.passages = passages_of(article)
        self.citings = citings_of(article)
        self.formulas = [parse(equation.latex) for equation in self.equations]
        self.parts = [parts_of(formula) for formula in self.formulas]
        self.lead_symbols = [
            frozenset(symbol for tex in maths_in(article, passage.lead) for symbol in parse(tex).symbols)
            for passage in self.passages
        ]
        self.paragraphs = [article.sentences[equation.sentence].paragraph for equation in self.equations]
        self.numbered = [equation.position for equation in self.equations if equation.number is not None]
        self.numbered_before = [0, *accumulate(equation.number is not None for equation in self.equations)]
        self.run_lengths = Counter(passage.run for passage in self.passages)
        self.claims = self._claims()
        kinds = ("symbols", "subjects", "defined", "left_symbols", "right_symbols")
        self.symbols = Sets.of(*(list(map(attrgetter(kind), self.parts)) for kind in kinds), self.lead_symbols)
        self.letters = Sets.of([part.letters for part in self.parts], [part.subject_letters for part in self.parts])
        self.tokens, self.phrases = tokens_and_phrases(self.parts)
        # For each equation, which earlier ones last held its symbols and phrases, and last gave its symbols.
        self.symbol_sources, self.phrase_sources = self.symbols.last_holders(), self.phrases.last_holders()
        self.definers = self.symbols.last_holders(sought=HELD | NAMED, offered=SUBJECT)
        self.runs = np.array([passage.run for passage in self.passages], dtype=np.intp)
        self.citings_near = self._citings_near()
        self.keys = self._candidates()  # of the pairs, in ascending order
        self.later, self.earlier = np.divmod(self.keys, max(len(self.equations), 1))

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The positions of each candidate pair, the earlier first."""
        return list(zip(self.earlier.tolist(), self.later.tolist(), strict=True))

    def key(self, one: int, other: int) -> int:
        return max(one, other) * len(self.equations) + min(one, other)

    def discount(self, premise: int, result: int) -> float:
        """A factor for the probability of two kinds of pair that the model overrates."""
        if result in self.claims[premise] or (self.equations[result].continues and premise == result - 1):
            return 1
        if cited := self.citings_near[result].get(premise):
            return _CITED_FOR_ANOTHER if all(self._is_spent(self.citings[at], result) for at in cited) else 1
        return _UNRELATED if self.parts[premise].symbols.isdisjoint(self.parts[result].symbols) else 1

    def _is_spent(self, citing: ReferenceInText, result: int) -> bool:
        """Whether the reference leads into a display of an earlier paragraph than the result's."""
        led = citing.next_display
        return (
            led < result
            and self.equations[led].sentence == citing.sentence
            and self.paragraphs[led] < self.paragraphs[result]
        )

    def _claims(self) -> list[range]:
        """For each display in a proof, the displays of the theorem above it."""
        claims = [range(0)] * len(self.equations)
        statement, previous_kind = range(0), None
        for index, paragraph in enumerate(self.article.paragraphs):
            first, end = bisect_left(self.paragraphs, index), bisect_left(self.paragraphs, index + 1)
            if paragraph.kind == "theorem":
                statement = range(first if paragraph.heading or previous_kind != "theorem" else statement.start, end)
            elif paragraph.kind == "proof":
                claims[first:end] = [statement[-_STATEMENT_LENGTH:]] * (end - first)
            previous_kind = paragraph.kind if paragraph.kind != "item" else previous_kind
        return claims

    def _citings_near(self) -> list[dict[int, list[int]]]:
        """For each equation, the equations cited around it, each with the indexes of its citings."""
        near: list[dict[int, list[int]]] = [defaultdict(list) for _ in self.equations]
        for index, citing in enumerate(self.citings):
            for position in self._displays_near(citing):
                for cited in citing.cited[:_MOST_CITED]:
                    if cited != position and len(near[position]) < _MOST_CITED:
                        near[position][cited].append(index)
        return near

    def _displays_near(self, citing: ReferenceInText) -> set[int]:
        after = citing.next_display
        near = set(range(max(0, after - _CITING_REACH + 1), min(after + _CITING_REACH, len(self.equations))))
        near.update(range(after, after + self.run_lengths[after]))
        return near.union(self.numbered[self.numbered_before[after] :][:1])

    def cited_together(self) -> Iterator[tuple[ReferenceInText, ReferenceInText]]:
        """Neighbouring references in one sentence, as in "(3) follows from (8)"."""
        return (
            pair for pair in zip(self.citings, self.citings[1:], strict=False) if pair[0].sentence == pair[1].sentence
        )

    def _candidates(self) -> Indexes:
        keys: list[int] = []
        for later, equation in enumerate(self.equations):
            row, numbered = later * len(self.equations), self.numbered_before[later]
            keys += range(row + max(0, self.passages[later].run - _NEAREST), row + later)
            nearest = self.numbered[max(0, numbered - (_NEAREST_NUMBERED if equation.number else 1)) : numbered]
            keys += map(row.__add__, (*nearest, *self.claims[later]))
            keys += (self.key(later, cited) for cited in self.citings_near[later])
        alike, definers = self.phrase_sources.strongest(_MOST_ALIKE), self.definers.strongest(_MOST_DEFINERS)
        found = np.sort(np.concatenate([np.array(keys, dtype=np.intp), alike, definers]))
        return found[np.diff(found, prepend=-1) > 0]
