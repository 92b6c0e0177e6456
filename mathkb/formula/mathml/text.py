"""Words within a formula, such as the argument of `\\text`, as TeX that math-core reads."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

from mathkb.formula.commands import commands
from mathkb.formula.mathml.commands import TEXT_SWITCHES
from mathkb.formula.mathml.converter import accepts
from mathkb.formula.mathml.scanner import Rewriter, Scanner

DIAGRAM = "[diagram]"  # stands for a picture, here and in the readers

_WORDS = re.compile(r"[^\\{}$]+")
_SPELLINGS = {"---": "—", "--": "–", "``": "“", "''": "”", "^": "ˆ", "_": r"\_", "&": r"\&", "#": r"\#"}
_SPELT = re.compile("|".join(map(re.escape, _SPELLINGS)))
_ACCENTS = commands("' ` ^ \" ~ = . u v H c r")
_AROUND_TEXT = commands("underline phantom hphantom vphantom")


def rewrite_text(tex: str, style: str, rewriter: Rewriter) -> str:
    """A run of `\\text` commands, with any formulas and symbols between them, since math-core takes none inside."""
    scanner, pieces, is_bold = Scanner(tex), [], False
    while True:
        if words := scanner.match(_WORDS):
            pieces.append(_words(words, style))
        token = scanner.token()
        if token[1:2].isalpha():
            scanner.skip_spaces()
        if not token:
            return "".join(pieces)
        if token == "{":
            pieces.append(rewriter.text(scanner.until("}"), style))
        elif token in ("$", r"\("):
            inner = scanner.until("$" if token == "$" else r"\)")
            pieces.append("{" + rewriter.formula(rf"\boldsymbol{{{inner}}}" if is_bold else inner) + "}")
        elif token == r"\boldmath":
            is_bold = True
        elif token in TEXT_SWITCHES:
            style = TEXT_SWITCHES[token]
        elif token in _AROUND_TEXT:
            pieces.append(f"{token}{{{rewriter.text(scanner.argument(), style)}}}")
        elif token == "\\\\":
            pieces.append(r"\ ")
        else:
            pieces.append(rewriter.atom(token, scanner))


def text_symbol(token: str, scanner: Scanner) -> str | None:
    """A symbol or accented letter that math-core has only in text, such as `\\AA`."""
    if token in _ACCENTS:
        letter = scanner.argument().strip()
        token += f"{{{letter}}}" if re.fullmatch(r"\w|\\[ij]", letter) else f"{{ }}{_words(letter, '')}"
    symbol = rf"\text{{{token}}}"
    return symbol if accepts(symbol) else None


def _words(words: str, style: str) -> str:
    words = _SPELT.sub(lambda found: _SPELLINGS[found[0]], words.replace("\\", "").replace("{", "").replace("}", ""))
    if style == "SMALL-CAPS":
        return rf"\textsc{{{words}}}"
    pieces = (
        rf"\text{{{piece if piece == DIAGRAM else styled(piece, style)}}}"
        for piece in words.partition(DIAGRAM)
        if piece
    )
    return "".join(pieces)


def styled(text: str, style: str) -> str:
    """The text in one of Unicode's styled alphabets, which is the only way that browsers have to style MathML."""
    return "".join(_styled_letter(letter, style) for letter in text) if style else text


@lru_cache(maxsize=1 << 10)
def _styled_letter(letter: str, style: str) -> str:
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    for candidate in (f"MATHEMATICAL {style} {name}", f"{style} {name}"):
        with suppress(KeyError):
            return unicodedata.lookup(candidate)
    return "ℎ" if (letter, style) == ("h", "ITALIC") else letter
