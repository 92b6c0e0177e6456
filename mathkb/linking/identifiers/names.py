"""The noun phrases beside a symbol, and the names that they give."""

import re
from functools import cached_property
from itertools import accumulate, repeat

from msgspec import Struct

from mathkb.linking.identifiers.words import CLOSED, WORD, Tagger, word_set
from mathkb.model import MATH, Sentence
from mathkb.support.plurals import singular

_MODIFIER = r"(?:Y?[JGIgec](?:(?:,&?|&)(?=Y?[JG]))?|[Nn2]|(?<=[TAJ])V(?=N)|\$-|\+\$|\([JGYNn]{1,2}\)(?=[JGNn]))"
_BODY = rf"(?:[JG]{{0,3}}\$(?=[JGNn]))?{_MODIFIER}{{0,7}}"
# After an article, a word that is more often a verb or an adjective can be the head: "the Fourier transform of".
_PHRASE = re.compile(
    rf"(?P<article>[TAD]{{0,2}}2?)(?P<core>(?<=[TA]){_BODY}(?:[VI](?=o)|[JI](?=[,.]))|{_BODY}(?:[Nn]|\$-)|(?<=T)(?:J(?=o)|V))"
)
# The same phrase, read from its head backwards.
_PHRASE_REVERSED = re.compile(
    r"(?P<core>(?:[Nn]|-\$)(?:N|n(?=[JGNn]{0,2}[TAD]|[Pofwbt&])|J(?:[,&](?=J))?Y?|-\$|\$\+|\)[JGYNn]{1,2}\("
    r"|V(?=J{0,2}[TA])|[GIgec2]Y?(?=[JGNn]{0,2}[TAD]|[Pofwbt&])|\$(?=[JG]{0,2}[TA])){0,7})(?P<article>2?[TAD]{0,2})"
)
_LIST_GAP = re.compile(r"@?(?:\([^()]{1,8}\))?(?:,&?|&)")
_IN_BRACKETS = re.compile(r"\( [^()]* \) ")
_LONGEST_PHRASE = 14
_LONGEST_MATHS = 24
_MOST_LISTED = 12

COUNT = "natural number"

# Words that place a thing in the argument, and say nothing of what it is.
_FILLERS = word_set(
    """so-called corresponding respective usual following above same given arbitrary certain particular suitable
    appropriate associated resulting well-known aforementioned new other various different distinct fixed
    desired required considered chosen relevant familiar famous unique only used
    ith jth kth nth additional previous obtained
    remaining underlying unknown known defined called generic typical possible related said overall actual latter
    former whole entire individual proposed original specified sufficiently arbitrarily small large enough"""
)
_VAGUE_OWNERS = word_set(
    "system object body particle model problem theory point interest form type kind process material case"
)
# Heads that mean little without their "of".
_RELATIONAL = word_set(
    """number set collection family sequence class space group list pair amount fraction ratio rate sum product value
    measure degree center centre moment element component part vector matrix array function kind type unit equation
    subset total change order index level"""
)


class Name(Struct, frozen=True):
    """`core` is "rest mass" in "rest mass of the axion", and `head` is "mass", always singular and in lower case."""

    text: str
    core: str
    head: str
    kind: str = ""  # the numbers that it ranges over, where the name gives only a role, such as "index"

    @classmethod
    def of(cls, text: str, kind: str = "") -> "Name":
        core = re.split(r" (?:of|per|in|for|at|on|between|from|with) ", text, maxsplit=1)[0]
        return cls(text, core, singular(core.rpartition(" ")[2].lower()), kind)


class Phrase(Struct):
    """Positions among a sentence's words: the article, the core up to its head noun, then any "of ..."."""

    start: int
    core_start: int
    core_end: int
    end: int


class Words:
    """One sentence, ready to be searched for phrases."""

    def __init__(self, sentence: Sentence, tagger: Tagger) -> None:
        self.sentence = sentence
        # A full stop on either side spares every pattern a test for the ends.
        self.words: list[str] = [".", *WORD.findall(sentence.text.replace(f"{MATH}–", f"{MATH}-")), "."]
        self.tags = tagger.tags(self.words)
        self._reversed = self.tags[::-1]

    @cached_property
    def _maths_before(self) -> list[int]:
        return [0, *accumulate(map(str.count, self.words, repeat(MATH)))]

    def maths_at(self, at: int) -> str:
        return self.sentence.maths[self._maths_before[at]]

    @cached_property
    def _displays_before(self) -> list[int]:
        return [0, *accumulate(tag == "#" for tag in self.tags)]

    def display_at(self, at: int) -> int:
        return self.sentence.equations[self._displays_before[at]]

    def head(self, phrase: Phrase) -> str:
        return singular(self.words[phrase.core_end - 1].lower().lstrip("-"))

    def is_plural(self, phrase: Phrase) -> bool:
        word = self.words[phrase.core_end - 1]
        return singular(word) != word

    def phrase_from(self, at: int) -> Phrase | None:
        match = _PHRASE.match(self.tags, at)
        if match is None:
            return None
        core_start, end = match.span("core")
        if core_start == at and self.tags[at] in "GIgec" and self.tags[at + 1] in "$2":
            return None
        phrase = Phrase(at, core_start, end, end)
        for _ in range(2):
            joined = self.tags[phrase.end] == "o" or self.words[phrase.end] == "per"
            if not joined or not (owner := _PHRASE.match(self.tags, phrase.end + 1)):
                break
            if not owner["article"] and self.tags[owner.end()] in "$2t" and self.words[owner.end() - 1][-1] != "s":
                break  # "of degree 4" would be cut short
            phrase.end = owner.end()
        return phrase

    def phrase_until(self, end: int) -> Phrase | None:
        size = len(self.tags)
        match = _PHRASE_REVERSED.match(self._reversed, size - end)
        if match is None:
            return None
        return Phrase(size - match.end(), size - match.end("core"), end, end)

    def owned_by(self, owner: Phrase) -> Phrase | None:
        """The whole of "the mass of the axion", given "the axion"."""
        joined = self.tags[owner.start - 1] == "o" or self.words[owner.start - 1] == "per"
        if joined and (phrase := self.phrase_until(owner.start - 1)):
            phrase.end = owner.end
            return phrase
        return None

    def phrases_from(self, at: int) -> list[Phrase]:
        phrases: list[Phrase] = []
        while len(phrases) < _MOST_LISTED and (phrase := self.phrase_from(at)):
            phrases.append(phrase)
            gap = _LIST_GAP.match(self.tags, phrase.end)
            if gap is None:
                break
            at = gap.end()
        return phrases

    def phrases_until(self, end: int, most: int) -> list[Phrase]:
        phrases: list[Phrase] = []
        while len(phrases) < most and (phrase := self.phrase_until(end)):
            phrases.insert(0, phrase)
            end = phrase.start
            while self.tags[end - 1] in ",&":
                end -= 1
            if end == phrase.start:
                break
        return phrases

    def name(self, phrase: Phrase, *, one: bool = False) -> Name:
        """`one` makes it singular, for a symbol that is one of the things named."""
        core = self._spelt(phrase.core_start, phrase.core_end)
        while len(core) > 1 and _is_filler(core[0].lower(), core[1]):
            del core[0]
        if one:
            core[-1] = singular(core[-1])
        head = self.head(phrase)
        owner = self._spelt(phrase.core_end, phrase.end)
        is_idle = len(owner) in (2, 3) and (singular(owner[-1]) in _VAGUE_OWNERS or owner[1] in ("a", "an", "this"))
        if (is_idle and head not in _RELATIONAL) or len(core) + len(owner) > _LONGEST_PHRASE:
            owner = []
        return Name(_joined(core + owner), _joined(core), head)

    def _spelt(self, start: int, end: int) -> list[str]:
        words = self.words[start:end]
        for at, word in enumerate(words):
            if word[0] != MATH:
                words[at] = word.replace(" ", "-")
            else:
                tex = self.maths_at(start + at)
                words[at] = f"${tex}$" if len(tex) <= _LONGEST_MATHS else ""
        if words and self.tags[start - 1] in ".:" and words[0].istitle() and _is_common(words[0]):
            words[0] = words[0].lower()
        return [word for word in words if word]


def _is_filler(word: str, following: str) -> bool:
    if word == "fixed":
        return singular(following) != "point"
    return word in _FILLERS or word.isdigit() or CLOSED.get(word) in (",", "&", "2")


def _is_common(word: str) -> bool:
    """Whether a capital is likely owed to the start of a sentence or cell, and not to a person."""
    return not word.endswith(("ian", "'s", "’s")) and "-" not in word


def _joined(words: list[str]) -> str:
    text = " ".join(words)
    if "(" in text:
        text = _IN_BRACKETS.sub("", text)
    return text.replace("$ -", "$-").replace("- $", "-$").replace(" ,", ",").lstrip("-")
