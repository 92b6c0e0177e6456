"""Every place where an article's text may say what a symbol is."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from mathkb.formula import parse
from mathkb.linking.identifiers.heads import can_name
from mathkb.linking.identifiers.implied import implied_names
from mathkb.linking.identifiers.letters import with_letters_as_maths
from mathkb.linking.identifiers.lists import respective_names, tabled_names
from mathkb.linking.identifiers.names import COUNT, Name, name_from_words, name_of
from mathkb.linking.identifiers.sentences import Occurrence, Words, split_long, split_words, symbols_of
from mathkb.linking.identifiers.span_model import Span, span_model
from mathkb.linking.words import ARTICLES, COPULAS, word_class, word_set
from mathkb.model import MATH, Article

_IMPLIED, _LISTED = 0.66, 0.9  # the probabilities given to what rules find
FEW_DISPLAYS = 30  # in a text with more, the symbols that matter are in them
_FIRST_OCCURRENCES = 3
_WORDS_BEFORE, _WORDS_AFTER = 14, 12  # that are read around the symbols of a sentence
_INTRODUCING = (
    "here ", "here, ", "Here ", "Here, ", "let ", "Let ", "denot", "defined", "define ", "call", "being ",
    "respectively",
)  # fmt: skip
_IS_SOMETHING = re.compile(rf"{MATH} (?:is|be|are) (?:an?|the) ")
_COLLECTIVE = re.compile(r"\\mathcal\{.\}|\\(?:mathbf|boldsymbol|vec)\{\\?[a-z]+\}")  # may stand for many things
_COMMANDS = word_set("set label order place split")  # as in "Set q to zero"
_INDICES = word_set(r"i j k l m n \ell")
_NO_COUNTERS = word_set("index current spin momentum degree order rank length size dimension weight time unit")


class Description(Struct, frozen=True, gc=False):
    symbol: str
    name: Name
    sentence: int
    probability: float
    form: str  # of the formula that is about the symbol
    how: Literal["span", "implied", "listed"] = "span"
    gap: int = 0  # words from the symbol to the name; below zero if the name comes first
    is_indefinite: bool = False  # "a point x" holds for a while, and "the mass m" for good


def find_descriptions(article: Article) -> list[Description]:
    """In the order of the text."""
    found: list[Description] = []
    places: list[int] = []
    pieces: list[Words] = []
    settled: set[tuple[int, int]] = set()
    for index, piece in _worth_reading(article):
        for occurrence, name in implied_names(piece):
            found.append(Description(occurrence.symbol, name, index, _IMPLIED, occurrence.form, "implied"))
        for occurrence, name in (*tabled_names(piece), *respective_names(piece)):
            settled.add((len(pieces), occurrence.at))
            if description := _checked(occurrence, name, index, _LISTED):
                found.append(replace(description, how="listed"))
        places.append(index)
        pieces.append(piece)
    for span in span_model().spans(pieces):
        piece = pieces[span.sentence]
        is_settled = (span.sentence, piece.occurrences[span.occurrence].at) in settled
        if not is_settled and (description := _described(piece, span, places[span.sentence])):
            found.append(description)
    return sorted(found, key=lambda description: description.sentence)


def _worth_reading(article: Article) -> Iterator[tuple[int, Words]]:
    """The sentences that introduce a symbol, and those with its first occurrences.

    A displayed symbol is read again once in each section. A proof is read only for what it introduces.
    """
    displayed = {symbol for equation in article.equations for symbol in parse(equation.latex).symbols}
    is_short = len(article.equations) <= FEW_DISPLAYS
    seen: dict[str, int] = defaultdict(int)
    in_sections: dict[int | None, set[str]] = defaultdict(set)
    for index, sentence in enumerate(with_letters_as_maths(article)):
        if not sentence.maths and not sentence.equations:
            continue
        paragraph = article.paragraphs[sentence.paragraph]
        is_proof = paragraph.kind == "proof"
        if is_proof and not _introduces(sentence.text):
            continue
        symbols = symbols_of(sentence, article.equations)
        shown, in_section = symbols & displayed, in_sections[paragraph.section]
        is_worth_it = is_proof or not shown <= in_section
        in_section |= shown
        for one in symbols if is_short else shown:
            seen[one] += 1
            is_worth_it |= seen[one] <= _FIRST_OCCURRENCES
        if symbols and (is_worth_it or _introduces(sentence.text)):
            for piece in split_long(split_words(sentence, article.equations)):
                if piece.occurrences:
                    after = _WORDS_AFTER * (1 + ("respectively" in piece.words))
                    yield index, piece.part(piece.occurrences[0].at - _WORDS_BEFORE, piece.occurrences[-1].at + after)


def _introduces(text: str) -> bool:
    return any(map(text.__contains__, _INTRODUCING)) or _IS_SOMETHING.search(text) is not None


def _described(sentence: Words, span: Span, index: int) -> Description | None:
    occurrence = sentence.occurrences[span.occurrence]
    start, stop = span.start, min(span.stop, len(sentence.words))
    if start <= occurrence.at < stop:
        stop = occurrence.at
    words = tuple(sentence.spelt(start, stop))
    is_listed = sentence.words[occurrence.at - 1] in (",", "and") or "," in sentence.words[occurrence.at :][1:2]
    name = name_from_words(
        words,
        opens_sentence=start == 0 or sentence.words[start - 1] in ("│", ":"),
        is_one=is_listed or not _COLLECTIVE.fullmatch(occurrence.symbol),
    )
    gap = start - occurrence.at if start > occurrence.at else stop - 1 - occurrence.at
    article = sentence.words[start - 1].lower() if start else ""
    if name and gap == -1 and article not in ARTICLES:
        name = _as_counter(occurrence.symbol, name)
    probability = span.probability / (3 if name and _is_doubtful(sentence.words, occurrence, start, gap, name) else 1)
    found = _checked(occurrence, name, index, probability) if name else None
    return found and replace(found, gap=gap, is_indefinite=article in ("a", "an", "any", "some", "each", "every"))


def _is_doubtful(words: list[str], occurrence: Occurrence, start: int, gap: int, name: Name) -> bool:
    """Whether grammar speaks against a span. The model overlooks these cases, which its examples seldom have."""
    at = occurrence.at
    before = words[at - 1] if at else ""
    if word_class(name.head) == "adjective" and "-" in name.head:
        return True
    if gap > 0:  # "q is not the charge"; "the square of q is the area"; "let V with s > 0 be a space"
        is_object = before == "of" or (before == "with" and "be" in words[at:start])
        return "not" in words[at:start] or (is_object and not COPULAS.isdisjoint(words[at + 1 : at + 2]))
    if occurrence.form in ("member", "value", "bound"):  # "the delays w_n, n ∈ S"; "the interval q ∈ [0, 1]"
        is_range = before == "," and words[at - 2][0] == "<" and occurrence.symbol in _INDICES
        if is_range or name.head in ("interval", "range", "region"):
            return True
    return start == 0 and name.text in _COMMANDS


def _checked(occurrence: Occurrence, name: Name, index: int, probability: float) -> Description | None:
    """A description, unless its phrase can name no such formula."""
    own = _unsquared(name) if occurrence.form == "squared" else name
    is_sound = own is not None and can_name(own, occurrence.form)
    return Description(occurrence.symbol, own, index, probability, occurrence.form) if own and is_sound else None


def _unsquared(name: Name) -> Name | None:
    """The name of m, given that of m²."""
    if name.head == "variance":
        return name_of("standard deviation")
    return name_of(text) if (text := re.sub(r"^square(?:d| of the| of) | squared$", "", name.text)) else None


def _as_counter(symbol: str, name: Name) -> Name:
    """In "particle i", i is not a particle but its number."""
    is_thing = symbol in ("i", "j") and name.text.isalpha() and name.text.lower() == name.head
    if is_thing and name.head not in _NO_COUNTERS and not name.is_vague:
        return name_of(f"{name.head} index", COUNT)
    return name
