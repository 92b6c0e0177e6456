"""The noun phrases that a paper keeps coming back to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from mathkb.linking.arrays import picked
from mathkb.linking.memo import memoized
from mathkb.linking.phrases.scanner import Scan
from mathkb.linking.terms.names import is_plain
from mathkb.linking.words import is_common_word, word_class, word_set
from mathkb.support.plurals import singular

_LEAST_USES = 5
_LEAST_USES_IN_ABSTRACT = 3
_PHRASE = re.compile(rb"[AN]{0,3}[Nn,]")
_WORD = re.compile(r"[^\W\d_]{2,}(?:[-–][^\W\d_]+)*(?:['’]s)?")
# Nouns of the trade, which end no notion's name.
_NO_HEADS = word_set(
    """result work study paper section figure fig table panel appendix case example value data approach analysis line
    curve plot part side step way detail discussion comparison calculation estimate prediction agreement behavior
    behaviour dependence contribution choice change difference range region level term form type kind use fact proof
    theorem lemma proposition corollary remark definition assumption author literature reference performance order
    number size setting setup property feature effect expression equation eq limit point set information ref sec
    subsection phenomenon instant university manuscript grant"""
)


@memoized(1 << 17)
def _read(token: str) -> tuple[str, str]:
    """A token's word and its class: N noun, n plural noun, A modifier, a comma for a noun that ends a clause."""
    word = token.strip("\"'“”‘’*").rstrip(".,;:)")
    if not _WORD.fullmatch(word) or is_plain(word) or word.isupper():
        return "", " "
    kind, ends = word_class(word), token[-1] in ".,;:)"
    one = singular(word)
    spelt = one.lower() if is_common_word(one.lower()) else one
    if kind in ("noun", "noun or verb"):
        return spelt, "," if ends else "N" if one == word else "n"
    return spelt, "A" if kind == "adjective" and not ends else " "


def recurring_phrases(scan: Scan, summary: str) -> Iterator[tuple[list[str], int]]:
    """Each phrase with its uses, the commonest first. One that the title or abstract has needs fewer."""
    spellings, kinds = zip(*map(_read, scan.distinct), strict=True)
    words = tuple(picked(spellings, scan.token_of))
    classes = np.frombuffer("".join(kinds).encode(), np.uint8)[scan.token_of].tobytes()
    whole = Counter([words[start:stop] for start, stop in map(re.Match.span, _PHRASE.finditer(classes))])
    counts: dict[tuple[str, ...], int] = defaultdict(int)
    for phrase, count in whole.items():
        if phrase[-1] not in _NO_HEADS:
            for start in range(len(phrase)):
                counts[phrase[start:]] += count
    summary = summary.lower()
    repeated = [pair for pair in counts.items() if pair[1] >= _LEAST_USES_IN_ABSTRACT]
    for phrase, count in sorted(repeated, key=lambda pair: -pair[1]):
        # A last word with a capital is a person or a place. A phrase that seldom stands alone ends a longer one.
        is_common_noun = phrase[-1].islower() or (phrase[-1].endswith("ian") and len(phrase) > 1)
        is_name = is_common_noun and 3 * whole[phrase] >= count
        if is_name and (count >= _LEAST_USES or " ".join(phrase).lower() in summary):
            yield list(phrase), count
