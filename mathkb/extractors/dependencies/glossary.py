"""Lists the terms and notation that each statement introduces, and finds them again in other text."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from math import log

from mathkb.extractors.dependencies.notation import is_plain_letter, notation_of, pieces_of
from mathkb.extractors.dependencies.terms import Phrase, is_content, terms_of, words_of
from mathkb.model import Article, Statement

Key = Phrase | str  # a term, or a piece of notation

DEFINING_KINDS = frozenset({"definition", "notation", "construction", "convention"})
# The ways in which a term or notation is marked as new, by how much each says.
MARKS = {
    "emphasised": 3,
    "title": 3,
    "declared": 3,
    "defined": 3,
    "subject": 2,
    "equated": 2,
    "result_title": 1,
    "title_part": 1,
    "defined_part": 1,
    "first_word": 0,
    "first_sign": 0,
}


def weight(marks: set[str]) -> int:
    return max(map(MARKS.__getitem__, marks))


def items_of(key: Key) -> tuple[str, ...]:
    """The words of a term, or a sign behind a `$`, which keeps it apart from any word."""
    return key if isinstance(key, tuple) else (f"${key}",)


class Glossary:
    """Lists are indexed by a statement's position."""

    def __init__(self, article: Article) -> None:
        self._article = article
        statements = article.statements
        self.words = [[words_of(article.sentences[at].text) for at in range(*one.sentences)] for one in statements]
        self.signs = [self._signs_in(one) for one in statements]
        self._bags = [
            {*filter(is_content, set(chain.from_iterable(words))), *map("$".__add__, signs)}
            for words, signs in zip(self.words, self.signs, strict=True)
        ]
        holders = Counter(chain.from_iterable(self._bags))
        self._rarity = {item: log(1 + len(statements) / count) for item, count in holders.items()}.__getitem__
        self._totals = [sum(map(self._rarity, bag)) or 1 for bag in self._bags]
        self.marks: dict[Key, dict[int, set[str]]] = {}  # by key, and by the statement that introduces it
        self._seen: set[str] = set()  # words and signs
        for statement in statements:
            self._introduce(statement)
        # Once a key is clearly introduced, a later title that merely holds it is a use, not a rival.
        for key, found in self.marks.items():
            first = next((at for at, marks in found.items() if weight(marks) > 1), len(statements))
            self.marks[key] = {at: marks for at, marks in found.items() if at < first or weight(marks) > 1}
        self.introducers = {key: list(marks) for key, marks in self.marks.items()}
        self._is_strong = {key for key, marks in self.marks.items() if max(map(weight, marks.values())) > 1}
        lengths = defaultdict(set)
        for key in self.marks:
            if isinstance(key, tuple):
                lengths[key[0]].add(len(key))
        self._lengths = {word: sorted(found, reverse=True) for word, found in lengths.items()}

    def terms_in(self, words: list[str]) -> Iterator[tuple[Phrase, bool]]:
        """Each term among the words, and whether it is part of a longer one."""
        reached = 0
        for at in [at for at, word in enumerate(words) if word in self._lengths]:
            for length in self._lengths[words[at]]:
                key = tuple(words[at : at + length])
                if len(key) == length and key in self.marks:
                    yield key, at + length <= reached
                    if key in self._is_strong:
                        reached = max(reached, at + length)

    def likeness(self, one: int, other: int) -> tuple[float, float]:
        """The weight of the words and signs that two statements share, as a share of the one's and of the other's."""
        shared = sum(map(self._rarity, self._bags[one] & self._bags[other]))
        return round(shared / self._totals[one], 4), round(shared / self._totals[other], 4)

    def _signs_in(self, statement: Statement) -> dict[str, int]:
        """Each piece of notation, and the first sentence that holds it."""
        signs: dict[str, int] = {}
        for at in reversed(range(*statement.sentences)):
            sentence = self._article.sentences[at]
            formulas = (*sentence.maths, *(self._article.equations[one].latex for one in sentence.equations))
            signs.update(dict.fromkeys(chain.from_iterable(map(pieces_of, formulas)), at))
        return signs

    def _introduce(self, statement: Statement) -> None:
        at, defines = statement.position, statement.kind in DEFINING_KINDS
        marked: list[tuple[str, Key]] = [
            *terms_of(self._article, statement, defines),
            *notation_of(self._article, statement, defines),
        ]
        new = sorted(self._bags[at] - self._seen)
        self._seen.update(new)
        for item in new if defines else ():
            if item[0] != "$" and len(item) > 2:
                marked.append(("first_word", (item,)))
            elif item[0] == "$" and not is_plain_letter(item[1:].rstrip("_^(")):
                marked.append(("first_sign", item[1:]))
        for mark, key in marked:
            if key:
                self.marks.setdefault(key, {}).setdefault(at, set()).add(mark)
