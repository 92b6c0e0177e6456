"""TeX → lexemes nested by braces, with layout dropped and each command in its usual spelling."""

import re
import unicodedata
from collections.abc import Iterable
from typing import TypeAlias

from mathkb.formula.commands import LAYOUT, LAYOUT_WITH_ARGUMENT, SYNONYMS
from mathkb.formula.words import WORD, with_upright_units

Group: TypeAlias = tuple["str | Group", ...]

MAX_DEPTH = 40  # braces below this depth are ignored

_BARE_FUNCTIONS = ("sinh", "cosh", "tanh", "sin", "cos", "tan", "exp", "log")
_SPELLINGS = SYNONYMS | {name: "\\" + name for name in (*_BARE_FUNCTIONS, "Pr")}
_SPELLINGS |= {"const": r"\text{const}", r"\left<": r"\langle", r"\right>": r"\rangle"}
_SPELLINGS |= dict.fromkeys(LAYOUT, "")
_TEXT = r"(?:text(?:rm|normal|up|it|sc|tt)?|[mh]box)\s?"
_SPACING = r"(?:left|right)\s?\. | (?:[hvm]skip|m?kern)\s?-?[\d.]{1,9}\s?[a-z]{2} | \s"
_ROW_GAP = r"(?<=\\\\\[)[-\d.]{1,9}[a-z]{2}\]"  # the rest of \\[2pt]
# The commonest lexemes come first. What is matched outside the group is dropped.
_LEXEME = re.compile(
    rf"""\s*+(?: ( [^\\a-zA-Z:=<>.\[] | [a-zA-Z](?![a-zA-Z])
    | \\(?!{_SPACING})(?: {_TEXT}\{{[^{{}}$\\]*+\}} | (?:begin|end)\s?\{{[a-zA-Z]*+\*?\}}(?:\[[tbc]?\])?
        | left< | right> | [a-zA-Z]++ | . )
    | (?<![a-zA-Z])(?:(?:{"|".join(_BARE_FUNCTIONS)})(?![a-z]{{3}}|t\}})|const(?![a-z])|Pr(?=[(\[])) | {WORD}
    | :=|=:|<=|>=|\.\.\. | [^\\\[] | \\\Z | \[(?!{_ROW_GAP}) )
    | \\(?:{_SPACING}) | \[{_ROW_GAP} | \Z )""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"(?<!\\)%[^\n%]*+\n")
_SLASHED = re.compile(r"(\\partial|[a-zA-Z]) ?(?:\\!){3,5} ?(?:\\big ?)?/")
_STARRED = re.compile(r"(\\(?:operatorname|tag|hspace))\*")
_UNICODE_SCRIPT = re.compile("([⁰¹²³⁴-⁹⁺⁻ⁿ]+)|[₀-₉ₐ-ₜᵢⱼ]+")
_UNICODE_FONTS = {"BOLD": "mathbf", "SCRIPT": "mathcal", "DOUBLE-STRUCK": "mathbb", "FRAKTUR": "mathfrak"}


def lex(tex: str) -> Group:
    if "%" in tex:
        tex = _COMMENT.sub("", tex)
    if r"\!" in tex:
        tex = _SLASHED.sub(r"\\slashed{\1}", tex)
    if "*" in tex:
        tex = _STARRED.sub(r"\1", tex)
    if not tex.isascii():
        tex = "".join(map(_plain_letter, _UNICODE_SCRIPT.sub(_plain_script, tex)))
    written = _LEXEME.findall(with_upright_units(tex))
    return _nest(filter(None, map(_SPELLINGS.get, written, written)))


def _plain_script(match: re.Match[str]) -> str:
    return f"{'^' if match[1] else '_'}{{{unicodedata.normalize('NFKC', match[0])}}}"


def _plain_letter(character: str) -> str:
    """Spell Unicode's styled letters as TeX does, and drop what is invisible."""
    if character.isascii() or character in SYNONYMS:
        return character
    if (category := unicodedata.category(character)) in ("Cf", "Cs"):
        return "" if category == "Cf" else "?"  # half a surrogate pair cannot be encoded
    name, plain = unicodedata.name(character, ""), unicodedata.normalize("NFKC", character)
    return next((rf"\{font}{{{plain}}}" for style, font in _UNICODE_FONTS.items() if style in name), plain)


def _nest(lexemes: Iterable[str]) -> Group:
    outer: list[list[str | Group]] = []
    group: list[str | Group] = []
    ignored_depth = 0
    for lexeme in lexemes:
        if lexeme == "{":
            if len(outer) == MAX_DEPTH:
                ignored_depth += 1
            else:
                outer.append(group)
                group = []
        elif lexeme != "}":
            group.append(lexeme)
        elif ignored_depth:
            ignored_depth -= 1
        elif outer:
            group = _closed(group, outer.pop())
    while outer:
        group = _closed(group, outer.pop())
    return tuple(group)


def _closed(inner: list[str | Group], outer: list[str | Group]) -> list[str | Group]:
    if outer and isinstance(outer[-1], str) and outer[-1] in LAYOUT_WITH_ARGUMENT:
        outer.pop()
    else:
        outer.append(tuple(inner))
    return outer
