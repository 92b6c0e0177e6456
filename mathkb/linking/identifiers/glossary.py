"""Everything that an article's text says of its symbols, ready to be asked about any place in the article."""

import re
from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from mathkb.linking.identifiers.candidates import Candidate, find_candidates
from mathkb.linking.identifiers.conventions import Conventions
from mathkb.linking.identifiers.heads import is_vague
from mathkb.linking.identifiers.meanings import Description, Guess, Scopes, Sense, SymbolMeaning, commonest_name
from mathkb.linking.identifiers.model import IdentifierModel
from mathkb.linking.identifiers.names import Name
from mathkb.linking.identifiers.senses import as_link, link_by_kind, link_name, without_carrier
from mathkb.linking.identifiers.variants import family, likeness_of
from mathkb.linking.vocabulary import Vocabulary
from mathkb.model import Article, Link

LEAST_SCORE = 0.5
_LEAST_INHERITED = 0.6
_IMPLIED = 0.66  # the score of what "N particles" and "d-dimensional" imply
_NEAREST = 4  # descriptions on each side of an equation that can bear on it
_MOST_COMPARED = 24  # meanings or relatives of one symbol, which keeps the cost linear
_LONGEST_EVIDENCE = 800
_BARE_LETTER = re.compile(r"[A-Za-z]|\\[A-Za-z]+")


class _DescriptionAt(NamedTuple):
    sentence: int
    description: Description
    meaning: SymbolMeaning


class Glossary:
    def __init__(
        self,
        article: Article,
        vocabulary: Vocabulary,
        subjects: tuple[str, ...],
        conventions: Conventions,
        model: IdentifierModel,
    ) -> None:
        self.meanings: dict[str, list[SymbolMeaning]] = {}
        self._article = article
        self._vocabulary = vocabulary
        self._subjects = subjects
        self._conventions = conventions
        self._model = model
        self._scopes = Scopes(article)
        self._quotes: dict[int, str] = {}
        self._entries: dict[str, list[_DescriptionAt]] = {}
        self._families: dict[str, list[str]] = defaultdict(list)
        for symbol, descriptions in self._descriptions().items():
            self._gather(symbol, descriptions)

    def stated(self, symbol: str, sentence: int, *, for_variant: bool = False) -> tuple[float, SymbolMeaning | None]:
        """The meaning that the text gives a symbol at this point, and how sure that is."""
        best, found = 0.0, None
        if symbol in self._entries:
            is_common = for_variant or _BARE_LETTER.fullmatch(symbol) is not None
            for _, description, meaning in self._nearby(symbol, sentence):
                weight = (description.score + meaning.score) / 2 * (0.8 if meaning.is_vague else 1)
                weight *= self._scopes.carry(description, sentence, is_common=is_common)
                if weight > best:
                    best, found = weight, meaning
        return best, found

    def names_in(self, symbol: str, sentence: int) -> bool:
        return any(entry.sentence == sentence for entry in self._nearby(symbol, sentence))

    def inherited(self, symbol: str, sentence: int) -> Guess | None:
        """What m_1 means, if the text speaks only of m or m_i."""
        best = None
        for relative in self._families.get(family(symbol), [])[:_MOST_COMPARED]:
            weight, meaning = self.stated(relative, sentence, for_variant=True)
            if meaning is None:
                continue
            score = weight * likeness_of(symbol, relative, is_quantity=meaning.is_quantity)
            if score >= (best.score if best else _LEAST_INHERITED):
                # The mass of the star is not what m_2 is, but a mass it is.
                name = Name.of(meaning.name.core) if meaning.sense and " of " not in meaning.sense[1] else meaning.name
                best = Guess(
                    name, score, f"as a variant of ${relative}$: {self.quote(meaning.descriptions[0].sentence)}"
                )
        return best

    def meaning(self, symbol: str, name: Name, score: float, evidence: str = "") -> SymbolMeaning:
        """The meaning that this name restates, or else a new one."""
        meanings = self.meanings.setdefault(symbol, [])
        sense = self._sense(name)
        for meaning in meanings[:_MOST_COMPARED]:
            if meaning.is_restated_by(name, sense):
                return meaning
        meanings.append(SymbolMeaning.of(name, score, sense, evidence))
        return meanings[-1]

    def link(self, meaning: SymbolMeaning) -> Link | None:
        if meaning.sense and not (meaning.name.kind and meaning.is_vague):
            return as_link(*meaning.sense, meaning.name, meaning.score)
        return link_by_kind(meaning.name, meaning.score, self._vocabulary)

    def quote(self, sentence: int) -> str:
        if sentence not in self._quotes:
            self._quotes[sentence] = self._article.quote(sentence, 0, _LONGEST_EVIDENCE)
        return self._quotes[sentence]

    def _sense(self, name: Name) -> Sense | None:
        return link_name(name, self._vocabulary, self._subjects)

    def _nearby(self, symbol: str, sentence: int) -> list[_DescriptionAt]:
        entries = self._entries.get(symbol, [])
        at = bisect_left(entries, (sentence,))
        return entries[max(at - _NEAREST, 0) : at + _NEAREST]

    def _descriptions(self) -> dict[str, list[Description]]:
        """The best reading of each place where a symbol is named."""
        best: dict[tuple[str, int, int, str], Description] = {}
        for candidate in find_candidates(self._article, self._model.tagger):
            score = self._score(candidate)
            place = candidate.symbol, candidate.sentence, candidate.place, candidate.pattern
            rival = best.get(place)
            if rival and self._is_one_term(candidate.name):
                score = max(score, rival.score)
            if score >= (rival.score if rival else LEAST_SCORE):
                name = without_carrier(candidate.name, self._vocabulary, self._subjects)
                best[place] = Description(name, score, candidate.sentence, candidate.article in "AD2")
        descriptions = defaultdict(list)
        for (symbol, *_), description in best.items():
            descriptions[symbol].append(description)
        return descriptions

    def _score(self, candidate: Candidate) -> float:
        """A name that the symbol customarily has is half as likely to be wrong."""
        score = self._model.probability(candidate) if candidate.features else _IMPLIED
        is_conventional = any(
            one.name.lower().endswith(candidate.name.head) for one in self._conventions.of(candidate.symbol)
        )
        return 1 - (1 - score) / 2 if is_conventional and score > 0.1 else score

    def _is_one_term(self, name: Name) -> bool:
        """In "the moment of inertia I", I is not the inertia."""
        sense = self._sense(name)
        return sense is not None and sense[1].endswith(name.text[len(name.core) :])

    def _gather(self, symbol: str, descriptions: list[Description]) -> None:
        entries = []
        for description in sorted(descriptions, key=lambda one: 0.3 * is_vague(one.name) - one.score):
            meaning = self.meaning(symbol, description.name, description.score)
            if meaning.descriptions:
                meaning.score += (1 - meaning.score) * description.score / 3
            meaning.descriptions.append(description)
            entries.append(_DescriptionAt(description.sentence, description, meaning))
        for meaning in self.meanings[symbol]:
            if len(meaning.descriptions) > 2:
                name = commonest_name(meaning.descriptions)
                meaning.rename(name, self._sense(name))
        self._entries[symbol] = sorted(entries, key=lambda entry: entry.sentence)
        self._families[family(symbol)].append(symbol)
