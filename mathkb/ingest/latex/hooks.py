"""Code that a paper adds to the start or end of a command or an environment."""

from functools import partial

from mathkb.ingest.latex.definitions import command_name
from mathkb.ingest.latex.expander import Expander, HandlerTable, Primitive
from mathkb.ingest.latex.macros import Macro
from mathkb.ingest.latex.tokens import Tokens, braced, key_values, token_set, tokenize

PRIMITIVES: HandlerTable[Primitive] = HandlerTable()

_DEFINING = token_set(r"\def \gdef \let \renewcommand \newcommand")


def _set_aside(tex: Expander, token: str) -> str:
    """A new command that means what this token means now."""
    tex.counters["@hooks"].value += 1
    alias = rf"\@hooked{tex.counters['@hooks'].value}"
    tex.assign(alias, tex.meanings.get(token, token), globally=True)
    return alias


def _add(tex: Expander, name: str, code: Tokens, at_start: bool) -> None:
    old = tex.meanings.get(name)
    if (tex.in_style and name != r"\input@path") or not name.startswith("\\"):
        return
    if isinstance(old, Macro):
        tex.spend(len(old.body))
        tex.assign(name, Macro(code + old.body if at_start else old.body + code, old.parameters), globally=True)
    elif at_start and name in tex.built_in:
        tex.assign(name, Macro([*code, _set_aside(tex, name)]), globally=True)


def _add_to_command(tex: Expander, at_start: bool) -> None:
    name = command_name(tex)
    _add(tex, name, tex.argument(), at_start)


PRIMITIVES.on(r"\g@addto@macro \appto \gappto")(partial(_add_to_command, at_start=False))
PRIMITIVES.on(r"\preto \gpreto")(partial(_add_to_command, at_start=True))


@PRIMITIVES.on(r"\@hook")
def _add_to_environment(tex: Expander) -> None:
    """`\\@hook{environment}{place}{code}`, where the place is `before`, `begin`, `end` or `after`."""
    name, place, code = tex.string(), tex.string(), tex.argument()
    if tex.in_style or (tex.has_begun and not any(map(partial(_has_effect, tex), code))):
        return
    if not tex.has_begun:
        tex.waiting_hooks += [r"\@hook", *braced([name or " "]), *braced([place or " "]), *braced(code)]
        return
    begin, end = rf"\begin{{{name}}}", rf"\end{{{name}}}"
    opening, closing = [_set_aside(tex, begin)], [_set_aside(tex, end)]
    if place in ("before", "begin"):
        opening = code + opening
    else:
        closing = code + closing if place == "end" else closing + code
    if place == "begin" and not _DEFINING.isdisjoint(code):
        opening, closing = [r"\begingroup", *opening], [*closing, r"\endgroup"]
    tex.assign(begin, Macro(opening), globally=True)
    tex.assign(end, Macro(closing), globally=True)


def _has_effect(tex: Expander, token: str) -> bool:
    """Most hooks only restyle, with commands that print nothing or are not known here."""
    meaning = tex.meanings.get(token)
    return bool(meaning.body) if isinstance(meaning, Macro) else meaning is not None or token.startswith(r"\begin{")


@PRIMITIVES.on(r"\AddToHook")
def _add_to_hook(tex: Expander) -> None:
    hook, _, code = tex.string(), tex.optional(), tex.argument()
    match hook.split("/"):
        case ["env", name, place]:
            tex.push([r"\@hook", *braced([name or " "]), *braced([place or " "]), *braced(code)])
        case ["cmd", name, place]:
            _add(tex, rf"\{name}", code, at_start=place == "before")
        case ["begindocument", *_]:
            tex.push([r"\AtBeginDocument", *braced(code)])
        case ["enddocument"]:
            tex.push([r"\AtEndDocument", *braced(code)])


@PRIMITIVES.on(r"\@instead")
def _instead(tex: Expander) -> None:
    """`\\@instead{token}{code}\\old` redefines even a protected token, and keeps what it meant as `\\old`."""
    name, code, old = command_name(tex), tex.argument(), command_name(tex)
    if tex.in_built_in_style:
        tex.assign(old, tex.meanings.get(name, name), globally=True)
        tex.assign(name, Macro(code), globally=True)


@PRIMITIVES.on(r"\@body")
def _body(tex: Expander) -> None:
    """`\\@body{environment}{command}` hands the rest of the environment to the command."""
    name, command = tex.string(), tex.argument()
    tex.push([*command, *braced(tex.until(rf"\end{{{name}}}", rf"\begin{{{name}}}") or [])])


@PRIMITIVES.on(r"\@configure")
def _configure(tex: Expander) -> None:
    """`\\@configure{options}{key}\\command` defines the command as the key's value, if the options give one."""
    options, key, command = key_values(tex.expanded(tex.argument())), tex.string(), command_name(tex)
    if key in options and command.startswith("\\"):
        tex.assign(command, Macro(tokenize(options[key])))
