"""What symbols usually mean: a written table of conventions, and counts of what papers call each symbol.

A row of the table is `symbols | name | strength | cues`, under a header that names its subjects. A cue is TeX that
gives the reading away: `;` is or, `&` is and, and `#` is the symbol. The ranker learns each strength's worth.
"""

import re
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path

from msgspec import Struct

from mathkb.formula import canonical_symbol, parse
from mathkb.linking.identifiers.roles import spaced
from mathkb.linking.identifiers.variants import SymbolParts, parts_of_symbol
from mathkb.linking.vocabulary.subjects import archives

TABLE = Path(__file__).parent.parent / "data" / "conventions.txt"
STRENGTHS = ("sure", "usual", "possible", "cued")
_VARIANT_LETTERS = re.compile(r"\\var(?=epsilon|phi|theta|rho)")
_ARROW = re.compile(r"\\vec\{([A-Za-z])\}")


class Convention(Struct, frozen=True, eq=False):
    symbol: str
    parts: SymbolParts
    name: str
    strength: str  # one of STRENGTHS
    cues: str = ""
    subjects: tuple[str, ...] = ()


@cache
def read_table() -> dict[str, list[Convention]]:
    """The conventions, by the letter of their symbol."""
    table = defaultdict(list)
    subjects: tuple[str, ...] = ()
    for line in TABLE.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            subjects = archives(tuple(line.strip("[]").split()))
        elif line and not line.startswith("#"):
            symbols, name, strength, cues = map(str.strip, line.split("|", 3))
            for symbol in map(canonical_symbol, symbols.split("; ")):
                parts = parts_of_symbol(symbol)
                table[parts.letter].append(Convention(symbol, parts, name, strength, cues, subjects))
    return dict(table)


def conventions_for(own: SymbolParts, subjects: tuple[str, ...]) -> list[Convention]:
    """The rows that hold in these subjects for a symbol, for it under other indices, or for its bare letter."""
    dagger = own.mark.replace("*", "")
    found: dict[str, tuple[bool, Convention]] = {}
    for row in _rows(own.letter, own.font, subjects[:2]):
        other = row.parts
        if own.stem == other.stem and (own.indices == other.indices or not "".join(other.indices).isdigit()):
            if not found.get(row.name, (False,))[0]:
                found[row.name] = True, row
        elif other.is_bare and other.accents <= own.accents and own.is_bold >= other.is_bold and other.mark == dagger:
            found.setdefault(row.name, (False, row))
    return [row for _, row in found.values()]


@lru_cache(maxsize=1 << 12)
def _rows(letter: str, font: str, subjects: tuple[str, ...]) -> list[Convention]:
    """A letter's rows in any of these subjects: those with cues first, then the strongest."""
    rows = [
        row
        for row in read_table().get(letter, ())
        if row.parts.font == font and not (row.subjects and subjects and set(subjects).isdisjoint(row.subjects))
    ]
    return sorted(rows, key=lambda row: (not row.cues, STRENGTHS.index(row.strength)))


@lru_cache(maxsize=16)
def plain(tex: str) -> str:
    """The spelling that the table's cues use for `\\varepsilon` and `\\vec{v}`."""
    return _ARROW.sub(r"\\mathbf{\1}", _VARIANT_LETTERS.sub(r"\\", tex)) if r"\v" in tex else tex


def found_cue(cues: str, tokens: str, symbol: str) -> str | None:
    """The first of a row's cues that a formula's spaced tokens have, as TeX. In a cue, # stands for the symbol."""
    tokens = plain(tokens)
    for tex, fragments in _fragments(cues, symbol if "#" in cues else ""):
        if fragments[0] in tokens and all(map(tokens.__contains__, fragments)):
            return tex
    return None


@lru_cache(maxsize=1 << 12)
def _fragments(cues: str, symbol: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    spelt = plain(symbol)
    return tuple(
        (cue.replace("#", f" {symbol} "), tuple([_tokens(tex).replace("#", spelt) for tex in cue.split(" & ")]))
        for cue in cues.split("; ")
    )


def shown_cue(cue: str) -> str:
    """A cue as TeX that compiles: the denominator `}{c}` is shown as `/c`."""
    parts = [f"/{tex[2:-1]}" if tex.startswith("}{") else tex.removesuffix("^{") for tex in cue.split(" & ")]
    return " and ".join(f"${tex}$" for tex in parts)


@cache
def _tokens(tex: str) -> str:
    """A fragment's tokens. Braces that it leaves unmatched must stay so."""
    before = "} " if tex.startswith("}") else ""
    tokens = parse(tex.removeprefix("}")).tokens
    if tex.startswith("}{"):
        tokens = ("{", *tokens, "}")
    return " " + before + spaced(tokens[:-1] if tex.endswith("{") else tokens)[1:]
