"""The one folding of words under which articles, concepts and sentences are searched."""

import re
import unicodedata
from collections.abc import Iterable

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


def category_words(categories: Iterable[Category]) -> str:
    """The words by which an article is found under its categories and their broader classes."""
    return "".join(dict.fromkeys(f" {category_word(code)}" for one in categories for code in levels_of(one)))


def category_word(code: str) -> str:
    """No word of a text has brackets."""
    return f"[{'_'.join(class_key(code).split())}]"


def stems(text: str) -> list[str]:
    """The words to search for, each cut to the stem that its singular and plural share."""
    return list(dict.fromkeys(singular(word).removesuffix("y" * (len(word) > 3)) for word in fold(text)))


def search_words(text: str) -> list[str]:
    """The same with a space before each, as `searchable` text must contain them."""
    return [f" {word}" for word in stems(text)]


def class_key(code: str) -> str:
    """One spelling for a class and all that lies in it: `35Qxx` is `35q`, and `35-XX` is `35`."""
    return code.strip().rpartition(":")[2].casefold().removesuffix("xx").removesuffix("-")


def _words(texts: Iterable[str]) -> list[str]:
    """Each distinct word, and its singular where that is no beginning of it, as for "matrices"."""
    words = dict.fromkeys(fold(" ".join(texts)))
    return [*words, *(one for word in words if not word.startswith(one := singular(word)) and one not in words)]


def levels_of(category: Category) -> tuple[str, ...]:
    """`math.AP` is found under `math` too, and `35Q55` under `35Q` and `35`."""
    code = category.code.casefold()
    return (code, code.partition(".")[0]) if category.scheme == "arxiv" else (code, code[:3], code[:2])
