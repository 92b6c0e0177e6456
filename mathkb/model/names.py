"""One spelling for titles and people's names, under which two mentions of them can be compared."""

import re
from unicodedata import normalize

_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_SUFFIX = re.compile(r",? (?:Jr|Sr|II|III)\.?$")


def folded(text: str) -> str:
    """Its letters and digits, in lower case and without accents."""
    return _NOT_ALPHANUMERIC.sub("", normalize("NFKD", text).casefold().translate(_UNACCENTED))


def surname(name: str) -> str:
    """The last word of the family name in "A. B. Name" or "Name, A. B.", folded."""
    words = _SUFFIX.sub("", name).partition(",")[0].replace(".", " ").split()
    return folded(words[-1]) if words else ""
