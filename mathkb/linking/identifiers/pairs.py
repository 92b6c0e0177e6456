"""Each use of a symbol, paired with each name that it may have, as rows of features for the ranker."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from msgspec import Struct

from mathkb.formula import Formula, parse
from mathkb.formula.parser import defined_by
from mathkb.formula.symbols import Symbol
from mathkb.linking.formulas import LawMeaning, law_meanings
from mathkb.linking.formulas.matching import is_step
from mathkb.linking.identifiers.candidates import Candidate, Candidates
from mathkb.linking.identifiers.conventions import found_cue
from mathkb.linking.identifiers.descriptions import FEW_DISPLAYS
from mathkb.linking.identifiers.heads import is_vague
from mathkb.linking.identifiers.names import name_of
from mathkb.linking.identifiers.scopes import NameIndex, Scopes
from mathkb.linking.identifiers.span_model import Floats, Integers
from mathkb.linking.identifiers.variants import parts_of_symbol
from mathkb.linking.vocabulary.subjects import GROUPS
from mathkb.model import Article, Equation

LONGEST_FORMULA = 2000  # tokens; each symbol's cues and roles are sought in all of them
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
    law: LawMeaning | None = None  # its meaning in the known law that the equation is
    in_script: bool = False  # it occurs only in the scripts of other symbols


class Pairs(Struct, frozen=True):
    """The rows of one use follow one another."""

    uses: list[Use]
    candidates: list[Candidate]
    use_of: Integers  # for each row, an index into uses
    candidate_of: Integers
    features: Floats


def find_uses(article: Article, candidates: Candidates) -> Iterator[Use]:
    seen: set[str] = set()
    for equation in article.equations:
        formula = parse(equation.latex)
        defined = set(map(defined_by, formula.clauses))
        seen.update(formula.symbols)
        laws = {} if is_step(article, equation) else law_meanings(equation.latex)
        for one in formula.symbols:
            yield Use(one, equation.sentence, formula, equation, one in defined, laws.get(one))
        for symbol in dict.fromkeys(inner for one in formula.symbols for inner in parts_of_symbol(one).inside):
            if symbol in candidates.described and symbol not in formula.symbols:
                yield Use(symbol, equation.sentence, formula, equation, False, in_script=True)
    # A paper shows its main formulas as displays, but a short text may have them all inline.
    for index, sentence in enumerate(article.sentences if len(article.equations) <= FEW_DISPLAYS else ()):
        for formula in map(parse, filter(_STATES.search, sentence.maths)):
            for symbol in formula.symbols:
                if symbol not in seen and symbol not in candidates.described:
                    seen.add(symbol)
                    yield Use(symbol, index, formula, None, symbol == formula.defines)


def pair_up(article: Article, uses: list[Use], candidates: Candidates, subjects: tuple[str, ...]) -> Pairs:
    """`uses` must hold all the uses of each symbol among them."""
    listed: list[Candidate] = []
    fixed: list[tuple[float, ...]] = []
    known: dict[str, tuple[list[Candidate], range, list[tuple[int, str]]]] = {}
    local: dict[tuple[str, Candidate], int] = {}
    rows: list[int] = []
    counts, cued = [], []

    def add(symbol: str, judged: list[Candidate], every: list[Candidate]) -> range:
        listed.extend(judged)
        fixed.extend(candidates.features(symbol, judged, every))
        return range(len(listed) - len(judged), len(listed))

    for use in uses:
        if use.symbol not in known:
            own = candidates.of(use.symbol)
            cues = [(at, one.convention.cues) for at, one in enumerate(own) if one.convention and one.convention.cues]
            known[use.symbol] = own, add(use.symbol, own, own), cues
        own, places, cues = known[use.symbol]
        first = len(rows)
        rows += places
        if not use.in_script and len(use.formula.tokens) <= LONGEST_FORMULA:
            cued += [first + at for at, cue in cues if found_cue(cue, use.formula, use.symbol)]
            if law := use.law:
                one = Candidate(name_of(law.name), "law", law.score, reason=law.evidence)
                if (use.symbol, one) not in local:
                    local[use.symbol, one] = add(use.symbol, [one], own)[0]
                rows.append(local[use.symbol, one])
        counts.append(len(rows) - first)

    use_of, candidate_of = np.repeat(np.arange(len(uses)), counts), np.array(rows, np.intp)
    if not rows:
        return Pairs(uses, listed, use_of, candidate_of, np.zeros((0, 0), np.float32))
    has_cue = np.zeros((len(rows), 1), np.float32)
    has_cue[cued] = 1
    scopes = Scopes(article)
    here = np.array([use.sentence for use in uses])[use_of]
    there = np.array([one.description.sentence if one.description else -1 for one in listed])[candidate_of]
    stated = np.array([one.strength if one.source == "text" else 0 for one in listed])[candidate_of]
    is_telling = np.array([one.source == "text" and not is_vague(one.name) for one in listed])[candidate_of]
    columns = (
        np.array(fixed, np.float32)[candidate_of],
        np.array(_use_features(uses, subjects), np.float32)[use_of],
        has_cue,
        scopes.features(here, there, use_of, stated > _STATED),
        NameIndex(candidates.context, [one.name for one in listed]).features(here, candidate_of),
    )
    kept = ~scopes.hidden(here, there, use_of, is_telling & (stated > _FIRM))
    return Pairs(uses, listed, use_of[kept], candidate_of[kept], np.hstack(columns, dtype=np.float32)[kept])


def _use_features(uses: list[Use], subjects: tuple[str, ...]) -> list[tuple[float, ...]]:
    counts: dict[str, int] = defaultdict(int)
    for use in uses:
        counts[use.symbol] += 1
    fields = not set(subjects[:1]).isdisjoint(GROUPS["all-physics"]), subjects[:1] == ("math",)
    shared = {symbol: (*fields, math.log(count) / 3, *_of_symbol(symbol)) for symbol, count in counts.items()}
    return [(*shared[u.symbol], u.defines, u.in_script, u.symbol in _called(u.formula.tokens)) for u in uses]


def _of_symbol(symbol: str) -> tuple[bool, ...]:
    parts = parts_of_symbol(symbol)
    is_plain = parts.is_bare and not (parts.font or parts.accents or parts.is_bold)
    return is_plain, bool(parts.labels), bool(parts.font), symbol in _INDEX_LETTERS, parts.letter.lstrip("\\").islower()


@lru_cache(maxsize=16)
def _called(tokens: tuple[str, ...]) -> set[str]:
    """The symbols that stand before a bracket."""
    return {token for token, following in pairwise(tokens) if following in "([" and isinstance(token, Symbol)}
