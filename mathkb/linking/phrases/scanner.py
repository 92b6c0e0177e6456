"""Finds the vocabulary's names in a text, longest first, in one pass.

It reads backwards, since a noun phrase ends in its head: of two names that overlap, as in "linear
equation of state", the later one is meant.
"""

import re
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from mathkb.linking.arrays import Integers, numbered, picked, ranges, starts_of
from mathkb.linking.memo import memoized
from mathkb.linking.vocabulary import Vocabulary
from mathkb.linking.vocabulary.context import Context
from mathkb.linking.vocabulary.senses import Reach
from mathkb.linking.vocabulary.spelling import name_key
from mathkb.model import Article
from mathkb.support.batches import grouped

SENTENCE_END = "¶"
# No name runs across punctuation or a formula.
_BREAK = re.compile(rf"[.,;:!?()\[\]—│\ue000-\ue003{SENTENCE_END}]+")
_THANKS = re.compile(r"acknowledg|funding", re.IGNORECASE)
_CACHED_TOKENS = 200_000
_GAP = "|"  # stands among the words where no name can run on


class PhraseMatch(Struct, frozen=True, gc=False):
    """A match in tokens[first : last + 1]."""

    first: int
    last: int
    whole: bool  # it neither starts nor ends inside a hyphenated word


class Scan(NamedTuple):
    text: str  # with SENTENCE_END after each sentence
    tokens: list[str]  # the text, split at spaces
    distinct: list[str]  # the tokens, each once
    token_of: Integers  # for each token, its index among those
    sentence_ends: list[int]  # the places of SENTENCE_END among the tokens
    places: dict[str, list[PhraseMatch]]  # by key
    context: Context


class PhraseScanner:
    def __init__(self, vocabulary: Vocabulary) -> None:
        # An everyday word never links in prose, but an everyday phrase still hides the words inside it.
        self._keys = {
            key
            for key, senses in vocabulary.index.items()
            if " " in key or any(sense.reach is not Reach.DEFINITION for sense in senses)
        }
        self._endings = set(self._keys)  # the last words of every name, however many
        for key in self._keys:
            while (key := key.partition(" ")[2]) and key not in self._endings:
                self._endings.add(key)
        self._vocabulary = vocabulary
        self._spelt = memoized(_CACHED_TOKENS)(self._spell)
        self._latest: tuple[Article, Scan] | None = None

    def scan(self, article: Article) -> Scan:
        """The names in an article. Several stages ask in turn, so the latest answer is kept."""
        latest = self._latest
        if latest is None or latest[0] is not article:
            latest = self._latest = article, self._scan(article)
        return latest[1]

    def _scan(self, article: Article) -> Scan:
        written = prose(article)
        distinct, token_of = numbered(written.split())
        spelt = list(map(self._spelt, distinct))
        sizes = np.fromiter(map(len, spelt), np.intp)
        words, word_of = numbered(chain.from_iterable(spelt))
        at, token = ranges(starts_of(sizes)[token_of], sizes[token_of])  # for each word of the text
        text = word_of[at]
        sentence_ends = np.flatnonzero(token_of == distinct.index(SENTENCE_END))
        context = Context(words, text, token.searchsorted(sentence_ends[:-1], "right").tolist())

        heads = np.flatnonzero(np.fromiter(map(self._endings.__contains__, words), bool)[text])
        found = self._matches(context.words, heads.tolist())
        starts, ends = (np.array([match[n] for match in found], np.intp) for n in (1, 2))
        # Whether a name may start before each word, and end there: between two tokens, or beside a gap.
        is_between, is_gap = np.diff(token, prepend=-1, append=-1) != 0, np.append(text == words.index(_GAP), True)
        is_whole = (is_between[starts] | is_gap[starts - 1]) & (is_between[ends] | is_gap[ends])
        matches = map(PhraseMatch, token[starts].tolist(), token[ends - 1].tolist(), is_whole.tolist())
        places = grouped(zip([key for key, _, _ in found], matches, strict=True))
        return Scan(written, picked(distinct, token_of), distinct, token_of, sentence_ends.tolist(), places, context)

    def _spell(self, token: str) -> tuple[str, ...]:
        """A token as written → its words as names are spelt: `X-rays,` is `x`, `ray` and a gap."""
        first, *others = _BREAK.split(token)
        if others:
            words = self._spelt(first)
            for piece in others:
                words += (_GAP, *self._spelt(piece))
            return words
        key = name_key(token)
        if len(key) > 7 and key not in self._vocabulary.index:
            key = self._vocabulary.run_together.get(key.replace(" ", ""), key)
        # A dash or a sign between two words parts them.
        return tuple(key.split(" ")) if key else (_GAP,) * bool(token)

    def _matches(self, words: list[str], heads: list[int]) -> list[tuple[str, int, int]]:
        """Each name with its slice of `words`, in order. `heads` are the places of the words that end some name."""
        keys, endings = self._keys, self._endings
        found, free = [], len(words)
        for head in reversed(heads):
            if head < free:
                ending, start, longest = words[head], head, None
                while ending in endings:
                    if ending in keys:
                        longest = ending, start, head + 1
                    start -= 1
                    ending = f"{words[start]} {ending}" if start >= 0 else _GAP
                if longest:
                    found.append(longest)
                    free = longest[1]
        return found[::-1]


@lru_cache(maxsize=2)
def scanner(vocabulary: Vocabulary) -> PhraseScanner:
    return PhraseScanner(vocabulary)


def prose(article: Article) -> str:
    """The title and the sentences, less the acknowledgements, whose terms are in the names of institutes."""
    thanks = {number for number, section in enumerate(article.sections) if _THANKS.match(section.title)}
    skipped = {number for number, paragraph in enumerate(article.paragraphs) if paragraph.section in thanks}
    # A title that only repeats the file's name is not the author's.
    texts = [article.title.replace(SENTENCE_END, "") if article.title != article.id else ""]
    texts += ["" if one.paragraph in skipped else one.text.replace(SENTENCE_END, "") for one in article.sentences]
    return f" {SENTENCE_END} ".join([*texts, ""])
