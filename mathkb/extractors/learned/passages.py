"""The prose around each display: what leads into it, what follows it, and which equations that prose cites."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from msgspec import Struct

from mathkb.model import CITATION, DISPLAY, MATH, REFERENCE, Article

# The first branch says no more than the second, but is far quicker.
_WORD = re.compile(rf" ?+([a-z]++[^\W\d_]*+|[^\W\d_]+|[:{MATH}{DISPLAY}{REFERENCE}{CITATION}])")
_SAYS_SOMETHING = re.compile(rf"[\w{MATH}{REFERENCE}]")
_DISPLAY = re.compile(DISPLAY)
_ASIDES = ("caption", "footnote", "table")
_JOINERS = frozenset({"and", "or", "as", "well", "also", ":"})
_LONGEST_FRAGMENT = 400  # characters; the words nearest to the display are kept
_LONGEST_RUN = 12
_FURTHEST_SENTENCE = 12


class Fragment(Struct, frozen=True):
    """A sentence, or the part of one that lies between displays."""

    sentence: int
    start: int = 0
    end: int = 0
    words: tuple[str, ...] = ()  # in lower case; a mark is a word


class EquationPassage(Struct, frozen=True):
    """A run is a list of displays with no more than "and" between them. They share the first one's lead-in."""

    own_lead: Fragment  # the last words since the previous display
    lead: Fragment
    before: Fragment  # the sentence before the lead-in
    follow: Fragment  # the first words after the display
    run: int  # the position of the first equation of its run
    after_stop: bool  # the previous display ended its sentence


class ReferenceInText(Struct, frozen=True):
    """A reference to equations, and its place among the displays."""

    sentence: int
    offset: int
    cited: tuple[int, ...]  # positions
    next_display: int  # the position of the first display after it; there may be none
    left: tuple[str, ...]  # the words before it, back to the start of the sentence or the last display
    right: tuple[str, ...]


def passages_of(article: Article) -> list[EquationPassage]:
    places = [
        (index, display.start())
        for index, sentence in enumerate(article.sentences)
        if sentence.equations
        for display in _DISPLAY.finditer(sentence.text)
    ]
    bounds = [(0, -1), *places, (len(article.sentences) - 1, len(article.sentences[-1].text))] if places else []
    passages: list[EquationPassage] = []
    for position, (sentence, offset) in enumerate(places):
        previous, here, following = bounds[position : position + 3]
        nothing = Fragment(sentence, offset, offset)
        leads = _fragments(article, previous, here, range(sentence, previous[0] - 1, -1), keep_end=True)
        own_lead, before = next(leads, nothing), next(leads, nothing)
        follows = _fragments(article, here, following, range(sentence, following[0] + 1), keep_end=False)
        follow = next(follows, nothing)
        after_stop = article.sentences[previous[0]].text[previous[1] + 1 : previous[1] + 2] == "."
        joined = passages and not before.words and _JOINERS.issuperset(own_lead.words)
        if joined and position - passages[-1].run < _LONGEST_RUN:
            first = passages[-1]
            passages.append(EquationPassage(own_lead, first.lead, first.before, follow, first.run, after_stop))
        else:
            passages.append(EquationPassage(own_lead, own_lead, before, follow, position, after_stop))
    return passages


def citings_of(article: Article) -> list[ReferenceInText]:
    position = {equation.anchor: equation.position for equation in article.equations}
    citings = []
    displays = 0
    for index, sentence in enumerate(article.sentences):
        next_display, displays = displays, displays + len(sentence.equations)
        for offset, mark, item in sentence.marks() if sentence.references else ():
            next_display += mark == DISPLAY
            if mark == REFERENCE and (anchors := sentence.references[item].anchors):
                left = sentence.text[max(0, offset - _LONGEST_FRAGMENT // 2) : offset].rpartition(DISPLAY)[2]
                right = "".join(sentence.text[offset + 1 : offset + _LONGEST_FRAGMENT // 2].partition(DISPLAY)[:2])
                cited = tuple(position[anchor] for anchor in anchors)
                citings.append(ReferenceInText(index, offset, cited, next_display, _words(left), _words(right)))
    return citings


def maths_in(article: Article, fragment: Fragment) -> tuple[str, ...]:
    sentence = article.sentences[fragment.sentence]
    count = fragment.words.count(MATH)
    first = sentence.text.count(MATH, 0, fragment.start) if count else 0
    return sentence.maths[first : first + count]


def _fragments(
    article: Article, after: tuple[int, int], until: tuple[int, int], sentences: Iterable[int], keep_end: bool
) -> Iterator[Fragment]:
    """The prose of these sentences that lies between two places, each given as (sentence, offset)."""
    for index in islice(sentences, _FURTHEST_SENTENCE):
        sentence = article.sentences[index]
        if article.paragraphs[sentence.paragraph].kind in _ASIDES and not sentence.equations:
            continue
        start = after[1] + 1 if index == after[0] else 0
        end = until[1] if index == until[0] else len(sentence.text)
        if keep_end:
            start = max(start, end - _LONGEST_FRAGMENT)
        else:
            end = min(end, start + _LONGEST_FRAGMENT)
        if _SAYS_SOMETHING.search(sentence.text, start, end):
            yield Fragment(index, start, end, _words(sentence.text[start:end]))


@lru_cache(maxsize=8)  # the words after one display are often those before the next
def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower()))
