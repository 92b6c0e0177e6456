"""Which symbols a formula is about: `x` in `x \\in X`, `f` in `f: A \\to B`, both in `a, b > 0`."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from mathkb.formula import parse
from mathkb.formula.commands import RELATIONS
from mathkb.formula.symbols import Symbol
from mathkb.linking.words import word_set

Form = Literal["symbol", "applied", "tuple", "family", "definition", "value", "member", "map", "bound", "other"]

_OPERATORS = word_set(r"\mathbb{E} \mathbb{P} \mathbb{R} \mathbb{C} \mathbb{Z} \mathrm{Pr} \mathcal{O} O o")
_EQUALS = frozenset({"=", ":=", r"\equiv", r"\triangleq", r"\approx", r"\simeq"})
_MEMBER = frozenset({r"\in", r"\subset", r"\subseteq"})
_ORDER = frozenset({"<", ">", r"\leq", r"\geq"})
_SPLITS = RELATIONS | {":", r"\mapsto"}
# A left side is matched by its shape, in which each identifier is `s`.
_ARGUMENTS = r"(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])?"
_ONE = re.compile(rf"\|?s{_ARGUMENTS}>?")
_LIST = re.compile(rf"(?:{_ONE.pattern}|…)(?:,?(?:(?<=[,…]){_ONE.pattern}|…))*")
_BRACKETED = re.compile(r"[(<](.*)[)>](?:_\{[^{}]*\}(?:\^\{[^{}]*\})?)?")
_SHAPES = {r"\{": "(", r"\}": ")", r"\rangle": ">", r"\langle": "<", r"\dots": "…", r"\ldots": "…", r"\cdots": "…"}


class Subject(Struct, frozen=True):
    symbols: tuple[str, ...]
    form: Form


def subject_of(tex: str) -> Subject | None:
    formula = parse(tex)
    if formula.head:
        if formula.tokens.count(formula.head) > 1:
            return None  # j(j+1) is a product
        if not formula.symbol and formula.head in _OPERATORS:
            return None  # "the rate E[X]" does not name E
        return Subject((formula.head,), "symbol" if formula.symbol else "applied")
    left, relation, right = _split(formula.tokens)
    if relation in _ORDER and not any(isinstance(token, Symbol) for token in left):
        left, _, right = _split(right)
    shape = "".join(["s" if isinstance(token, Symbol) else _shape(token) for token in left])
    bracketed = _BRACKETED.fullmatch(shape)
    start, end = bracketed.span(1) if bracketed else (0, len(shape))
    if not _LIST.fullmatch(shape, start, end) or (shape[0] == "|") != (shape[-1] == ">") or shape[0] == "<":
        return None
    symbols = tuple(dict.fromkeys(str(left[shape.index("s", one.start())]) for one in _ONE.finditer(shape, start, end)))
    if relation and len(symbols) > 1 and symbols[-1] in getattr(left[start], "subscript", ()):
        return Subject(symbols[:-1], "symbol")  # r_i, i = 1, ..., n
    if not symbols or relation == r"\mapsto":
        return None
    if bracketed:
        if len(left) == 3 and "_" not in symbols[0]:
            return None  # the (a) of a figure's panel
        return Subject(symbols, "tuple" if len(symbols) > 1 else "family")
    return Subject(symbols, _form(relation, right))


def _shape(token: str) -> str:
    return token if len(token) == 1 else _SHAPES.get(token, "?")


def _split(tokens: Sequence[str]) -> tuple[Sequence[str], str, Sequence[str]]:
    depth = 0
    for at, token in enumerate(tokens):
        if token in ("(", "{", "[", r"\{"):
            depth += 1
        elif token in (")", "}", "]", r"\}"):
            depth -= 1
        elif depth <= 0 and token in _SPLITS:
            return tokens[:at], token, tokens[at + 1 :]
    return tokens, "", ()


def _form(relation: str, right: Sequence[str]) -> Form:
    if not relation:
        return "symbol"
    if relation in _EQUALS:
        is_range = r"\dots" in right and right[0].isdigit()
        return "definition" if not is_range and any(isinstance(token, Symbol) for token in right) else "value"
    if relation in _MEMBER:
        return "member"
    if relation in _ORDER:
        return "bound"
    return "map" if relation == ":" else "other"
