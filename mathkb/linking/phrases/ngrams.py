"""Links by looking word n-grams up in an outside source, with no regard for their context."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from mathkb.linking.phrases.backends import LOOKUPS, WikipediaPage
from mathkb.linking.phrases.options import PhraseOptions
from mathkb.linking.phrases.scanner import prose
from mathkb.linking.vocabulary import Vocabulary
from mathkb.model import Article, Link, Mention
from mathkb.support.plurals import singular

_WORD = r"[^\W\d_]{1,40}(?:[-–'’][^\W\d_]{1,40}){0,4}"
_RUN = re.compile(rf"{_WORD}(?:\s+{_WORD})*")
_STOP_WORD = re.compile(
    "a about all also an and any are as at be been both but by can do does each for from has have here how however if"
    " in into is it its may more most much must no not of on one only or other our over so some such than that the"
    " their then there these they this those thus to under very was we were what when where which while who will"
    " with within would".replace(" ", "|"),
    re.IGNORECASE,
)
_SCORE = 0.5  # nothing tells one sense from another here


class NgramMatch(Struct, frozen=True):
    text: str
    count: int
    page: WikipediaPage


class _Gram(NamedTuple):
    start: int  # in words from the start of the article
    end: int
    text: str
    forms: tuple[str, ...]  # to look up, in turn


def find_pages(article: Article, vocabulary: Vocabulary, options: PhraseOptions) -> list[NgramMatch]:
    """The pages that the article's n-grams name; where n-grams overlap, the leftmost and longest wins."""
    grams = list(_ngrams(article, options))
    forms = list(dict.fromkeys(form for gram in grams for form in gram.forms))
    pages = LOOKUPS[options.backend](forms, options, vocabulary)
    texts: dict[WikipediaPage, list[str]] = {}
    covered = 0
    for gram in grams:
        if gram.start >= covered and (page := next((pages[form] for form in gram.forms if form in pages), None)):
            texts.setdefault(page, []).append(gram.text)
            covered = gram.end
    return [NgramMatch(written[0], len(written), page) for page, written in texts.items()]


def link_ngrams(article: Article, vocabulary: Vocabulary, options: PhraseOptions) -> tuple[Mention, ...]:
    """Those of the pages that have a QID, as mentions."""
    mentions: dict[str, Mention] = {}
    for found in sorted(find_pages(article, vocabulary, options), key=lambda found: -found.count):
        if qid := found.page.qid:
            link = Link(qid, found.page.label, _SCORE, f"“{found.text}”, looked up by {options.backend}")
            mentions.setdefault(qid, Mention(found.text, found.count, link, found.page.enwiki))
    return tuple(mentions.values())


def _ngrams(article: Article, options: PhraseOptions) -> Iterator[_Gram]:
    offset = 0
    for run in _RUN.findall(prose(article)):
        words = run.replace("’", "'").split()
        for start in range(len(words)):
            for end in range(min(start + options.ngram, len(words)), start, -1):
                gram = words[start:end]
                if options.keep_stop_words or not (_STOP_WORD.fullmatch(gram[0]) or _STOP_WORD.fullmatch(gram[-1])):
                    yield _Gram(offset + start, offset + end, " ".join(gram), _forms(gram, options.lemmatise))
        offset += len(words)


def _forms(words: list[str], lemmatise: bool) -> tuple[str, ...]:
    """Only a phrase's last word is inflected, and only its first may owe its capital to the sentence."""
    spellings = [words, [*words[:-1], singular(words[-1])]] if lemmatise else [words]
    texts = [" ".join(spelling) for spelling in reversed(spellings)]
    return tuple(dict.fromkeys(form for text in texts for form in (text[0].lower() + text[1:], text)))
