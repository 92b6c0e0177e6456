"""A macro: how it takes its arguments, and what it turns into."""

import re
from functools import cached_property
from typing import Literal

from msgspec import Struct

from mathkb.ingest.latex.stream import MAX_EXPANSION, Stream, cost_of
from mathkb.ingest.latex.tokens import Tokens, is_text, tokenize, untokenize

NO_VALUE = r"\NoValue"
TRUE, FALSE = r"\BooleanTrue", r"\BooleanFalse"

_MOST_PARAMETERS = 9
_BRACED = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_SPECIFIER = re.compile(rf"([mvsogb])|([OGeu])\s*{_BRACED}|(t)(\\[a-zA-Z]+|.)|([dDrR])(.)(.)(?:{_BRACED})?")


class Parameter(Struct, frozen=True):
    kind: Literal["mandatory", "optional", "group", "flag", "delimited", "script", "body"] = "mandatory"
    marks: tuple[str, ...] = ()  # the brackets of an option, a flag's character, or the delimiter
    default: tuple[str, ...] = (NO_VALUE,)


class Macro(Struct, frozen=True, dict=True):
    body: Tokens
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # what must stand between the name and the first argument

    @cached_property
    def _constant(self) -> tuple[Tokens, int] | None:
        """For a macro without parameters, its body as it goes on the stack, and the cost of that."""
        if self.parameters or self.prefix:
            return None
        return [token.replace("##", "#") for token in reversed(self.body)], cost_of(self.body)

    def expand(self, stream: Stream) -> None:
        if constant := self._constant:
            stream.spend(constant[1])
            stream.stack += constant[0]
            return
        if self.prefix and not all(map(stream.accept, self.prefix)):
            return  # as TeX does with a use that does not match the definition
        arguments = {f"#{place}": _argument(stream, each) for place, each in enumerate(self.parameters, 1)}
        result: Tokens = []
        for token in self.body:
            if token[0] != "#":
                result.append(token)
            elif token in arguments:
                result += arguments[token]
                if len(result) > stream.allowance + MAX_EXPANSION:
                    break  # more than can be earned, so `push` refuses it
            else:
                result.append(token.replace("##", "#"))
        stream.spend(max(0, len(self.body) - len(result)))  # empty arguments must not make a long body free
        stream.push(result)


def from_parameter_text(text: Tokens, body: Tokens) -> Macro:
    """The macro of `\\def\\name<text>{body}`."""
    parts: list[Tokens] = [[]]
    for token in text:
        if token[0] == "#":
            parts.append([])
        else:
            parts[-1] += token if is_text(token) else [token]
    parameters = (Parameter("delimited", tuple(marks)) if marks else Parameter() for marks in parts[1:])
    return Macro(body, tuple(parameters)[:_MOST_PARAMETERS], tuple(token for token in parts[0] if token != " "))


def from_count(count: int, default: Tokens | None) -> tuple[Parameter, ...]:
    """The parameters of `\\newcommand\\name[count][default]`."""
    first = Parameter() if default is None else Parameter("optional", ("[", "]"), tuple(default))
    return (first, *[Parameter()] * (count - 1)) if count else ()


def from_specification(specification: Tokens) -> tuple[Parameter, ...]:
    """The parameters of `\\NewDocumentCommand\\name{specification}`."""
    parameters = []
    for plain, braced, content, flag, mark, fenced, opener, closer, fallback in _SPECIFIER.findall(
        untokenize(specification)
    ):
        letter = plain or braced or flag or fenced
        default = tuple(tokenize(content or fallback)) if letter.isupper() else (NO_VALUE,)
        if letter in "mv":
            parameters.append(Parameter())
        elif letter == "b":
            parameters.append(Parameter("body", (r"\end{}", r"\begin{}")))
        elif letter in "st":
            parameters.append(Parameter("flag", (mark or "*",)))
        elif letter in "gG":
            parameters.append(Parameter("group", (), default))
        elif letter == "e":
            parameters += [Parameter("script", (character,)) for character in content]
        elif letter == "u":
            parameters.append(Parameter("delimited", tuple(tokenize(content)) or (" ",)))
        else:
            parameters.append(Parameter("optional", (opener or "[", closer or "]"), default))
    return tuple(parameters[:_MOST_PARAMETERS])


def _argument(stream: Stream, parameter: Parameter) -> Tokens:
    found: Tokens | None = None
    match parameter.kind:
        case "mandatory":
            return stream.argument()
        case "flag":
            return [TRUE if stream.accept(parameter.marks[0]) else FALSE]
        case "optional":
            found = stream.optional(*parameter.marks)
        case "script" if stream.accept(parameter.marks[0]):
            found = stream.argument()
        case "group" if stream.accept("{"):
            stream.stack.append("{")
            found = stream.argument()
        case "body":
            found = stream.until(parameter.marks[0], parameter.marks[1]) or []
        case "delimited":
            found = stream.until(parameter.marks[0]) or []
            for token in parameter.marks[1:]:
                stream.accept(token)
    return list(parameter.default) if found is None else found
