"""Lexemes → flat tokens, in which an identifier is one token and every argument stands between `{` and `}`."""

import re
from functools import lru_cache
from itertools import pairwise

from mathkb.formula.commands import (
    ACCENTS,
    DIGITS,
    FONT_SWITCHES,
    FONTS,
    FUNCTIONS,
    GREEK,
    INTEGRALS,
    LATIN,
    LETTERS,
    OPERATOR_NAMES,
    OPERATORS,
    PLAIN,
    RELATIONS,
    UNITS,
    UPRIGHT,
    commands,
)
from mathkb.formula.differentials import DIFFERENTIAL, join_increments, mark_differentials
from mathkb.formula.lexer import Group, lex
from mathkb.formula.symbols import Symbol, Tokens, is_label, styled, symbol, with_base

EULER = r"\mathrm{e}"

_ARITY = {r"\frac": 2, r"\binom": 2, r"\sqrt": 1, r"\operatorname": 1} | dict.fromkeys([*FONTS, *ACCENTS], 1)
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
_STACKS = commands("overset underset")
_ROW_ENVIRONMENTS = ("align", "split", "gather", "eqnarray", "equation", "multline", "math")
_FUNCTIONS_IF_CALLED = {
    r"\mathrm{Re}": r"\Re",
    r"\mathrm{Pr}": r"\Pr",
    "o": r"\operatorname{o}",
    **dict.fromkeys(("O", r"\mathcal{O}"), r"\operatorname{O}"),
}
_LABEL_WORDS = ("max", "min", "inf", "sup", "lim", "deg", "sec", "hom")  # more often a label or unit when upright
_LABEL = re.compile(r"[1-7][spdf]|(?![a-d]+$|[i-n]+$|[p-s]+$|[t-z]+$)[a-z]{3,}")
_AS_WRITTEN = RELATIONS | OPERATORS | FUNCTIONS | INTEGRALS | commands("partial nabla sum langle rangle { } | infty")
_SCRIPT_MARKS = ("_", "^", "'", ())
_PLAIN_SYMBOLS = {letter: symbol(letter) for letter in LETTERS}


def tokenize(tex: str) -> list[str]:
    tokens = _read(lex(tex), PLAIN)
    if "(" in tokens and not _FUNCTIONS_IF_CALLED.keys().isdisjoint(tokens):
        tokens = [_FUNCTIONS_IF_CALLED.get(a, a) if b == "(" else a for a, b in pairwise([*tokens, ""])]
    if "d" in tokens:
        mark_differentials(tokens)
    return join_increments(tokens) if r"\Delta" in tokens else tokens


def _read(group: Group, font: str) -> list[str]:
    tokens: list[str] = []
    infix: tuple[str, int] | None = None
    at, end, outer_font = 0, len(group), font
    while at < end:
        item = group[at]
        at += 1
        if not isinstance(item, str):
            inner = _read_argument(item, font)
            tokens += _as_unit(inner, tokens) if _is_upright_letter(item) else inner
        elif item in LETTERS:
            if font == PLAIN:
                tokens.append(_PLAIN_SYMBOLS[item])
            elif font in (UPRIGHT, r"\mathsf") and item in LATIN:
                start, at = at - 1, _end_of_run(group, at, LATIN)
                tokens.append(_name("".join(map(str, group[start:at])), font))
            else:
                tokens.append(symbol(styled(item, font)))
        elif item in ("_", "^", "'"):
            at = _read_scripts(group, at - 1, tokens)
        elif item in DIGITS:
            start, at = at - 1, _end_of_run(group, at, DIGITS)
            if at + 1 < end and group[at] == "." and group[at + 1] in DIGITS:
                at = _end_of_run(group, at + 1, DIGITS)
            tokens.append("".join(map(str, group[start:at])))
        elif item == "$":  # a formula inside a text
            font = PLAIN if font == outer_font == UPRIGHT else outer_font
        elif len(item) == 1 or item in _AS_WRITTEN:
            tokens.append(item)
        elif item[0] != "\\":
            tokens.append(_name(item, UPRIGHT) if item.isalpha() else item)
        elif item in FONT_SWITCHES:
            font = FONT_SWITCHES[item]
        elif item in _INFIX:
            infix = _INFIX[item], len(tokens)
        else:
            at = _read_command(item, group, at, font, tokens)
    if infix:
        return [infix[0], "{", *tokens[: infix[1]], "}", "{", *tokens[infix[1] :], "}"]
    return tokens


@lru_cache(maxsize=1 << 12)
def _read_argument(group: Group, font: str, as_letters: bool = False) -> Tokens:
    """A paper has few distinct arguments, so each is read once."""
    return tuple(_read(_as_letters(group) if as_letters else group, font))


def _read_command(command: str, group: Group, at: int, font: str, tokens: list[str]) -> int:
    if command in FONTS:
        argument, at = _argument(group, at)
        inner = _read_argument(argument, FONTS[command], FONTS[command] == UPRIGHT)
        tokens += _as_unit(inner, tokens) if FONTS[command] == UPRIGHT else inner
    elif command in ACCENTS:
        argument, at = _argument(group, at)
        inner = _read_argument(argument, font)
        if len(inner) == 1 and isinstance(inner[0], Symbol):
            tokens.append(with_base(inner[0], f"{command}{{{inner[0].base}}}"))
        else:
            tokens += (command, "{", *inner, "}")
    elif command == r"\operatorname":
        argument, at = _argument(group, at)
        lexemes = _flatten(argument)
        if ACCENTS.isdisjoint(lexemes) and r"\frac" not in lexemes and GREEK.isdisjoint(lexemes):
            tokens.append(_function("".join(filter(str.isalnum, lexemes))))
        else:
            tokens += _read(argument, font)
    elif command in _ARITY:
        tokens.append(command)
        if command == r"\sqrt" and group[at : at + 3 : 2] == ("[", "]"):
            tokens += ("[", *_read(group[at + 1 : at + 2], font), "]")
            at += 3
        for _ in range(_ARITY[command]):
            argument, at = _argument(group, at)
            tokens += ("{", *_read_argument(argument, font), "}")
    elif command in _STACKS:
        at = _argument(group, at)[1]
    elif command == r"\not" and group[at : at + 1] in (("=",), (r"\in",)):
        tokens.append(r"\neq" if group[at] == "=" else r"\notin")
        at += 1
    elif command.startswith((r"\begin", r"\end")):
        if not any(name in command for name in _ROW_ENVIRONMENTS):
            tokens.append(r"\begin" if command[1] == "b" else r"\end")
        if command[1] == "b" and any(name in command for name in ("{array}", "{subarray}", "at}")):
            at += 1  # the column layout
    elif command[-1] == "}" and command not in (r"\}", DIFFERENTIAL):
        words = command[command.index("{") + 1 : -1].split()
        if len(words) == 1 and words[0].isascii() and words[0].isalpha():
            tokens += _as_unit((_name(words[0], UPRIGHT),), tokens)
        elif words:
            tokens.append(words[0] if words[0] in ",.;" and len(words) == 1 else rf"\text{{{' '.join(words)}}}")
    else:
        tokens.append(command)
    return at


def _argument(group: Group, at: int) -> tuple[Group, int]:
    if at >= len(group):
        return (), at
    item = group[at]
    if not isinstance(item, str):
        return item, at + 1
    if item in ("_", "^"):
        return (), at
    end = at + 1 + _ARITY.get(item, 0)
    return group[at:end], end


def _read_scripts(group: Group, at: int, tokens: list[str]) -> int:
    """Read a run of scripts, and fold into the last token those that are part of its name."""
    start, end = at, len(group)
    while at < end and (mark := group[at]) in _SCRIPT_MARKS:
        at = _argument(group, at + 1)[1] if mark and mark != "'" else at + 1
    base = tokens.pop() if tokens else ""
    has_scripts = isinstance(base, Symbol) and base != base.base  # then its spelling does not tell its parts
    tokens += (_scripted.__wrapped__ if has_scripts else _scripted)(base, group[start:at])
    return at


@lru_cache(maxsize=1 << 12, typed=True)
def _scripted(base: str, scripts: Group) -> Tokens:
    subscript, superscript, primes, upright = _scripts(scripts, is_named=isinstance(base, Symbol))
    if superscript == ("T",) and base != "e" and (isinstance(base, Symbol) or base == ")"):
        superscript, upright = (r"\top",), False
    if base == "e" and not subscript and not primes and _is_exponent(superscript):
        base = EULER
    elif isinstance(base, Symbol) and len(base) < 200:
        labels = base.labels
        if superscript and (upright or is_label(superscript, bool(subscript)) or _is_axis(base, superscript)):
            labels, superscript = labels + superscript, ()
        base = symbol(base.base, base.subscript + subscript, base.primes + primes, labels)
        subscript, primes = (), 0
    tokens = [base] if base else []
    if subscript:
        tokens += ("_", "{", *_as_label(subscript), "}")
    tokens += ["'"] * primes
    if superscript:
        tokens += ("^", "{", *superscript, "}")
    return tuple(tokens)


def _scripts(group: Group, is_named: bool) -> tuple[Tokens, Tokens, int, bool]:
    """The subscript, the superscript, the number of primes, and whether the superscript is upright."""
    subscript: list[str] = []
    superscript: list[str] = []
    at, primes, upright = 0, 0, False
    while at < len(group):
        mark = group[at]
        at += 1
        if mark == "'":
            primes += 1
        elif mark:
            argument, at = _argument(group, at)
            if mark == "_":
                subscript += _read_argument(argument, PLAIN, is_named)
            else:
                superscript += _read_argument(argument, PLAIN)
                upright = _is_upright_letter(argument)
    leading = 0
    while leading < len(superscript) and superscript[leading] == "'":
        leading += 1
    return tuple(subscript), tuple(superscript[leading:]), primes + leading, upright


def _is_axis(base: Symbol, superscript: Tokens) -> bool:
    """Whether a superscript is the axis of a spin, as in σ^z."""
    return superscript in (("x",), ("y",), ("z",)) and base.base.endswith((r"\sigma", r"\sigma}", r"\tau", "S", "S}"))


def _as_letters(group: Group) -> Group:
    """A group with its words split into letters again, for where a run of letters is read as one anyway."""
    return tuple(part for item in group for part in (item if isinstance(item, str) and item.isalpha() else [item]))


def _as_label(subscript: Tokens) -> Tokens:
    """The subscript of a bracket or operator, as one word if it is an orbital or an abbreviation: 1s, eff."""
    text = "".join(subscript)
    return (rf"\text{{{text}}}",) if _LABEL.fullmatch(text) else subscript


def _is_exponent(superscript: Tokens) -> bool:
    """Whether an e with this superscript is Euler's number: e^2 has a charge, and e^- is an electron."""
    return len(superscript) > 1 or (len(superscript) == 1 and isinstance(superscript[0], Symbol))


def _name(word: str, font: str) -> str:
    """What a run of upright letters is: a letter, a function, a named quantity such as SNR, or a word."""
    if len(word) == 1:
        return DIFFERENTIAL if word == "d" and font == UPRIGHT else symbol(styled(word, font))
    if word.lower() in OPERATOR_NAMES or ("\\" + word in FUNCTIONS and word.islower() and word not in _LABEL_WORDS):
        return _function(word)
    if len(word) <= 5 and word not in UNITS and (word.isupper() or word in ("Re", "Pr", "Ra", "Nu", "Ma", "Pe")):
        return symbol(rf"\mathrm{{{word}}}")
    return rf"\text{{{word}}}"


def _function(name: str) -> str:
    if "\\" + name in FUNCTIONS:
        return "\\" + name
    return rf"\operatorname{{{name.lower() if name.lower() in OPERATOR_NAMES else name}}}"


def _is_upright_letter(group: Group) -> bool:
    return (
        bool(group) and isinstance(group[0], str) and (group[0] == r"\rm" or group[0].startswith((UPRIGHT, r"\text")))
    )


def _as_unit(upright: Tokens, before: list[str]) -> Tokens:
    """Turn upright letters into units where they follow a number or another unit, as in 5 K or 3 km s^{-1}."""
    if not before or not upright or upright[0] in ("e", "i", "j"):
        return upright
    last = before[-1]
    if last in ("}", "/"):
        last = next((token for token in before[:-8:-1] if token not in "{}^-/" and not token.isdigit()), "1")
        if "10" in before[-6:] and "^" in before[-5:]:
            last = "10"
    if last[0] in DIGITS or last.startswith(r"\text{") or last == r"\mu":
        return tuple(rf"\text{{{token}}}" if token in LATIN else token for token in upright)
    return upright


def _end_of_run(group: Group, at: int, lexemes: frozenset[str]) -> int:
    while at < len(group) and group[at] in lexemes:
        at += 1
    return at


def _flatten(group: Group) -> list[str]:
    return [lexeme for item in group for lexeme in ([item] if isinstance(item, str) else _flatten(item))]
