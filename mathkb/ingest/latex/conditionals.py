"""TeX's `\\if…\\else…\\fi`, and LaTeX's tests that take their branches as arguments."""

import operator
import re
from collections.abc import Callable
from functools import partial

from mathkb.ingest.latex.counters import evaluate, read_number
from mathkb.ingest.latex.expander import Expander, HandlerTable, Primitive
from mathkb.ingest.latex.macros import NO_VALUE, TRUE, Macro
from mathkb.ingest.latex.stream import UnclosedError
from mathkb.ingest.latex.tokens import BOUNDARIES, END, Tokens, is_text

PRIMITIVES: HandlerTable[Primitive] = HandlerTable()

Test = Callable[[Expander], bool]

_RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_SWITCH = re.compile(r"\\if[a-zA-Z@]{3,}")  # not \iff, nor \ifb, the inverse femtobarn
_REST_OF_DIMENSIONS = re.compile(r"[^<=>]{0,20}[<=>] *[-\d.]* *(?:pt|em|ex|cm|mm|in)?")


class Conditional:
    def __init__(self, test: Test) -> None:
        self._test = test

    def __call__(self, tex: Expander, negated: bool = False) -> None:
        if self._test(tex) == negated:
            _skip_branch(tex, (r"\else",))


ALWAYS, NEVER = Conditional(lambda tex: True), Conditional(lambda tex: False)


def is_unknown_switch(tex: Expander, token: str, following: str) -> bool:
    """Whether this is a `\\newif` of some file that is not here. Such a switch counts as off."""
    return bool(_SWITCH.fullmatch(token)) and token not in tex.meanings and following != "{"


def _skip_branch(tex: Expander, stops: tuple[str, ...] = ()) -> str:
    stack = tex.stack
    depth = 0
    while stack[-1] not in BOUNDARIES:
        token = stack.pop()
        if token[0] != "\\":
            continue
        meaning = tex.meanings.get(token)
        if token == r"\newif":
            tex.token()
        elif isinstance(meaning, Conditional) or token == r"\ifcase" or is_unknown_switch(tex, token, stack[-1]):
            depth += 1
        elif not depth and (meaning is _fi or token in stops):
            return token
        elif meaning is _fi:
            depth -= 1
    if stack[-1] == END and len(stack) > 1:
        return r"\fi"
    raise UnclosedError(r"an \if that has no \fi")


@PRIMITIVES.on(r"\fi")
def _fi(tex: Expander) -> None:
    """A branch that was taken needs nothing done at its end."""


@PRIMITIVES.on(r"\else \or")
def _else(tex: Expander) -> None:
    _skip_branch(tex)


@PRIMITIVES.on(r"\unless")
def _unless(tex: Expander) -> None:
    if isinstance(conditional := tex.meanings.get(tex.peek()), Conditional):
        tex.stack.pop()
        conditional(tex, negated=True)


@PRIMITIVES.on(r"\ifcase")
def _case(tex: Expander) -> None:
    remaining = read_number(tex)
    while remaining and _skip_branch(tex, (r"\or", r"\else")) == r"\or":
        remaining -= 1


@PRIMITIVES.on(r"\newif")
def _new_switch(tex: Expander) -> None:
    name = tex.token()
    if name.startswith(r"\if"):
        tex.assign(name, NEVER, globally=True)
        for value in ("true", "false"):
            tex.assign(rf"\{name[3:]}{value}", Macro([r"\let", name, rf"\if{value}"]), globally=True)


def _same_meaning(tex: Expander) -> bool:
    def meaning(token: str) -> object:
        if token.startswith("\\") and (token == r"\relax" or not tex.is_defined(token)):
            return None
        return tex.meanings.get(token, token)

    return meaning(tex.token()) == meaning(tex.token())


def _same_character(tex: Expander) -> bool:
    def character() -> str:
        tex.stack.append(tex.next())
        token = tex.token()
        return token[:1]

    return character() == character()


def _compare(tex: Expander) -> bool:
    left = read_number(tex)
    relation = next((test for sign, test in _RELATIONS.items() if tex.accept(sign)), None)
    return relation is not None and bool(relation(left, read_number(tex)))


def _compare_dimensions(tex: Expander) -> bool:
    """Nothing is typeset, so no length is known."""
    tex.match(_REST_OF_DIMENSIONS)
    return False


PRIMITIVES.update(dict.fromkeys((r"\iftrue", r"\ifpdf", r"\ifhmode", r"\ifPDFTeX", r"\ifpdftex"), ALWAYS))
PRIMITIVES.update(dict.fromkeys((r"\iffalse", r"\ifvmode", r"\ifinner", r"\ifcat", r"\ifvoid"), NEVER))
PRIMITIVES[r"\ifmmode"] = Conditional(lambda tex: tex.in_math)
PRIMITIVES[r"\ifx"] = Conditional(_same_meaning)
PRIMITIVES[r"\if"] = Conditional(_same_character)
PRIMITIVES[r"\ifnum"] = Conditional(_compare)
PRIMITIVES[r"\ifdim"] = Conditional(_compare_dimensions)
PRIMITIVES[r"\ifodd"] = Conditional(lambda tex: read_number(tex) % 2 == 1)
PRIMITIVES[r"\ifdefined"] = Conditional(lambda tex: tex.is_defined(tex.token()))
PRIMITIVES[r"\ifcsname"] = Conditional(lambda tex: tex.is_defined("\\" + tex.string(tex.until(r"\endcsname") or [])))


def choose(tex: Expander, test: Test, branches: str = "TF") -> None:
    """Run a test, then keep one of the arguments that follow it."""
    outcome = "T" if test(tex) else "F"
    tex.push({branch: tex.argument() for branch in branches}.get(outcome, []))


@PRIMITIVES.on(r"\@ifnextchar")
def _if_next(tex: Expander) -> None:
    wanted, yes, no = "".join(tex.argument()), tex.argument(), tex.argument()
    following = tex.peek()
    found = following[0] if is_text(following) else following
    tex.push(yes if found == tex.meanings.get(wanted, wanted) or found == wanted else no)


@PRIMITIVES.on(r"\IfEqCase \IfStrEqCase")
def _if_case(tex: Expander) -> None:
    """xstring's `\\IfEqCase{value}{{a}{if a}{b}{if b}}[else]`."""
    value, cases, chosen = tex.string(), tex.argument(), tex.optional() or []
    tex.push([*cases, END])
    branches: dict[str, Tokens] = {}
    while tex.peek() == "{":
        branches.setdefault(tex.string(), tex.argument())
    while tex.stack.pop() != END:
        pass
    tex.push(branches.get(value, chosen))


@PRIMITIVES.on(r"\@ifstar")
def _if_star(tex: Expander) -> None:
    yes, no = tex.argument(), tex.argument()
    tex.push(yes if tex.accept("*") else no)


def _switch_is_on(tex: Expander) -> bool:
    return tex.meanings.get(rf"\if{tex.string()}") is ALWAYS


def _holds(tex: Expander, condition: Tokens) -> bool:
    tex.push([*condition, END])
    result = _joined_tests(tex)
    while tex.stack.pop() != END:
        pass
    return result


def _joined_tests(tex: Expander) -> bool:
    """A condition of `\\ifthenelse`, whose `\\and` and `\\or` apply from left to right."""
    result = _one_test(tex)
    while tex.peek().lower() in (r"\and", r"\or"):
        is_and = tex.stack.pop().lower() == r"\and"
        result = result & _one_test(tex) if is_and else result | _one_test(tex)
    return result


def _one_test(tex: Expander) -> bool:
    negated = tex.accept(r"\not") or tex.accept(r"\NOT")
    if tex.accept(r"\("):
        tex.descend()
        result = _joined_tests(tex)
        tex.ascend()
        tex.accept(r"\)")
    elif tex.accept(r"\equal"):
        result = tex.string() == tex.string()
    elif tex.accept(r"\boolean"):
        result = _switch_is_on(tex)
    elif tex.accept(r"\isempty"):
        result = not tex.argument()
    elif tex.accept(r"\isundefined"):
        result = not tex.is_defined("".join(tex.argument()))
    elif tex.accept(r"\isodd"):
        result = evaluate(tex, tex.argument()) % 2 == 1
    else:
        result = _compare(tex)
    return result != negated


_TESTS: dict[str, Test] = {
    r"\ifthenelse": lambda tex: _holds(tex, tex.argument()),
    r"\@ifundefined \ifcsundef": lambda tex: not tex.is_defined("\\" + tex.string()),
    r"\ifcsdef": lambda tex: tex.is_defined("\\" + tex.string()),
    r"\ifdef": lambda tex: tex.is_defined("".join(tex.argument())),
    r"\ifundef": lambda tex: not tex.is_defined("".join(tex.argument())),
    r"\@ifpackageloaded \@ifclassloaded": lambda tex: tex.string() in tex.packages,
    r"\ifbool \iftoggle": _switch_is_on,
    r"\ifstrempty \ifblank \ifdefempty": lambda tex: not tex.string(),
    r"\ifstrequal \IfEq \IfStrEq \ifdefstring": lambda tex: tex.string() == tex.string(),
    r"\ifnumequal": lambda tex: evaluate(tex, tex.argument()) == evaluate(tex, tex.argument()),
}
for _names, _test in _TESTS.items():
    PRIMITIVES.on(_names)(partial(choose, test=_test))

_ARGUMENT_TESTS: dict[str, Test] = {
    "Boolean": lambda tex: TRUE in tex.argument(),
    "NoValue": lambda tex: tex.argument() == [NO_VALUE],
    "Value": lambda tex: tex.argument() != [NO_VALUE],
}
for _names, _test in _ARGUMENT_TESTS.items():
    for _branches in ("TF", "T", "F"):
        PRIMITIVES[rf"\If{_names}{_branches}"] = partial(choose, test=_test, branches=_branches)
