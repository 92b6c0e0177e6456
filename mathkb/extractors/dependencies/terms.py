"""Finds the words that a statement introduces, and spells words so that they match wherever they recur."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mathkb.model import CITATION, DISPLAY, MATH, REFERENCE, Article, Statement
from mathkb.model.names import folded
from mathkb.support.plurals import singular

Phrase = tuple[str, ...]

LONGEST_PHRASE = 5
_FUNCTION_WORDS = """
a an the of on in to for with by at from as and or if iff is are be been has have that this these which such we it its
not no all any every each some then there when where whenever provided let say said call called define defined denote
denoted given over under between respect only also following exists exist satisfies satisfying satisfy one two holds
hold can will so i e ii iii b c they their simply resp case associated set definition viz cf moreover
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
_PREFIX = "(?i:sub|super|semi|pre|non|co|quasi|anti|bi|multi|pseudo)[-–]"  # "sub-martingale" is "submartingale"
# The first branch says no more than the second, but is far quicker.
_WORD = re.compile(rf" ?+([a-z]++(?![\w–-])|(?:{_PREFIX})?[^\W\d_]+|\d+|[.,;:{MATH}{DISPLAY}{REFERENCE}{CITATION}])")
_ENDING = re.compile(r"(?<=...)(?:(?<=[^bp])ly|ied|(?:at)?(?:ed|ing|e)|(?<=[st])ion|ation|ity|ness|y)$")
_TEX = re.compile(r"\$[^$]*\$")
_ONE_WORD = rf"(?:{MATH}[-–])?[^\W\d_][\w’'–-]*"
_TERM = rf"(?:an? |the )?((?:{_ONE_WORD} ){{0,4}}?{_ONE_WORD})(?: \(([A-Z][\w-]{{1,7}})\))?"  # and its abbreviation
_END = (
    rf"(?= ?[,.:;({MATH}{DISPLAY}](?![-–])| (?:if|iff|when|whenever|provided|of|on|in|for|with|at|to|from|over|is|are"
    r"|as|by|between|associated|and|or|relative|under|that|which|consists|corresponding|generated|obtained)\b|$)"
)
_CONDITION = (
    r"(?= ?(?:(?:with|relative|on|in|at|of|for|over|from) [^.,]{1,50}?)?,? ?(?:if|iff|when|whenever|provided)\b)"
)
_CALLED = re.compile(
    rf"\b(?:called|termed|said to (?:be|have|satisfy)|known as|referred to as"
    rf"|(?:call|refer to) (?:it|this|them|[^.,]{{0,30}}?{MATH})(?: as)?) {_TERM}{_END}"
    rf"|\b[Ss]ay (?:that )?[^.,]{{0,60}}?(?:\b(?:is|are|has|have|satisfies)|{MATH}) {_TERM}{_END}"
)
_IS_IF = re.compile(rf"\b(?:is|are|has|have|satisfies) {_TERM}{_CONDITION}")
_SUBJECT = re.compile(
    rf"(?:^(?:An?|The)|, (?:an?|the)|\b(?:[Dd]efine|[Cc]all|[Tt]hen) (?:an?|the)) {_TERM}{_END}"
    r"(?=.*\b(?:is|are|as|by|be|mean|consists)\b)"
)
_CALLS = re.compile(r"called|said to|[Ww]e (?:say|call)")


def words_of(text: str) -> list[str]:
    """Without case, accents or endings. Formulas and punctuation are words that no term holds."""
    return list(map(_stem, _WORD.findall(text)))


def find_phrase(text: str, phrase: Phrase) -> tuple[int, int]:
    """The start and end of a term in the text, or (0, 0)."""
    words, spans = words_of(text), [word.span(1) for word in _WORD.finditer(text)]
    places = (at for at in range(len(words)) if tuple(words[at : at + len(phrase)]) == phrase)
    return next(((spans[at][0], spans[at + len(phrase) - 1][1]) for at in places), (0, 0))


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> str:
    word = folded(word) or word
    if word in FUNCTION_WORDS or len(word) < 4:
        return word
    return _ENDING.sub("", singular(word).replace("iz", "is").replace("bility", "ble"))


def is_content(word: str) -> bool:
    return word not in FUNCTION_WORDS and word.isalnum()


def phrase_of(text: str) -> Phrase:
    """The words of a term, without formulas and without function words at its ends."""
    words = [word for word in words_of(_TEX.sub(" ", text)) if word.isalnum()]
    while words and not is_content(words[0]):
        del words[0]
    while words and not is_content(words[-1]):
        words.pop()
    return tuple(words) if len(words) <= LONGEST_PHRASE else ()


def terms_of(article: Article, statement: Statement, defines: bool) -> Iterator[tuple[str, Phrase]]:
    """Each phrase that the statement may introduce, after the way in which it is marked."""
    for term in statement.terms:
        yield "emphasised", phrase_of(term)
    if statement.name and not statement.citations:
        for name in re.split(r",|;| and ", statement.name):
            yield "title" if defines else "result_title", phrase_of(name)
        if defines:
            words = words_of(_TEX.sub(" ", statement.name))
            for length in (1, 2, 3):
                parts = zip(*(words[start:] for start in range(length)), strict=False)
                yield from (("title_part", part) for part in parts if all(map(is_content, part)))
    for sentence in article.sentences[slice(*statement.sentences)]:
        if not defines and not _CALLS.search(sentence.text):
            continue
        declared = _CALLED.findall(sentence.text) + (_IS_IF.findall(sentence.text)[:1] if defines else [])
        yield from (("declared", phrase_of(term)) for found in declared for term in found if term)
        if defines and not declared and (subject := _SUBJECT.search(sentence.text)):
            yield from (("subject", phrase_of(term)) for term in subject.groups() if term)
