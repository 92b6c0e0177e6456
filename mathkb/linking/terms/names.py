"""The name of a notion in running text: where it begins and ends, and whether the vocabulary has it."""

import re
from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct

from mathkb.linking.vocabulary import Vocabulary, name_key
from mathkb.linking.vocabulary.generic import is_generic
from mathkb.linking.vocabulary.senses import Reach
from mathkb.linking.vocabulary.subjects import fit
from mathkb.linking.words import ARTICLES, FILLERS, is_common_word, is_function_word, is_noun, word_class, word_set
from mathkb.model import Concept
from mathkb.support.plurals import singular

LONGEST_NAME = 5  # words
_WORD = re.compile(r"(?:\$[^$]{1,24}\$[-–]|[^\W_])(?:[-–'’/]{0,2}[^\W_])*(?:(?<=s)['’])?|\$[^$]*\$|[^\s*\"“”‘’`]")
_FONT = re.compile(r"\\(?:math[a-z]+|text[a-z]*|operatorname|boldsymbol|rm|bf|cal)(?![a-z])")
# Modifiers that pick a thing out in one paper's argument, and name no notion.
_PLAIN = FILLERS | word_set(
    """first second third fourth last next final main key basic simple general standard common natural important
    useful crucial fundamental necessary sufficient exact explicit approximate similar analogous equivalent above below
    present current recent early earlier later original full complete total single multiple large small larger
    smaller high low higher lower left right upper top bottom best better good extra further classical classic
    celebrated conventional traditional existing desired straightforward elementary easy trivial obvious
    analytic analytical numerical theoretical experimental mathematical technical formal closed closed-form compact
    convenient correct relevant specific special precise detailed preceding subsequent alternative simplified modified
    governing coupled nonlinear linear differential integral algebraic quadratic cubic ordinary asymptotic
    own claimed stated coveted sought needed expected announced promised mentioned displayed derived proved"""
)


class Notion(Struct, frozen=True):
    name: str
    concept: Concept | None  # none if the vocabulary lacks it


def term_id(name: str) -> str:
    """One id for all spellings of a name: `Pentagon Equations` gives `pentagon-equation`."""
    return name_key(_FONT.sub("", name)).replace(" ", "-")


def split(text: str) -> list[str]:
    """The words of a text whose maths is `$TeX$`. A formula is one word, or part of one: `$F$-symbol`."""
    return _WORD.findall(text)


def is_modifier(word: str) -> bool:
    """Whether a word can stand before a noun in the name of a notion."""
    kind = word_class(word)
    is_name = word[0].isupper() and kind != "function word" and not word.endswith(("ing", "ly"))
    return is_name or kind in ("noun", "adjective") or (kind != "function word" and "-" in word)


def is_plain(word: str) -> bool:
    return word.lower() in _PLAIN


def phrase_ending(words: Sequence[str], stop: int) -> list[str]:
    """The noun phrase that ends before `stop`, without its article and its plain modifiers."""
    start = stop - 1
    while start > max(stop - LONGEST_NAME, 0) and not is_plain(words[start - 1]):
        word, before = words[start - 1], words[start - 2].lower() if start > 1 else "."
        follows_article = before in ("the", "a", "an") and word_class(word) not in ("function word", "adverb")
        if not is_modifier(word) and not follows_article:
            break
        start -= 1
    return list(words[start:stop])


def phrase_beginning(words: Sequence[str], start: int) -> list[str]:
    """The noun phrase that begins at `start`, after any article."""
    start += words[start : start + 1] in (["the"], ["a"], ["an"])
    allowed = ("noun", "noun or verb", "adjective", "participle")
    phrase = list(takewhile(lambda word: word_class(word) in allowed, words[start : start + LONGEST_NAME]))
    while phrase and not is_noun(phrase[-1]):
        del phrase[-1]
    return phrase


class Notions:
    """Looks names up for one paper."""

    def __init__(self, vocabulary: Vocabulary, subjects: tuple[str, ...]) -> None:
        self.vocabulary, self.subjects = vocabulary, subjects

    def concept(self, name: str) -> Concept | None:
        """The concept of a name, unless only an imported everyday word gives it."""
        senses = self.vocabulary.fitting(self.vocabulary.key_of(name), self.subjects)
        if senses and (senses[0].chosen or senses[0].reach is not Reach.DEFINITION):
            found = self.vocabulary.concepts[senses[0].qid]
            # The atom that an algebraist defines is not the physicist's.
            return found if " " in name or not self.subjects or fit(found.subjects, self.subjects) else None
        return None

    def known_ending(self, words: Sequence[str], stop: int) -> Notion | None:
        """The longest name of two or more words that ends before `stop` and that the vocabulary has."""
        names = (" ".join(words[start:stop]) for start in range(max(stop - LONGEST_NAME, 0), stop - 1))
        return next(
            (Notion(name, found) for name in names if name[0].isalpha() and (found := self.concept(name))), None
        )

    def named(self, words: Sequence[str]) -> Notion | None:
        """The notion that a noun phrase names, if it is specific enough to join papers."""
        words = list(words[1:] if words and words[0].lower() in ARTICLES else words)
        if not 0 < len(words) <= LONGEST_NAME + 1 or is_function_word(words[0]) or len(term_id(" ".join(words))) < 4:
            return None
        if all(word.istitle() for word in words):  # as in a heading
            words = [word.lower() if is_common_word(word.lower()) else word for word in words]
        if not words[-1].rpartition("-")[2].istitle():
            words[-1] = singular(words[-1])
        name = " ".join(words)
        if concept := self.concept(name):
            return None if is_generic(concept) else Notion(name, concept)
        telling = [word for word in words if not is_plain(word)]
        is_specific = len(telling) > 1 or (len(words) == 1 and bool(telling) and not is_common_word(name.lower()))
        return Notion(name, None) if is_specific else None
