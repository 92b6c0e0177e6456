"""One key for all the ways in which papers write a name: case, accents, dashes, possessives, plurals and -ise."""

import re
import unicodedata
from operator import itemgetter

from mathkb.linking.memo import memoized
from mathkb.support.plurals import singular

_DROPPED = re.compile(r"[\u0300-\u036f\u00ad^]|['’]s?(?!\w)")
# "non-linear" is "nonlinear", and has no word "linear" in it.
_PREFIX = re.compile(r"\b(non|semi|quasi|pseudo|anti|sub|super|multi|hyper|co|pre|bi)[-‐‑–](?=\w)")
_WORD = re.compile(r"[^\W_]+[*+∞]*")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "∗": "*"})

_BRITISH = re.compile(
    r"(?<=\w{3}i)s(?=(?:e|ed|er|ing|ation|able|ability)$)|(?<=ly)s(?=(?:e|ed|er|ing)$)"
    r"|(?<=colo)u(?=r)|(?<=behavio)u|(?<=neighbo)u|(?<=flavo)u|(?<=vapo)u(?=r)|(?<=labo)u(?=r)|(?<=tumo)u(?=r)"
    r"|(?<=model)l|(?<=label)l(?=[ei])|(?<=tunnel)l|(?<=travel)l|(?<=signal)l(?=[ei])"
    r"|(?<=cent)re$|(?<=met)re$|(?<=fib)re$|(?<=lit)re$|^disc$|^grey$|^programme$|^aluminium$|^sulphur$"
)
_AMERICAN = {
    "s": "z", "re": "er", "disc": "disk", "grey": "gray", "programme": "program", "aluminium": "aluminum",
    "sulphur": "sulfur",
}  # fmt: skip
# Umlauts written out, as in "Schroedinger".
_SPELT_OUT = {"schroedinger": "schrodinger", "kaehler": "kahler", "hoelder": "holder", "moebius": "mobius",
              "groebner": "grobner", "goedel": "godel", "kuenneth": "kunneth"}  # fmt: skip


def words(text: str) -> list[str]:
    """The words of a text in lower case, without accents or possessive endings."""
    text = text.casefold()
    if text.isascii() and text.replace(" ", "").isalpha():
        return text.split()
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold().translate(_LETTERS)
    return _WORD.findall(_PREFIX.sub(itemgetter(1), _DROPPED.sub("", text)))


@memoized(1 << 16)
def lemma(word: str) -> str:
    """The singular, American form of a lower-case word. It need not be a word itself, only the same for all forms."""
    word = singular(word)
    return _SPELT_OUT.get(word) or _BRITISH.sub(lambda match: _AMERICAN.get(match.group(), ""), word)


@memoized(1 << 17)
def name_key(name: str) -> str:
    """`Green's Functions` and `green function` have the same key."""
    return " ".join(map(lemma, words(name)))
