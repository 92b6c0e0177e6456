"""Each use of a symbol, paired with each name that it may have, as rows of features for the ranker."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np
from msgspec import Struct

from mathkb.formula import Formula, parse
from mathkb.formula.parser import defined_by
from mathkb.linking.arrays import Flags, Floats, Integers, flag_columns, numbered, ranges, starts_of
from mathkb.linking.formulas import LawMeaning, Matcher, law_meanings
from mathkb.linking.formulas.matching import is_step
from mathkb.linking.identifiers.candidates import Candidate, Candidates
from mathkb.linking.identifiers.conventions import found_cue
from mathkb.linking.identifiers.descriptions import FEW_DISPLAYS
from mathkb.linking.identifiers.features import candidate_features
from mathkb.linking.identifiers.names import name_of
from mathkb.linking.identifiers.roles import spaced
from mathkb.linking.identifiers.scopes import NameIndex, Scopes
from mathkb.linking.identifiers.variants import parts_of_symbol
from mathkb.linking.vocabulary.subjects import GROUPS
from mathkb.model import Article, Equation

_LONGEST_FORMULA = 2000  # tokens; each symbol's cues and roles are sought in all of them
_STATED, _FIRM = 0.5, 0.85  # probabilities of a description
_STATES = re.compile(r"=|\\equiv|\\in ?\\mathbb")
_INDEX_LETTERS = frozenset("ijklmn") | {r"\mu", r"\nu"}


class Use(Struct, frozen=True, gc=False):
    """A symbol in a display, or in an inline formula if no display has it."""

    symbol: str
    sentence: int
    formula: Formula
    equation: Equation | None
    defines: bool
    is_called: bool  # it stands before a bracket
    tokens: str = ""  # the formula's, spaced; empty where they are not read for cues and roles
    law: LawMeaning | None = None  # its meaning in the known law that the equation is
    in_script: bool = False  # it occurs only in the scripts of other symbols


class Pairs(Struct, frozen=True):
    """The rows of one use follow one another."""

    uses: list[Use]
    candidates: list[Candidate]
    use_of: Integers  # for each row, an index into uses
    candidate_of: Integers
    features: Floats


def find_uses(article: Article, candidates: Candidates, matcher: Matcher) -> Iterator[Use]:
    seen: set[str] = set()
    for equation in article.equations:
        formula = parse(equation.latex)
        defined, called, tokens = set(map(defined_by, formula.clauses)), _called(formula), _readable(formula)
        seen.update(formula.symbols)
        laws = law_meanings(equation.latex, matcher) if tokens and not is_step(article, equation) else {}
        for one in formula.symbols:
            yield Use(one, equation.sentence, formula, equation, one in defined, one in called, tokens, laws.get(one))
        for symbol in dict.fromkeys([inner for one in formula.symbols for inner in parts_of_symbol(one).inside]):
            if symbol in candidates.described and symbol not in formula.symbols:
                yield Use(symbol, equation.sentence, formula, equation, False, False, in_script=True)
    # A paper shows its main formulas as displays, but a short text may have them all inline.
    for index, sentence in enumerate(article.sentences if len(article.equations) <= FEW_DISPLAYS else ()):
        for formula in map(parse, filter(_STATES.search, sentence.maths)):
            if new := [one for one in formula.symbols if one not in seen and one not in candidates.described]:
                seen.update(new)
                called, tokens = _called(formula), _readable(formula)
                for one in new:
                    yield Use(one, index, formula, None, one == formula.defines, one in called, tokens)


def _called(formula: Formula) -> set[str]:
    return {token for token, following in pairwise(formula.tokens) if following in "(["}


def _readable(formula: Formula) -> str:
    return spaced(formula.tokens) if len(formula.tokens) <= _LONGEST_FORMULA else ""


def pair_up(scopes: Scopes, uses: list[Use], candidates: Candidates) -> Pairs:
    """`uses` must hold all the uses of each symbol among them."""
    symbols, symbol_of = numbered([use.symbol for use in uses])
    listed, owner, use_of, candidate_of = _rows(uses, list(map(candidates.of, symbols)), symbol_of)
    if not listed:
        return Pairs(uses, listed, use_of, candidate_of, np.zeros((0, 0), np.float32))
    parts = list(map(parts_of_symbol, symbols))
    here = np.array([use.sentence for use in uses])[use_of]
    there = np.array([one.description.sentence if one.description else -1 for one in listed])[candidate_of]
    stated = np.array([one.strength if one.source == "text" else 0 for one in listed])[candidate_of]
    is_vague = np.array([one.name.is_vague for one in listed])[candidate_of]
    of_place = scopes.features(here, there, use_of, stated > _STATED)
    kept = np.flatnonzero(~scopes.hidden(here, there, use_of, ~is_vague & (stated > _FIRM)))
    use_of, candidate_of = use_of[kept], candidate_of[kept]
    columns = (
        candidate_features(listed, owner, parts, candidates).take(candidate_of, 0),
        _use_features(uses, symbols, symbol_of, candidates.subjects).take(use_of, 0),
        _has_cue(uses, listed, use_of, candidate_of)[:, None],
        of_place.take(kept, 0),
        NameIndex(candidates.context, [one.name for one in listed]).features(here[kept], candidate_of),
    )
    return Pairs(uses, listed, use_of, candidate_of, np.hstack(columns, dtype=np.float32))


def _rows(
    uses: list[Use], by_symbol: list[list[Candidate]], symbol_of: Integers
) -> tuple[list[Candidate], Integers, Integers, Integers]:
    """All candidates with the index of each one's symbol, and then each row's use and candidate.

    A use has the candidates of its symbol, and last the meaning that a law gives it.
    """
    sizes = np.array([len(own) for own in by_symbol], np.intp)
    candidate_of, use_of = ranges(starts_of(sizes)[symbol_of], sizes[symbol_of])
    by_law = {
        at: Candidate(name_of(law.name), "law", law.score, reason=law.evidence)
        for at, use in enumerate(uses)
        if (law := use.law)
    }
    in_laws = np.fromiter(by_law, np.intp)
    ends = use_of.searchsorted(in_laws, "right")
    return (
        [*chain.from_iterable(by_symbol), *by_law.values()],
        np.concatenate([np.arange(len(sizes)).repeat(sizes), symbol_of[in_laws]]),
        np.insert(use_of, ends, in_laws),
        np.insert(candidate_of, ends, sizes.sum() + np.arange(len(by_law))),
    )


def _has_cue(uses: list[Use], listed: list[Candidate], use_of: Integers, candidate_of: Integers) -> Flags:
    """Whether a row's candidate is a convention, and its formula has one of that convention's cues."""
    cues = [one.convention.cues if one.convention else "" for one in listed]
    found = np.fromiter(map(bool, cues), bool)[candidate_of]
    rows = zip(candidate_of[found].tolist(), map(uses.__getitem__, use_of[found].tolist()), strict=True)
    found[found.nonzero()] = [found_cue(cues[at], use.tokens, use.symbol) is not None for at, use in rows]
    return found


def _use_features(uses: list[Use], symbols: list[str], symbol_of: Integers, subjects: tuple[str, ...]) -> Floats:
    is_physics, is_maths = not set(subjects[:1]).isdisjoint(GROUPS["all-physics"]), subjects[:1] == ("math",)
    columns = (
        np.full(len(uses), is_physics),
        np.full(len(uses), is_maths),
        np.log(np.bincount(symbol_of))[symbol_of] / 3,
        *flag_columns(list(map(_of_symbol, symbols)))[:, symbol_of],
        np.array([use.defines for use in uses]),
        np.array([use.in_script for use in uses]),
        np.array([use.is_called for use in uses]),
    )
    return np.stack(columns, axis=1, dtype=np.float32)


def _of_symbol(symbol: str) -> bytes:
    parts = parts_of_symbol(symbol)
    is_plain = parts.is_bare and not (parts.font or parts.accents or parts.is_bold)
    is_small = parts.letter.lstrip("\\").islower()
    return bytes([is_plain, bool(parts.labels), bool(parts.font), symbol in _INDEX_LETTERS, is_small])
