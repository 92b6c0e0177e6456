"""The one folding of words under which both servers search with a plain CONTAINS."""

import re
import unicodedata
from collections.abc import Iterable

from mathkb.cypher.schema import WORD_BUCKETS
from mathkb.model import Category
from mathkb.support.plurals import singular

_ACCENT_OR_POSSESSIVE = re.compile(r"[\u0300-\u036f]|['’]s\b")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


def fold(text: str) -> list[str]:
    """Words without letter case, accents or possessives."""
    return _WORD.findall(_ACCENT_OR_POSSESSIVE.sub("", unicodedata.normalize("NFKD", text.casefold())))


def name_key(name: str) -> str:
    """The lookup key of an article's id or alias."""
    return f"name:{name.casefold()}"


def whole_name(name: str) -> str:
    """A name's folded words in the singular, with a space before each."""
    return "".join(f" {singular(word)}" for word in fold(name))


def searchable(texts: Iterable[str]) -> str:
    """Each distinct word with a space before it, so that a search matches only the start of a word."""
    return "".join(f" {word}" for word in _words(texts))


def in_buckets(texts: Iterable[str], categories: Iterable[Category]) -> dict[str, str]:
    """The same, parted by first letter, so that a search reads only a small part of each article's words."""
    buckets: dict[str, list[str]] = {name: [] for name in WORD_BUCKETS}
    codes = (f"[{code}]" for category in categories for code in levels_of(category))
    for word in dict.fromkeys([*_words(texts), *codes]):
        buckets[_bucket_of(word)].append(f" {word}")
    return {name: "".join(words) for name, words in buckets.items()}


def search_terms(text: str, category: str | None = None) -> list[tuple[str, str]]:
    """Each bucket, and what it must contain. A word is cut to the stem that its singular and plural share."""
    words = [singular(word).removesuffix("y" * (len(word) > 3)) for word in fold(text)]
    words += [f"[{class_key(category)}]"] if category else []
    return [(_bucket_of(word), f" {word}") for word in dict.fromkeys(words)]


def class_key(code: str) -> str:
    """One spelling for a class and all that lies in it: `35Qxx` is `35q`, and `35-XX` is `35`."""
    return code.strip().rpartition(":")[2].casefold().removesuffix("xx").removesuffix("-")


def _words(texts: Iterable[str]) -> list[str]:
    """Each distinct word, and its singular where that is no beginning of it, as for "matrices"."""
    words = dict.fromkeys(fold(" ".join(texts)))
    return [*words, *(one for word in words if not word.startswith(one := singular(word)) and one not in words)]


def _bucket_of(word: str) -> str:
    return WORD_BUCKETS[ord(word[0]) % len(WORD_BUCKETS)]


def levels_of(category: Category) -> tuple[str, ...]:
    """`math.AP` is found under `math` too, and `35Q55` under `35Q` and `35`."""
    code = category.code.casefold()
    return (code, code.partition(".")[0]) if category.scheme == "arxiv" else (code, code[:3], code[:2])
