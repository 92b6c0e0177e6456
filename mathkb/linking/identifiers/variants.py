"""Symbols that share a letter, such as m, m_i, m_e and m', and what one's name says of another."""

import re
from collections.abc import Sequence
from itertools import compress
from operator import itemgetter

from msgspec import Struct

from mathkb.formula import parse
from mathkb.formula.notation import letter
from mathkb.formula.symbols import Symbol
from mathkb.linking.identifiers.names import Name, name_of
from mathkb.linking.memo import memoized
from mathkb.linking.vocabulary import Vocabulary

_WRAPPER = re.compile(r"\\([a-z]+)\{")
_BOLD = frozenset({"mathbf", "boldsymbol", "vec"})
_DOTS = frozenset({"dot", "ddot", "dddot"})
_INDEX = re.compile(
    r"(?:[i-n\d,;+\-()'_{}]|\\(?:mu|nu|alpha|beta|rho|sigma|lambda|ell|pm)(?![a-z])|[abt]{2})*|t[-+\d]*"
)
_INDEX_LETTER = re.compile(r"\\(?!pm)[a-z]+|[a-z]|\d")
_WORDS = frozenset({"in", "min", "kin", "lin", "lim"})
_MARK = re.compile(r"\*|\\star|\\dagger")
_TEXT = re.compile(r"\\text\{(.*?)\}")
_SHIFT = re.compile(r"(?<=[a-z])[-+]\w")
_SPELLS = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{3}|^\d[spdf]")
_NONE: frozenset[str] = frozenset()


class SymbolParts(Struct, frozen=True, gc=False):
    letter: str
    font: str  # such as mathcal, but not bold
    is_bold: bool
    accents: frozenset[str]
    primes: int
    mark: str  # a star or a dagger
    labels: frozenset[str]  # the scripts that are no indices
    indices: tuple[str, ...]
    inside: tuple[str, ...]  # the symbols in its scripts that may have a meaning of their own
    is_bare: bool  # it has neither labels nor indices
    stem: str  # one spelling for a symbol under any indices: the same for g_{μν} and g^{αβ}


@memoized(1 << 13)
def parts_of_symbol(symbol: str) -> SymbolParts:
    tokens = parse(symbol).tokens
    if len(tokens) != 1 or not isinstance(token := tokens[0], Symbol):
        return SymbolParts(symbol, "", False, _NONE, 0, "", _NONE, (), (), True, f" {symbol}  ")
    name, font, is_bold, accents = _read_base(token.base)
    below, above = "".join(token.subscript), "".join(token.labels)
    found = _MARK.search(above)
    mark = "" if found is None else "†" if found[0] == r"\dagger" else "*"
    scripts = [_TEXT.sub(itemgetter(1), below), _MARK.sub("", above)]
    labels = frozenset([script for script in scripts if script in _WORDS or not _INDEX.fullmatch(script)]) or _NONE
    indices = tuple(_INDEX_LETTER.findall(_SHIFT.sub("", "".join([one for one in scripts if one not in labels]))))
    is_greek = any(index[0] == "\\" and index != r"\ell" for index in indices)
    rank = "0" if indices == ("0",) else "μi"[not is_greek] * len(indices)
    return SymbolParts(
        letter=name,
        font=font,
        is_bold=is_bold,
        accents=accents,
        primes=token.primes,
        mark=mark,
        labels=labels,
        indices=indices,
        inside=(*_symbols_inside(token.subscript), *_symbols_inside(token.labels)),
        is_bare=not (labels or indices),
        stem=" ".join([font + "bold" * is_bold, name, *sorted(accents), mark, *sorted(labels), rank]),
    )


@memoized(1 << 11)
def _read_base(base: str) -> tuple[str, str, bool, frozenset[str]]:
    """The letter, font, boldness and accents of a symbol without its scripts."""
    wrappers = set(_WRAPPER.findall(base))
    fonts = {name for name in wrappers - _BOLD if name.startswith("math")}
    accents = {name.removeprefix("wide").replace("overline", "bar") for name in wrappers - _BOLD - fonts}
    font = " ".join(sorted(fonts)).replace("mathscr", "mathcal")
    return letter(base), font, not _BOLD.isdisjoint(wrappers), frozenset(accents) or _NONE


def _symbols_inside(script: Sequence[str]) -> list[str]:
    """The symbols of a script, unless its letters spell a word or follow a digit, as in T_{eff} and E_{1s}."""
    if not script or _SPELLS.search("".join(script)):
        return []
    return [str(token) for token in script if isinstance(token, Symbol)]


DIFFERENCES = (
    "font", "boldness", "accent", "dots", "primes", "mark", "other indices", "gains indices", "loses indices",
    "other rank", "gains a label", "loses a label", "other label", "from zero", "to zero",
)  # fmt: skip
_COSTS = (3, 1, 1, 1, 0.5, 0.7, 0.3, 0.8, 1, 1, 1.2, 1.6, 1.8, 0.7, 0.2)


def differences(own: SymbolParts, other: SymbolParts) -> bytes:
    """A flag for each of DIFFERENCES: whether it parts a symbol from another with its letter."""
    accents = own.accents ^ other.accents
    both_indexed, both_labelled = bool(own.indices and other.indices), bool(own.labels and other.labels)
    found = (
        own.font != other.font,
        own.is_bold != other.is_bold,
        bool(accents - _DOTS),
        bool(accents & _DOTS),
        own.primes != other.primes,
        own.mark != other.mark,
        both_indexed and own.indices != other.indices,
        bool(own.indices) and not other.indices,
        bool(other.indices) and not own.indices,
        both_indexed and len(own.indices) != len(other.indices),
        own.labels > other.labels,
        own.labels < other.labels,
        both_labelled and not (own.labels <= other.labels or own.labels >= other.labels),
        other.indices == ("0",) != own.indices,
        own.indices == ("0",) != other.indices,
    )
    return bytes(found)


def distance(apart: bytes) -> float:
    """How far some differences part two symbols."""
    return sum(compress(_COSTS, apart))


def inherited_name(name: Name, own: SymbolParts, other: SymbolParts, vocabulary: Vocabulary) -> Name:
    """What another symbol's name says of one. If m_e is the electron mass, m_p is a mass but no electron's."""
    is_numbered = bool(other.indices) and all(map(str.isdigit, other.indices)) and own.indices != other.indices
    if other.labels - own.labels or is_numbered or (other.mark == "*" != own.mark):
        name = _general(name, other, vocabulary)
    elif own.labels != other.labels:
        name = name_of(name.core) if name.head != "number" and not vocabulary.key_of(name.text) else name
    if name.head == "operator" and (own.mark == "†") != (other.mark == "†"):
        old, new = ("annihilation", "creation") if own.mark == "†" else ("creation", "annihilation")
        return name_of(name.text.replace(old, new))
    if dots := own.accents & _DOTS - other.accents:
        return name_of(
            f"{'' if 'dot' in dots else 'second ' if 'ddot' in dots else 'third '}time derivative of the {name.text}"
        )
    return name


def _general(name: Name, named: SymbolParts, vocabulary: Vocabulary) -> Name:
    """A name without what is particular to the symbol that bears it: its head, or the known term that it ends in."""
    if vocabulary.key_of(name.text) and name.text != name.core:
        return name
    words = name.core.split(" ")[-2:]
    is_spelt_by_label = any(label.lstrip("\\")[:1].lower() == words[0][:1].lower() for label in named.labels)
    known = vocabulary.senses(" ".join(words))
    is_spelt_by_label = is_spelt_by_label or named.mark == "*"  # the star of an effective mass
    is_term = len(words) == 2 and known and known[0].kind != "constant" and not is_spelt_by_label
    is_vague_alone = words[-1] in ("parameter", "function", "constant", "factor", "operator") and not is_spelt_by_label
    return name_of(" ".join(words) if is_term or is_vague_alone else words[-1])
