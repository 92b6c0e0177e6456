"""Loops, with which papers define whole alphabets of macros."""

import re
from collections.abc import Iterable, Iterator

from mathkb.ingest.latex.expander import Expander, HandlerTable, Primitive
from mathkb.ingest.latex.tokens import Tokens, braced, is_text, list_items, tokenize, untokenize

PRIMITIVES: HandlerTable[Primitive] = HandlerTable()

_LONGEST_RANGE = 200
_INTEGER = re.compile(r"-?\d{1,6}")


def _repeat(tex: Expander, variable: str, values: Iterable[str], body: Tokens) -> None:
    """Read the body once for each value. The variable means what it did before when the loop is over."""
    if variable.startswith("\\"):
        tex.push([r"\let", variable, r"\@outer" + variable[1:]])
        for value in reversed(list(values)):
            tex.push([r"\def", variable, *braced(tokenize(value)), *body])
        tex.assign(r"\@outer" + variable[1:], tex.meanings.get(variable, variable))


@PRIMITIVES.on(r"\foreach")
def _for_each(tex: Expander) -> None:
    variable = tex.token()
    tex.optional()
    if tex.match(re.compile(r" *in *")):
        listed = tex.argument()
        values = list_items(untokenize(tex.expanded(listed) if len(listed) == 1 else listed))
        _repeat(tex, variable, _with_ranges(values), [r"\begingroup", *tex.argument(), r"\endgroup"])


def _with_ranges(values: list[str]) -> Iterator[str]:
    """`A,...,D` as A, B, C, D."""
    for before, value, after in zip(["", *values], values, [*values[1:], ""], strict=False):
        if value != "...":
            yield value
        elif _INTEGER.fullmatch(before) and _INTEGER.fullmatch(after):
            yield from map(str, range(int(before) + 1, int(after))[:_LONGEST_RANGE])
        elif len(before) == len(after) == 1:
            yield from map(chr, range(ord(before) + 1, ord(after))[:_LONGEST_RANGE])


def _kernel_loop(tex: Expander) -> tuple[str, Tokens, Tokens]:
    """The variable, list and body of `\\@for\\variable:=list\\do{body}`."""
    variable = tex.token()
    tex.match(re.compile(r" *:="))
    return variable, tex.until(r"\do") or [], tex.argument()


@PRIMITIVES.on(r"\@for")
def _for(tex: Expander) -> None:
    variable, listed, body = _kernel_loop(tex)
    text = untokenize(tex.expanded(listed)).strip()
    _repeat(tex, variable, list_items(text[1:-1] if listed[:1] == ["{"] else text), body)


@PRIMITIVES.on(r"\@tfor")
def _for_tokens(tex: Expander) -> None:
    variable, listed, body = _kernel_loop(tex)
    values = (part for token in listed if token not in "{}" for part in (token if is_text(token) else [token]))
    _repeat(tex, variable, filter(str.strip, values), body)


@PRIMITIVES.on(r"\forcsvlist")
def _for_list(tex: Expander) -> None:
    command, listed = tex.argument(), tex.argument()
    for value in reversed(list_items(untokenize(listed))):
        tex.push([*command, *braced(tokenize(value))])


@PRIMITIVES.on(r"\loop")
def _loop(tex: Expander) -> None:
    if (body := tex.until(r"\repeat")) is not None:
        tex.push([r"\@iterate", "{", "1", "}", *braced(body)])


@PRIMITIVES.on(r"\@iterate")
def _iterate(tex: Expander) -> None:
    """A loop may wait for a length to grow, which none does here, so its turns are bounded."""
    turn, body = "".join(tex.argument()), tex.argument()
    if turn.isdecimal() and int(turn[:9]) <= _LONGEST_RANGE:
        tex.push([*body, r"\@iterate", "{", str(int(turn) + 1), "}", *braced(body), r"\fi"])
