"""Takes each formula apart into the symbols and tokens by which formulas are compared."""

from collections.abc import Sequence
from itertools import filterfalse

import numpy as np
from msgspec import Struct

from mathkb.extractors.learned.sets import Sets, numbered
from mathkb.formula import Formula
from mathkb.formula.parser import defined_by
from mathkb.formula.symbols import Symbol, is_symbol

_IS_LAYOUT = frozenset("{}^_").__contains__
_MOST_TOKENS = 400


class FormulaParts(Struct, frozen=True, gc=False):
    symbols: frozenset[str]
    letters: frozenset[str]  # the symbols without their scripts
    tokens: list[str]
    defined: frozenset[str]
    subjects: frozenset[str]  # the symbol that each clause is about: what it defines, or else the first on its left
    subject_letters: frozenset[str]
    left_symbols: frozenset[str]
    right_symbols: frozenset[str]
    text: str  # the tokens, each between spaces, so that a side can be searched for
    left: str
    right: str


def parts_of(formula: Formula) -> FormulaParts:
    tokens = list(filterfalse(_IS_LAYOUT, formula.tokens[:_MOST_TOKENS]))
    letter: dict[str, str] = {token: token.base for token in set(formula.tokens) if isinstance(token, Symbol)}
    symbols = frozenset(formula.symbols)
    clauses = [clause for clause in formula.clauses if clause.relations]
    defined = list(map(defined_by, clauses))
    firsts = (next(filter(is_symbol, clause.sides[0]), None) for clause in clauses)
    subjects = frozenset(filter(None, (one or first for one, first in zip(defined, firsts, strict=True))))
    return FormulaParts(
        symbols=symbols,
        letters=frozenset(letter.values()),
        tokens=tokens,
        defined=frozenset(filter(None, defined)),
        subjects=subjects,
        subject_letters=frozenset(map(letter.__getitem__, subjects)),
        left_symbols=frozenset(formula.left_symbols),
        right_symbols=symbols & set().union(*(side for one in clauses for side in one.sides[1:])),
        text=f" {' '.join(tokens)} " if tokens else "",
        left=_spaced(clauses[0].sides[0]) if clauses else "",
        right=_spaced(clauses[0].sides[-1]) if clauses else "",
    )


def tokens_and_phrases(parts: Sequence[FormulaParts]) -> tuple[Sets, Sets]:
    """Each formula's tokens, and its runs of two and of four tokens."""
    owners, tokens = numbered([part.tokens for part in parts])
    distinct, twos = np.unique(tokens[:-1] * len(tokens) + tokens[1:], return_inverse=True)
    fours = len(distinct) + np.unique(twos[:-2] * len(distinct) + twos[2:], return_inverse=True)[1]
    whole_two, whole_four = owners[:-1] == owners[1:], owners[:-3] == owners[3:]
    phrase_owners = np.concatenate([owners[1:][whole_two], owners[3:][whole_four]])
    phrases = np.concatenate([twos[whole_two], fours[whole_four]])
    return Sets(len(parts), owners, tokens), Sets(len(parts), phrase_owners, phrases)


def _spaced(tokens: Sequence[str]) -> str:
    return f" {' '.join(filterfalse(_IS_LAYOUT, tokens[:_MOST_TOKENS]))} " if tokens else ""
