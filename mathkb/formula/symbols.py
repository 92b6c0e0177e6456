"""The canonical spelling of an identifier, and which superscripts belong to it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from mathkb.formula.commands import BOLD, GREEK, LATIN, PLAIN, UPRIGHT, commands

Tokens = tuple[str, ...]

_MARKS = frozenset("*+-0") | commands("star dagger pm mp perp parallel uparrow downarrow ominus sharp flat vee")
_SPACETIME_INDICES = commands("mu nu")
_INDICES = frozenset("ijklmnabc") | commands("mu nu rho sigma alpha beta gamma delta lambda kappa tau")
_SECOND_INDICES = (_INDICES - set("nmk")) | set("ABCEFGHIJLRSUVWXYZ")  # labels only above a subscript
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")
_WORD = re.compile(r"\\(?:text|mathrm|operatorname)\{([^{}]*)\}")


class Symbol(str):
    """A token that is an identifier. `base` is its letter with font and accents; the scripts are tokens."""

    __slots__ = ("base", "labels", "primes", "subscript")
    base: str
    subscript: Tokens
    primes: int
    labels: Tokens


is_symbol = Symbol.__instancecheck__  # for `filter`, which then runs no Python


def symbol(base: str, subscript: Tokens = (), primes: int = 0, labels: Tokens = ()) -> Symbol:
    made = Symbol(base + _script("_", subscript) + "'" * primes + _script("^", labels))
    made.base, made.subscript, made.primes, made.labels = base, subscript, primes, labels
    return made


def with_base(old: Symbol, base: str) -> Symbol:
    return symbol(base, old.subscript, old.primes, old.labels)


def styled(letter: str, font: str) -> str:
    if font in (PLAIN, UPRIGHT):
        return letter
    return rf"\boldsymbol{{{letter}}}" if font == BOLD and letter not in LATIN else f"{font}{{{letter}}}"


def is_label(superscript: Sequence[str], subscripted: bool) -> bool:
    """Whether a superscript names a variant of its base, as in x^*, E^{(1)} or F^{\\mu\\nu}, and is not a power."""
    first = superscript[0]
    if all(token in _MARKS for token in superscript):
        return True
    if len(superscript) == 1:
        if first in _SPACETIME_INDICES or (subscripted and first in _SECOND_INDICES):
            return True
        return _WORD.match(first) is not None
    if first == "(":
        return superscript[-1] == ")" and not any(token in ("(", ")", "/") for token in superscript[1:-1])
    if len(superscript) > 2 and all(token in LATIN for token in superscript):
        return True
    return all(token in _INDICES or (token in GREEK and first in GREEK) or token == "0" for token in superscript)


def join(tokens: Sequence[str]) -> str:
    """Tokens as TeX, with a space only where a command would run into a letter."""
    pieces = []
    previous = ""
    for token in tokens:
        if token[:1] in LATIN and _ENDS_IN_COMMAND.search(previous[-24:]):
            pieces.append(" ")
        pieces.append(token)
        previous = token
    return "".join(pieces)


@lru_cache(maxsize=1 << 12)
def _script(mark: str, tokens: Tokens) -> str:
    if not tokens:
        return ""
    text = join([word[1].replace(" ", "") if (word := _WORD.fullmatch(token)) else token for token in tokens])
    return mark + text if len(text) == 1 else f"{mark}{{{text}}}"
