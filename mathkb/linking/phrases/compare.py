"""Runs several back ends on one article, to show where they agree."""

import time
from collections.abc import Iterable

from msgspec import Struct

from mathkb.linking.phrases.backends import WikipediaPage
from mathkb.linking.phrases.ngrams import NgramMatch, find_pages
from mathkb.linking.phrases.offline import link_offline
from mathkb.linking.phrases.options import PhraseOptions
from mathkb.linking.vocabulary import Vocabulary, name_key
from mathkb.model import Article


class Comparison(Struct, frozen=True):
    phrases: dict[str, dict[str, WikipediaPage]]  # phrase → back end → what it found
    seconds: dict[str, float]  # by back end

    def links(self, backend: str) -> int:
        return sum(backend in pages for pages in self.phrases.values())

    def shared(self, backend: str, other: str) -> int:
        """How many phrases both back ends link to the same item or the same page."""
        pairs = ((pages[backend], pages[other]) for pages in self.phrases.values() if {backend, other} <= pages.keys())
        return sum(a.qid == b.qid if a.qid and b.qid else a.enwiki == b.enwiki for a, b in pairs)


def compare(article: Article, vocabulary: Vocabulary, choices: Iterable[PhraseOptions]) -> Comparison:
    spellings: dict[str, str] = {}
    phrases: dict[str, dict[str, WikipediaPage]] = {}
    seconds = {}
    for options in choices:
        start = time.perf_counter()
        for found in _run(article, vocabulary, options):
            phrase = spellings.setdefault(name_key(found.text), found.text)
            phrases.setdefault(phrase, {})[options.backend] = found.page
        seconds[options.backend] = time.perf_counter() - start
    return Comparison(phrases, seconds)


def _run(article: Article, vocabulary: Vocabulary, options: PhraseOptions) -> list[NgramMatch]:
    if not options.is_default:
        return find_pages(article, vocabulary, options)
    return [
        NgramMatch(m.text, m.count, WikipediaPage(m.link.label, m.link.qid, m.enwiki))
        for m in link_offline(article, vocabulary)
    ]
