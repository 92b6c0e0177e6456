"""Sentences with the span that describes each symbol, for the teacher to learn from."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from mathkb.evaluation.links.equations import LabelledPaper
from mathkb.evaluation.links.sets import read_set
from mathkb.linking.identifiers.descriptions import find_descriptions
from mathkb.linking.identifiers.sentences import Words, split_long, split_words
from mathkb.linking.vocabulary import name_key
from mathkb.linking.words import ARTICLES
from mathkb.model import Article

Target = tuple[int, int, float]  # the first word, the last word and a weight; -1 for the words means no description
Example = tuple[Words, list[Target]]

_SURE = 0.7
_FARTHEST = 25  # words between a symbol and its name
_SILENCE = 0.5  # the weight of "no description", since labellers leave many plain ones out
_TAIL = re.compile(r"\$.*| (?:that|which|where|when|such|given|obtained|defined|used)\b.*")


def sentences_of(article: Article) -> Iterator[Words]:
    for sentence in article.sentences:
        yield from (piece for piece in split_long(split_words(sentence, article.equations)) if piece.occurrences)


def from_symlink(folder: Path) -> Iterator[Example]:
    for document in read_set(folder):
        names = defaultdict(list)
        for label in document.labels:
            names[label.identifier] += (_TAIL.sub("", name) for name in label.names)
        if any(names.values()) and (article := document.article()):
            yield from _examples(article, names)


def from_labels(papers: Iterable[LabelledPaper]) -> Iterator[Example]:
    """A labelled symbol is described wherever its name stands near it. The installed model fills in the others."""
    for paper in papers:
        labelled = defaultdict(list)
        for symbols in paper.names.values():
            for symbol, names in symbols.items():
                labelled[symbol] += names
        known = defaultdict(list)
        for description in find_descriptions(paper.article):
            if description.probability > _SURE:
                known[description.symbol].append(description.name.text)
        names = {symbol: [*known[symbol], *labelled.get(symbol, ())] for symbol in [*known, *labelled]}
        for sentence, targets in _examples(paper.article, names):
            described = (
                one.symbol for one, target in zip(sentence.occurrences, targets, strict=True) if target[0] >= 0
            )
            if not labelled.keys().isdisjoint(described):
                yield sentence, targets


def _examples(article: Article, names: Mapping[str, Sequence[str]]) -> Iterator[Example]:
    for sentence in sentences_of(article):
        words = [set() if word[0] == "<" else set(name_key(word).split()) for word in sentence.words]
        yield sentence, [_nearest(words, one.at, names.get(one.symbol, ())) for one in sentence.occurrences]


def _nearest(words: list[set[str]], at: int, names: Sequence[str]) -> Target:
    """The run of words that holds all those of a name, and is closest to the symbol."""
    found = []
    for wanted in filter(None, (set(name_key(name).split()) - ARTICLES for name in names)):
        for start in (start for start, word in enumerate(words) if word & wanted):
            ends = range(start, min(start + len(wanted) + 3, len(words)))
            last = next((end for end in ends if wanted <= set().union(*words[start : end + 1])), None)
            if last is not None and not start <= at <= last:
                found.append((min(abs(at - start), abs(at - last)) - len(wanted), start, last))
    distance, start, last = min(found, default=(_FARTHEST, -1, -1))
    return (-1, -1, _SILENCE) if distance >= _FARTHEST else (start, last, 1.0 if distance < 9 else 0.3)
