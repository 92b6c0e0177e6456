"""Weighs text, law and convention, so that each equation gets one meaning for each of its symbols."""

import re
from bisect import bisect_left
from collections import defaultdict

from msgspec import Struct

from mathkb.formula import Formula, parse
from mathkb.formula.parser import defined_by
from mathkb.linking.formulas import law_meanings
from mathkb.linking.identifiers.conventions import Conventions
from mathkb.linking.identifiers.glossary import LEAST_SCORE, Glossary
from mathkb.linking.identifiers.leads import LeadIns
from mathkb.linking.identifiers.meanings import Guess, SymbolMeaning
from mathkb.linking.identifiers.model import shipped_model
from mathkb.linking.identifiers.names import Name
from mathkb.linking.vocabulary import Vocabulary
from mathkb.model import MATH, Article, Equation, Identifier, Mention

_SURE = 0.8  # no guess is weighed against a meaning as sure as this
_TEXT_BONUS = 1.15
_LAW_TRUST = 0.8
_LEAST_UNUSED = 0.75  # for a further meaning that no equation uses
_CLOSE_BY = 12  # sentences
_STATES = re.compile(r"=|\\equiv|\\in ?\\mathbb")
_INTRODUCES = re.compile(r"(?:\b(?:where|with|here|let|defin\w+|set|setting|and)|,) $", re.IGNORECASE)


def find_identifiers(
    article: Article, vocabulary: Vocabulary, subjects: tuple[str, ...] = (), mentions: tuple[Mention, ...] = ()
) -> tuple[Identifier, ...]:
    """`subjects` are the paper's arXiv archives, and `mentions` the concepts in its prose."""
    conventions = Conventions(article, vocabulary, subjects, mentions)
    glossary = Glossary(article, vocabulary, subjects, conventions, shipped_model())
    leads = LeadIns(article, vocabulary, subjects, shipped_model().tagger)
    return _Finder(article, glossary, conventions, leads).identifiers()


class _Use(Struct):
    equation: Equation
    meaning: SymbolMeaning | None
    defines: bool


def _with_gaps_closed(uses: list[_Use]) -> list[_Use]:
    """A symbol with no meaning in one equation has the meaning that it has in an equation close by."""
    known = [use for use in uses if use.meaning]
    if not known or len(known) == len(uses):
        return uses
    closed = []
    for use in uses:
        at = bisect_left(known, use.equation.position, key=lambda other: other.equation.position)
        gaps = {abs(k.equation.sentence - use.equation.sentence): k.meaning for k in known[max(at - 1, 0) : at + 1]}
        is_close = use.meaning is None and min(gaps) <= _CLOSE_BY
        closed.append(_Use(use.equation, gaps[min(gaps)], use.defines) if is_close else use)
    return closed


class _Finder:
    def __init__(self, article: Article, glossary: Glossary, conventions: Conventions, leads: LeadIns) -> None:
        self.article = article
        self.glossary = glossary
        self.conventions = conventions
        self.leads = leads
        # Each is keyed by a symbol and one of its meanings, or None for where it has none.
        self.used_in: dict[tuple[str, SymbolMeaning | None], list[str]] = defaultdict(list)
        self.defined_by: dict[tuple[str, SymbolMeaning | None], list[str]] = defaultdict(list)
        self.definitions: dict[tuple[str, SymbolMeaning | None], tuple[int, str]] = {}

    def identifiers(self) -> tuple[Identifier, ...]:
        self._read_displays()
        self._read_inline_equations()
        symbols = dict.fromkeys([*(symbol for symbol, _ in self.used_in), *self.glossary.meanings])
        found = [self._identifier(symbol, meaning) for symbol in symbols for meaning in self._ranked(symbol)]
        return tuple(sorted(found, key=lambda identifier: identifier.name is None))

    def _read_displays(self) -> None:
        uses: dict[str, list[_Use]] = defaultdict(list)
        for equation in self.article.equations:
            formula = parse(equation.latex)
            defined = set(map(defined_by, formula.clauses))
            laws = {
                symbol: Guess(Name.of(law.name), law.score * _LAW_TRUST, f"by a known law: {law.evidence}")
                for symbol, law in law_meanings(equation.latex).items()
            }
            for symbol in formula.symbols:
                meaning = self._choose(symbol, formula, equation.sentence, laws.get(symbol))
                if meaning is None and symbol == formula.defines and (lead := self.leads.guess(symbol, equation)):
                    meaning = self.glossary.meaning(symbol, lead.name, lead.score, lead.evidence)
                uses[symbol].append(_Use(equation, meaning, symbol in defined))
        for symbol, found in uses.items():
            for use in _with_gaps_closed(found):
                self.used_in[symbol, use.meaning].append(use.equation.anchor)
                if use.defines:
                    self.defined_by[symbol, use.meaning].append(use.equation.anchor)

    def _read_inline_equations(self) -> None:
        """These define symbols, and may give a meaning to one that has none yet."""
        for index, sentence in enumerate(self.article.sentences):
            if not sentence.maths:
                continue
            for before, tex in zip(sentence.text.split(MATH), sentence.maths, strict=False):
                if not _STATES.search(tex):
                    continue
                formula = parse(tex)
                for symbol in formula.symbols:
                    if symbol not in self.glossary.meanings:
                        self._choose(symbol, formula, index)
                if defined := formula.defines:
                    is_introduced = len(formula.symbols) > 1 and _INTRODUCES.search(before[-12:])
                    if is_introduced or self.glossary.names_in(defined, index):
                        self.definitions.setdefault((defined, self._choose(defined, formula, index)), (index, tex))

    def _choose(self, symbol: str, formula: Formula, sentence: int, law: Guess | None = None) -> SymbolMeaning | None:
        weight, stated = self.glossary.stated(symbol, sentence)
        if weight >= _SURE:
            return stated
        inherited = None if stated else self.glossary.inherited(symbol, sentence)
        guesses = filter(None, (self.conventions.guess(symbol, formula, sentence), law, inherited))
        guess = max(guesses, key=lambda guess: guess.score, default=None)
        if weight >= LEAST_SCORE and (guess is None or weight * _TEXT_BONUS >= guess.score):
            return stated
        if guess and guess.score >= LEAST_SCORE:
            return self.glossary.meaning(symbol, guess.name, guess.score, guess.evidence)
        return None

    def _ranked(self, symbol: str) -> list[SymbolMeaning | None]:
        """The meanings that are worth listing, best first."""
        meanings = self.glossary.meanings.get(symbol, [])
        if len(meanings) > 1:
            uses = {meaning: len(self.used_in.get((symbol, meaning), ())) for meaning in meanings}
            best, *others = sorted(meanings, key=lambda meaning: -meaning.prominence(uses[meaning]))
            meanings = [best, *(m for m in others if uses[m] or (m.score >= _LEAST_UNUSED and not m.is_vague))]
        return [*meanings, None] if (symbol, None) in self.used_in else [*meanings]

    def _identifier(self, symbol: str, meaning: SymbolMeaning | None) -> Identifier:
        key = symbol, meaning
        equations, defining = tuple(self.used_in.get(key, ())), tuple(self.defined_by.get(key, ()))
        place, definition = self.definitions.get(key, (None, None))
        if meaning is None:
            evidence = "" if place is None else self.glossary.quote(place)
            return Identifier(symbol, None, 0.0, evidence, place, definition, None, equations, defining)
        sentence = meaning.descriptions[0].sentence if meaning.descriptions else None
        return Identifier(
            symbol=symbol,
            name=meaning.name.text,
            score=round(meaning.score, 3),
            evidence=meaning.evidence if sentence is None else self.glossary.quote(sentence),
            sentence=sentence,
            definition=definition,
            link=self.glossary.link(meaning),
            equations=equations,
            defined_by=defining,
        )
