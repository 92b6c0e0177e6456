"""Word classes: enough grammar to tell where a noun phrase begins and ends."""

from functools import cache
from pathlib import Path
from typing import Literal, get_args

import msgspec

from mathkb.linking.memo import memoized
from mathkb.support.plurals import singular

WordClass = Literal["noun", "noun or verb", "adjective", "participle", "verb", "adverb", "function word"]

LEXICON_PATH = Path(__file__).parent / "data" / "words.json"
_ADJECTIVE_ENDINGS = ("al", "ic", "ous", "ive", "ble", "less", "ary", "lar", "ful", "est")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = word_set("the a an")
COPULAS = word_set("is are be being was were")
PREPOSITIONS = word_set(
    """of by as to for with in on at from into onto over under between among through via per within without across
    along around about above below near than versus vs against after before during upon towards toward beyond inside
    outside up modulo like unlike except throughout off out down behind"""
)
FUNCTION_WORDS = word_set(
    """this these those each every some any its their our his her all no both another either several many such one two
    three four five six seven eight nine ten can may will would could should must shall might let where here wherein
    while whereas which that and or and/or resp. i.e. say also then now just again thus hence therefore still very well
    often always already further so even more most less rather quite almost too instead together we it they us you
    there if when whenever since because although though but not nor whose who what how why whether unless until once
    otherwise however moreover furthermore e.g. etc et al itself themselves them has have had having do does did been
    cannot iff yet else ones cf eq eqs fig figs ref refs sec"""
).union(ARTICLES, COPULAS, PREPOSITIONS)
# Words that place a thing in the argument, and say nothing of what it is.
FILLERS = word_set(
    """so-called corresponding respective usual following above same given arbitrary certain particular suitable
    appropriate associated resulting well-known aforementioned new other various different distinct fixed
    desired required considered chosen relevant familiar famous unique only used
    ith jth kth nth th additional previous obtained
    remaining underlying unknown known defined called generic typical possible related said overall actual latter
    former whole entire individual proposed original specified sufficiently arbitrarily enough"""
)
# Words that mathematics uses otherwise than the prose from which the lexicon is learned.
_KNOWN: dict[WordClass, frozenset[str]] = {
    "verb": word_set(
        """denote denotes represent represents define defines write use introduce call consider suppose assume fix
        choose take recall see find obtain get gets gives give yields implies satisfies satisfy holds hold exists exist
        follows depends depend lies acts contains contain belongs becomes takes admits reads note show shows prove
        using satisfying containing including involving taking assuming considering applying according given"""
    ),
    "adjective": word_set(
        """same other first second third last next new real total initial final positive negative unique independent
        equal close small large various certain larger smaller greater higher lower single random multiple"""
    ),
    "noun": word_set(
        """mean average maximum minimum scalar normal current functional prime integral polynomial constant variable
        potential metric invariant ideal radius series species basis axis bias speed seed string spring ring
        coupling mapping spacing embedding weighting ordering matching coloring colouring covering splitting set
        derivative differential characteristic interval signal material crystal residual diagonal marginal
        posterior prior objective gradient coefficient component moment momentum exponent quotient determinant
        element segment agent event displacement increment tangent resolvent adjoint family supply anomaly monomial
        observable learning training sampling stresses"""
    ),
}


@cache
def _learned() -> dict[str, frozenset[str]]:
    """The words of each class, and the `common` ones. scripts/learn_words.py writes the file."""
    lists = msgspec.json.decode(LEXICON_PATH.read_bytes(), type=dict[str, str])
    return {name: word_set(words) for name, words in lists.items()}


@cache
def _lexicon() -> dict[str, WordClass]:
    classes = {word: kind for kind in get_args(WordClass) for word in _learned().get(kind, ())}
    return classes | {word: kind for kind, words in _KNOWN.items() for word in words}


def class_by_suffix(word: str) -> WordClass:
    if word.endswith("ly"):
        return "adverb"
    if word.endswith(("ed", "ing")):
        return "participle"
    return "adjective" if len(word) > 4 and word.endswith(_ADJECTIVE_ENDINGS) else "noun"


@memoized(1 << 16)
def word_class(word: str) -> WordClass:
    """A word's class. Punctuation, a number and a formula count as function words."""
    lower = word.lower()
    if len(word) > 1 and word.isupper() and word.isalnum():
        return "noun"
    if lower in FUNCTION_WORDS or word[-1] == "$" or word[0] == "<" or not any(map(str.isalpha, word)):
        return "function word"
    if lower.endswith(("'s", "’s", "-like", "-free", "-dependent", "-dimensional", "-valued", "-type", "-order")):
        return "adjective"
    last = lower.rpartition("-")[2] or lower
    return _lexicon().get(lower) or _lexicon().get(last) or class_by_suffix(last)


def is_function_word(word: str) -> bool:
    return word_class(word) == "function word"


def is_content_word(word: str) -> bool:
    return word_class(word) not in ("function word", "adverb")


def is_noun(word: str) -> bool:
    return word_class(word) in ("noun", "noun or verb")


def is_common_word(word: str) -> bool:
    """Whether a lower-case word is in a dictionary, and in many abstracts."""
    if "-" in word:
        return all(map(is_common_word, word.split("-")))
    return singular(word) in _learned()["common"] or word in FUNCTION_WORDS
