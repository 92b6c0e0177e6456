"""Whether two spellings of a title name one work."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

from mathkb.model.names import folded

_FONT = re.compile(r"\\(?:(?:math|text)[a-z]+|operatorname|boldsymbol|emph|rm|bf|it|cal|frak|left|right|var(?=[a-z]))")
_GREEK = re.compile("[α-ωΑ-Ω]")
_SUBTITLE = re.compile(r"[:.?] | [-–—] | \(")
_SMALL_WORDS = frozenset({"a", "an", "the", "of", "on", "in", "for", "and", "to", "with", "its"})
_COUNTS = re.compile(r"\d+|[ivx]{1,4}|part|erratum|errata|corrigendum|correction|addendum|supplement\w*|comment|reply")
_MISPRINT, _SURE_LETTERS = 0.8, 3
_WORDS_OF_A_MAIN_TITLE = 4


def title_words(title: str) -> list[str]:
    """Its words without case, accents or fonts, with Greek letters spelt out as TeX spells them."""
    spelt = _GREEK.sub(lambda found: unicodedata.name(found.group(), "").rpartition(" ")[2], _FONT.sub("", title))
    return [word for word in map(folded, re.split(r"[\s/–—-]+", spelt)) if word]


def _telling_words(title: str) -> list[str]:
    return [word for word in title_words(title) if word not in _SMALL_WORDS]


@lru_cache(maxsize=1 << 10)
def title_key(title: str) -> str:
    return "".join(title_words(title))


def title_opening(title: str) -> str:
    """What neither a misprint nor a subtitle changes: how its first few words begin."""
    return " ".join(word[:_SURE_LETTERS] for word in _telling_words(title)[:_WORDS_OF_A_MAIN_TITLE])


def nearly_same_title(one: str, other: str) -> bool:
    """Whether they differ only by small words, a misprint or a subtitle. "II" and "Erratum" make another work."""
    words, others = _telling_words(one), _telling_words(other)
    if "".join(words) == "".join(others):
        return True
    if list(filter(_COUNTS.fullmatch, words)) != list(filter(_COUNTS.fullmatch, others)):
        return False
    if len(words) == len(others):
        return all(a == b or _is_misprint(a, b) for a, b in zip(words, others, strict=True))
    shorter, longer = sorted((one, other), key=len)
    starts = (title_key(longer[: found.start()]) for found in _SUBTITLE.finditer(longer))
    return min(len(words), len(others)) >= _WORDS_OF_A_MAIN_TITLE and title_key(shorter) in starts


def _is_misprint(one: str, other: str) -> bool:
    """A word that opens differently is another word, as "asymmetric" is."""
    return one[:_SURE_LETTERS] == other[:_SURE_LETTERS] and SequenceMatcher(None, one, other).ratio() >= _MISPRINT
