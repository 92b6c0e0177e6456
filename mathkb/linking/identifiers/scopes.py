"""Features of place: how far a description carries through an article, and where a name's words occur."""

from collections.abc import Sequence

import numpy as np

from mathkb.linking.arrays import Flags, Floats, Integers, numbered
from mathkb.linking.identifiers.names import Name
from mathkb.linking.memo import memoized
from mathkb.linking.vocabulary import name_key
from mathkb.linking.vocabulary.context import Context
from mathkb.linking.words import is_content_word
from mathkb.model import Article

_OTHER_SECTION = 15  # sentences, added to a distance
_FAR = 1 << 20  # sentences


class Scopes:
    """The paragraph, section, chapter and theorem of each sentence. A proof belongs to its theorem."""

    def __init__(self, article: Article) -> None:
        level = min((section.level for section in article.sections), default=1)
        chapters = np.cumsum([0, *(section.level == level for section in article.sections)])
        sections = np.array([0 if one.section is None else one.section + 1 for one in article.paragraphs], np.intp)
        paragraph = np.array([sentence.paragraph for sentence in article.sentences], np.intp)
        self._parts = paragraph, sections[paragraph], chapters[sections[paragraph]]
        self._is_aside = np.array([one.kind in ("caption", "footnote") for one in article.paragraphs])[paragraph]
        self._theorem = np.zeros(len(paragraph), np.intp)
        for statement in article.statements:
            if statement.kind not in ("definition", "assumption", "notation"):
                for start, stop in (statement.sentences, *statement.proofs):
                    self._theorem[start:stop] = statement.position + 1

    def hidden(self, here: Integers, there: Integers, use_of: Integers, is_firm: Flags) -> Flags:
        """The rows that are out of scope: a firm definition so far in this section hides those of later sections."""
        is_local = self._parts[1][here] == self._parts[1][there]
        is_defined = np.bincount(use_of, is_firm & is_local & (there <= here)) > 0
        return np.asarray(is_defined[use_of] & ~is_local & (there > here))

    def features(self, here: Integers, there: Integers, use_of: Integers, is_stated: Flags) -> Floats:
        """For each row, from a use's sentence to its description's, which is -1 where there is none."""
        distance = here - there
        weighed = np.where(distance >= 0, distance, np.where(distance >= -2, 1, -4 * distance))
        weighed += _OTHER_SECTION * (self._parts[1][here] != self._parts[1][there])
        nearest = np.full(use_of[-1] + 1, _FAR)
        np.minimum.at(nearest, use_of, np.where(is_stated, weighed, _FAR))
        in_theorem = self._theorem[there] > 0
        is_same_theorem = self._theorem[there] == self._theorem[here]
        described = (
            distance == 0,
            weighed <= 2,
            np.log1p(np.maximum(weighed - nearest[use_of], 0)) * (nearest[use_of] < _OTHER_SECTION) / 2,
            distance < -2,
            np.log1p(abs(distance)) / 4,
            weighed <= nearest[use_of],
            *(part[here] == part[there] for part in self._parts),
            in_theorem & is_same_theorem,
            in_theorem & ~is_same_theorem,
            self._is_aside[there],
        )
        closeness = 1 / np.log2(2 + nearest[use_of])
        return np.stack([*(column * (there >= 0) for column in described), closeness], axis=1, dtype=np.float32)


class NameIndex:
    """The sentences that hold all the words of each name's core."""

    def __init__(self, context: Context, names: Sequence[Name]) -> None:
        pairs, self._number = numbered([_words(name.core) for name in names])
        sentences, number = context.sentences_with(pairs)
        self._counts = np.bincount(number, minlength=len(pairs))
        self._keys = np.concatenate([[-_FAR], 2 * _FAR * number.astype(np.int64) + sentences, [2 * _FAR * len(pairs)]])

    def features(self, here: Integers, candidate_of: Integers) -> Floats:
        number = self._number[candidate_of]
        keys = 2 * _FAR * number.astype(np.int64) + here
        after = np.searchsorted(self._keys, keys)
        distance = np.minimum(self._keys[after] - keys, keys - self._keys[after - 1])
        around = np.searchsorted(self._keys, keys + 15) - np.searchsorted(self._keys, keys - 25)
        counts = self._counts[number]
        columns = distance == 0, distance <= 2, np.log1p(around) / 2, counts == 0, np.log1p(counts) / 3
        return np.stack(columns, axis=1, dtype=np.float32)


@memoized(1 << 14)
def _words(core: str) -> tuple[str, str]:
    """The last two words that count, or the only one twice."""
    words = [word for word in name_key(core).split() if is_content_word(word)][-2:] or [core]
    return words[0], words[-1]
