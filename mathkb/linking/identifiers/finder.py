"""Decides the meanings of an article's symbols, so that each equation gets one meaning for each of them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain

from mathkb.formula import parse
from mathkb.formula.parser import defined_by
from mathkb.formula.symbols import join
from mathkb.linking.formulas import Matcher, matcher_for
from mathkb.linking.identifiers.candidates import Candidate, Candidates
from mathkb.linking.identifiers.choices import Choice, SymbolMeaning, choose, meaning_for, with_formula_evidence
from mathkb.linking.identifiers.conventions import found_cue, shown_cue
from mathkb.linking.identifiers.descriptions import find_descriptions
from mathkb.linking.identifiers.pairs import Use, find_uses, pair_up
from mathkb.linking.identifiers.ranker import IdentifierModel, identifier_model
from mathkb.linking.identifiers.scopes import Scopes
from mathkb.linking.identifiers.senses import SenseChooser, type_of
from mathkb.linking.identifiers.tensors import join_tensors
from mathkb.linking.phrases.scanner import scanner
from mathkb.linking.vocabulary import Vocabulary
from mathkb.model import MATH, Article, Identifier
from mathkb.support.batches import batches, grouped

LEAST_SCORE = 0.5
_LEAST_STATED = 0.6  # for the first meaning of a symbol that no equation uses
_LEAST_FURTHER = 0.85  # for a further one
_USES_AT_ONCE = 2000
_LONGEST_EVIDENCE = 800
_LONGEST_DEFINITION = 300
_EQUALS = re.compile(r":?=|\\(?:equiv|coloneqq|triangleq)")
_INTRODUCES = re.compile(r"(?:\b(?:where|with|here|let|defin\w+|set|setting|and)|,) $", re.IGNORECASE)


def find_identifiers(
    article: Article,
    vocabulary: Vocabulary,
    subjects: tuple[str, ...] = (),
    model: IdentifierModel | None = None,
    *,
    matcher: Matcher | None = None,
) -> tuple[Identifier, ...]:
    """`subjects` are the paper's arXiv archives."""
    model = model or identifier_model()
    context = scanner(vocabulary).scan(article).context
    candidates = Candidates(find_descriptions(article), vocabulary, subjects, model.usage, context)
    finder = _Finder(article, SenseChooser(context, vocabulary, subjects, model.senses))
    uses = list(find_uses(article, candidates, matcher or matcher_for(vocabulary)))
    for use, choice in zip(uses, _choices(Scopes(article), uses, candidates, model), strict=True):
        likely = choice if choice and choice.probability >= LEAST_SCORE else None
        finder.add_use(use, with_formula_evidence(use, likely, subjects))
    for symbol, descriptions in candidates.described.items():
        sure = (one for one in descriptions if one.probability >= _LEAST_STATED)
        for one in sorted(sure, key=lambda one: one.name.is_vague):
            finder.add_stated(symbol, Candidate(one.name, "text", one.probability, description=one))
    return join_tensors(sorted(finder.identifiers(), key=lambda identifier: identifier.name is None))


def _choices(scopes: Scopes, uses: list[Use], candidates: Candidates, model: IdentifierModel) -> list[Choice | None]:
    """The best name for each use. A few symbols are scored at a time, to bound memory."""
    chosen: dict[int, Choice | None] = {}
    by_symbol = grouped((use.symbol, at) for at, use in enumerate(uses))
    for batch in batches(by_symbol.values(), _USES_AT_ONCE, len):
        places = sorted(chain.from_iterable(batch))
        pairs = pair_up(scopes, [uses[at] for at in places], candidates)
        chosen.update(zip(places, choose(pairs, model), strict=True))
    return [chosen[at] for at in range(len(uses))]


class _Finder:
    def __init__(self, article: Article, senses: SenseChooser) -> None:
        self._article, self._senses = article, senses
        self._meanings: dict[str, list[SymbolMeaning]] = defaultdict(list)
        self._unnamed: dict[str, list[Use]] = defaultdict(list)
        self._quote = cache(lambda sentence: article.quote(sentence, 0, _LONGEST_EVIDENCE))
        self._definitions = _inline_definitions(article)

    def add_use(self, use: Use, choice: Choice | None) -> None:
        meanings = self._meanings[use.symbol]
        if choice is None:
            if use.equation and not use.in_script:
                self._unnamed[use.symbol].append(use)
        elif meaning := meaning_for(choice.candidate.name, meanings):
            meaning.choices.append(choice)
            meaning.uses.append(use)
        else:
            meanings.append(SymbolMeaning([choice], [use]))

    def add_stated(self, symbol: str, candidate: Candidate) -> None:
        """List a meaning that the text is sure of, though no equation uses it."""
        meanings = self._meanings[symbol]
        is_worth_listing = not meanings or (candidate.strength >= _LEAST_FURTHER and not candidate.name.is_vague)
        if is_worth_listing and not meaning_for(candidate.name, meanings):
            meanings.append(SymbolMeaning([Choice(candidate, candidate.strength)], []))

    def identifiers(self) -> Iterator[Identifier]:
        for symbol, meanings in self._meanings.items():
            for meaning in sorted(meanings, key=lambda one: -one.probability * (len(one.uses) + 0.5) ** 0.5):
                yield self._named(symbol, meaning)
            if uses := self._unnamed.get(symbol):
                place, definition = self._definition(symbol, uses, None) or _displayed_definition(symbol, uses)
                evidence = "" if place is None else self._quote(place)
                yield Identifier(symbol, None, 0.0, evidence, place, definition, None, *_anchors(uses))

    def _named(self, symbol: str, meaning: SymbolMeaning) -> Identifier:
        best, probability = meaning.best, min(meaning.probability, 0.99)
        sentence = best.description.sentence if best.description and best.source == "text" else None
        place = best.description.sentence if best.description else meaning.uses[0].sentence
        definition = self._definition(symbol, meaning.uses, sentence)
        return Identifier(
            symbol,
            best.name.text,
            round(probability, 3),
            self._evidence(best, meaning),
            sentence,
            definition[1] if definition else None,
            self._senses.link(best.name, symbol, place, probability),
            *_anchors(meaning.uses),
            type=type_of(best.name),
        )

    def _evidence(self, candidate: Candidate, meaning: SymbolMeaning) -> str:
        if one := candidate.description:
            variant = f"as a variant of ${one.symbol}$: " * (candidate.source == "variant")
            return variant + self._quote(one.sentence)
        if row := candidate.convention:
            use = meaning.uses[0]
            cue = found_cue(row.cues, use.tokens, use.symbol) if row.cues else None
            in_formula = f", in a formula with {shown_cue(cue)}" if cue else ""
            return f"by convention: ${row.symbol}$ is a usual symbol for {row.name}{in_formula}"
        return f"by {'a known law' if candidate.source == 'law' else 'convention'}: {candidate.reason}"

    def _definition(self, symbol: str, uses: list[Use], named_in: int | None) -> tuple[int | None, str | None] | None:
        """The inline formula that defines a symbol: in the sentence that names it, or else nearest to a use."""
        places = self._definitions.get(symbol, [])
        near = [one for one in places if one[0] == named_in]
        if not near and uses:
            near = sorted((one for one in places if one[2]), key=lambda one: abs(one[0] - uses[0].sentence))[:2]
        for index, tex, _ in near:
            formula = parse(tex)
            if formula.defines == symbol and (index == named_in or len(formula.symbols) > 1):
                return index, tex
        return None


def _anchors(uses: list[Use]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The equations of some uses, and those of them that define the symbol."""
    anchors = tuple([use.equation.anchor for use in uses if use.equation])
    return anchors, tuple([use.equation.anchor for use in uses if use.defines and use.equation])


def _inline_definitions(article: Article) -> dict[str, list[tuple[int, str, bool]]]:
    """Symbol → each inline formula that gives it: its sentence, its TeX, and whether a word introduces it."""
    found = defaultdict(list)
    for index, sentence in enumerate(article.sentences):
        for before, tex in zip(sentence.text.split(MATH) if sentence.maths else (), sentence.maths, strict=False):
            if (equals := _EQUALS.search(tex)) and (symbol := parse(tex[: equals.start()]).head):
                found[symbol].append((index, tex, bool(_INTRODUCES.search(before[-12:]))))
    return found


def _displayed_definition(symbol: str, uses: list[Use]) -> tuple[int | None, str | None]:
    """The first display that defines a symbol, or its clause if it has several."""
    use = next((use for use in uses if use.defines), None)
    if use is None or use.equation is None:
        return None, None
    tex = use.equation.latex
    if len(use.formula.clauses) > 1:
        clause = next(clause for clause in use.formula.clauses if defined_by(clause) == symbol)
        tex = join([*clause.sides[0], clause.relations[0], *clause.sides[1]])
    return (use.sentence, tex) if len(tex) <= _LONGEST_DEFINITION else (None, None)
