"""Gathers what the learned extractor reads around each equation, and picks the pairs of equations to score."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate

from mathkb.extractors.learned.parts import parts_of
from mathkb.extractors.learned.passages import ReferenceInText, citings_of, maths_in, passages_of
from mathkb.formula import parse
from mathkb.model import Article

Pair = tuple[int, int]  # positions, the earlier first

# Each equation has a bounded number of candidates, which is what keeps the cost linear.
_NEAREST = 6
_NEAREST_NUMBERED = 6
_MOST_ALIKE = 3
_MOST_DEFINERS = 6
_MOST_CITED = 24
_CITING_REACH = 3  # displays before and after a reference that it may speak of
_STATEMENT_LENGTH = 4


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
        # For each equation, which earlier ones last held its symbols and phrases, and last gave its symbols.
        self.symbol_sources = _last_holders((part.symbols, part.symbols) for part in self.parts)
        self.phrase_sources = _last_holders((part.phrases, part.phrases) for part in self.parts)
        self.definers = _last_holders(
            (part.symbols | named, part.subjects) for part, named in zip(self.parts, self.lead_symbols, strict=True)
        )
        self.holders = Counter(symbol for part in self.parts for symbol in part.symbols)
        self.first_holders = {
            symbol: at for at, part in reversed(list(enumerate(self.parts))) for symbol in part.symbols
        }
        self.citings_near = self._citings_near()
        self.pairs = [(earlier, later) for later, found in enumerate(self._candidates()) for earlier in sorted(found)]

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

    def _candidates(self) -> list[set[int]]:
        candidates = []
        for later, equation in enumerate(self.equations):
            run, numbered = self.passages[later].run, self.numbered_before[later]
            found = {*range(max(0, run - _NEAREST), later), *self.claims[later]}
            found.update(self.numbered[max(0, numbered - (_NEAREST_NUMBERED if equation.number else 1)) : numbered])
            found.update(_strongest(self.phrase_sources[later], _MOST_ALIKE))
            found.update(_strongest(self.definers[later], _MOST_DEFINERS))
            candidates.append(found)
        for position, cited in enumerate(self.citings_near):
            for other in cited:
                candidates[max(position, other)].add(min(position, other))
        return candidates


def _last_holders(equations: Iterable[tuple[frozenset[Hashable], frozenset[Hashable]]]) -> list[Counter[int]]:
    """Each equation seeks some items and offers some. Count, for each, who last offered what it seeks."""
    last: dict[Hashable, int] = {}
    holders = []
    for position, (sought, offered) in enumerate(equations):
        holders.append(Counter(map(last.__getitem__, last.keys() & sought)))
        last.update(dict.fromkeys(offered, position))
    return holders


def _strongest(counts: Counter[int], most: int) -> list[int]:
    return sorted(counts, key=lambda position: (counts[position], position))[-most:]
