"""A sentence as the span model reads it: words, with one placeholder for each symbol that a formula is about."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct

from mathkb.formula import parse
from mathkb.formula.parser import defined_by
from mathkb.linking.identifiers.subjects import subject_of
from mathkb.linking.memo import memoized
from mathkb.model import CITATION, DISPLAY, MATH, REFERENCE, Equation, Sentence

# Wikipedia and converted PDFs break a formula into pieces, as in "$f$($x$) = 2". Those make one word.
_OPERATORS = "−+×∩∪⋅·/"
_BROKEN_FORMULA = (
    rf"{MATH}(?:\([^() ]{{1,9}}\)|\[[^\[\] ]{{1,9}}\]| ?[=<>≤≥∈⊂⊆{_OPERATORS}] ?(?:{MATH}|\d+)| ?['’]s\b"
    rf"| ?: ?{MATH}(?: ?[{_OPERATORS}] ?{MATH})? ?[→↪] ?{MATH}){{0,20}}"
)
_WORD = re.compile(
    rf"[A-Za-z]++(?=[ ,])|{_BROKEN_FORMULA}|i\.e\.|e\.g\.|resp\."
    rf"|(?:(?<={MATH})[-–])?[^\W_]+(?:[-–'’/]-?[^\W_]+)*(?:-(?={MATH})|(?<=s)['’](?= ))?"
    r"|[^\s\"“”‘’`'*]"
)
_PLACEHOLDERS = {CITATION: "<citation>", REFERENCE: "<reference>"}
_NO_VALUE = re.compile(r"_|\\(?:frac|sum|int)")
_SQUARE = re.compile(r"(.{1,24}?)\^(?:2|\{2\})(_.{1,24})?")
_LONGEST_MATHS = 24  # characters of a formula inside a name
_LONGEST_PIECE = 90  # words
_MOST_LISTED = 12  # symbols of one formula


class Occurrence(Struct, frozen=True, gc=False):
    """A place where a formula is about a symbol."""

    symbol: str
    at: int  # index into Words.words
    form: str  # of the formula, as subjects.Form, "squared" or "display"


class Words(Struct, frozen=True):
    words: list[str]  # a formula is a placeholder in angle brackets
    maths: dict[int, str]  # index into words → the TeX of the inline formula that begins there
    occurrences: list[Occurrence]

    def part(self, start: int, stop: int) -> "Words":
        start = max(start, 0)
        if start == 0 and stop >= len(self.words):
            return self
        first, last = (bisect_left(self.occurrences, at, key=attrgetter("at")) for at in (start, stop))
        return Words(
            self.words[start:stop],
            {at - start: self.maths[at] for at in range(start, stop) if at in self.maths},
            [Occurrence(one.symbol, one.at - start, one.form) for one in self.occurrences[first:last]],
        )

    def spelt(self, start: int, stop: int) -> list[str]:
        """A run of words with short formulas as `$TeX$`, and without the other placeholders."""
        return [
            f"${self.maths[at]}$" if word[0] == "<" else word
            for at, word in enumerate(self.words[start:stop], start)
            if word[0] != "<" or 0 < len(self.maths.get(at, "")) <= _LONGEST_MATHS
        ]


def split_words(sentence: Sentence, equations: Sequence[Equation]) -> Words:
    """`equations` are those of the sentence's article."""
    split = Words([], {}, [])
    words, maths, displays = split.words, 0, iter(sentence.equations)
    for word in _WORD.findall(sentence.text):
        if word[0] == MATH:
            split.maths[len(words)] = tex = sentence.maths[maths]
            maths += word.count(MATH)
            is_operand = len(word) > 1 and word[1:].lstrip()[0] in _OPERATORS
            _add_formula(split, *(((), "math") if is_operand else _inline(tex)))
        elif word == DISPLAY:
            _add_formula(split, _displayed(equations[next(displays)].latex), "display")
        else:
            words.append(_PLACEHOLDERS.get(word, word))
    return split


def symbols_of(sentence: Sentence, equations: Sequence[Equation]) -> set[str]:
    """The symbols that a sentence's formulas are about."""
    symbols: set[str] = set()
    for tex in sentence.maths:
        symbols.update(_inline(tex)[0])
    for at in sentence.equations:
        symbols.update(_displayed(equations[at].latex))
    return symbols


def split_long(sentence: Words) -> Iterator[Words]:
    """A sentence in pieces that the model can read, cut after a comma or semicolon where there is one."""
    words, start = sentence.words, 0
    if len(words) <= _LONGEST_PIECE:
        yield sentence
        return
    while start < len(words):
        stop = start + _LONGEST_PIECE
        if stop < len(words):
            stop = next((at + 1 for at in range(stop - 1, stop - 40, -1) if words[at] in ",;"), stop)
        yield sentence.part(start, stop)
        start = stop


def _add_formula(split: Words, symbols: tuple[str, ...], form: str) -> None:
    if not symbols:
        split.words.append("<equation>" if form == "display" else f"<{form}>")
    for rank, symbol in enumerate(symbols[:_MOST_LISTED]):
        if rank:
            split.words.append(",")
        split.occurrences.append(Occurrence(symbol, len(split.words), form))
        split.words.append("<symbol>" if form == "squared" else f"<{form}>")


@memoized(1 << 14)
def _inline(tex: str) -> tuple[tuple[str, ...], str]:
    if subject := subject_of(_with_short_right_side(tex)):
        return subject.symbols, subject.form
    if (square := _SQUARE.fullmatch(tex)) and (root := parse(square[1] + (square[2] or "")).symbol):
        return (root,), "squared"
    return (), "math" if len(tex) > _LONGEST_MATHS or parse(tex).symbols else "number"


def _with_short_right_side(tex: str) -> str:
    """A long definition with one letter for its right side, which is not worth parsing."""
    left, equals, right = tex.partition("=")
    is_definition = equals and len(right) > _LONGEST_MATHS and left.count("{") == left.count("}")
    return f"{left}=x" if is_definition and _NO_VALUE.search(right) else tex


@lru_cache(maxsize=1 << 10)
def _displayed(tex: str) -> tuple[str, ...]:
    """The symbols that a display is about: the left side of each of its definitions."""
    subject = subject_of(tex)
    defined = filter(None, map(defined_by, parse(tex).clauses))
    return tuple(dict.fromkeys([*(subject.symbols if subject else ()), *defined]))
