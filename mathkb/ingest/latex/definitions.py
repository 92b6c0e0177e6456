"""The commands that define commands, and those that steer expansion."""

import re
from functools import partial

from mathkb.ingest.latex.counters import read_number
from mathkb.ingest.latex.expander import Expander, HandlerTable, Meaning, Primitive
from mathkb.ingest.latex.macros import Macro, Parameter, from_count, from_parameter_text, from_specification
from mathkb.ingest.latex.tokens import BOUNDARIES, END, Tokens, is_text, key_values, token_set, tokenize

PRIMITIVES: HandlerTable[Primitive] = HandlerTable()

# A macro that draws with these says more by its name than by its expansion.
_DRAWING = token_set(
    r"""\setbox \sbox \savebox \ooalign \oalign \ialign \halign \mathpalette \futurelet \vrule \hrule \tikz \put \wd \ht
    \begin{tikzpicture} \begin{picture} \settoheight \settowidth \catcode \lccode \uccode \loop \afterassignment
    \includegraphics \scalerel \stretchto \fontdimen \mathchar \mathaccent \vcenter \pdfliteral \bgroup \aftergroup"""
)
_STRUCTURE = re.compile(
    r"\\(?:begin\{(?:eq|align|gather|multline|figure|table)|end\{(?:eq|align)|label|\w*counter|cap)"
)
_DISPLAY = re.compile(r"\\begin\{(?:equation|eqnarray|align|gather|multline|displaymath)\*?\}")
_LATEX3 = re.compile(r"\\[a-z_]+_[a-z_]{3,}:[NnVvoxecTFpw]")
_DEEPEST_CALLS = 10
_EXPANDS_IN_EDEF = token_set(
    r"""\arabic \alph \Alph \roman \Roman \@arabic \@alph \@Alph \@roman \@Roman \romannumeral \the \number
    \csname \expandafter"""
)


def define(tex: Expander, name: str, meaning: Meaning, globally: bool = False) -> None:
    """Take a paper's definition, unless it only restyles what the reader understands better as it is."""
    body = meaning.body if isinstance(meaning, Macro) else []
    if name in tex.protected:
        wanted = _does_more_than_restyle(tex, name, meaning)
    elif tex.in_style and not name.startswith(r"\the"):
        is_ours = name in tex.built_in or callable(tex.meanings.get(name))
        wanted = not is_ours and name[:1] == "\\"
        if wanted and isinstance(meaning, Macro) and _internal_commands(body):
            wanted, tex.internal_macros[name] = False, meaning
    else:
        wanted = name.startswith("\\") and len(name) > 1
    if wanted and (name.endswith("}") or _can_be_followed(body)):
        tex.assign(name, meaning, globally)
    elif wanted and body[:1] == [r"\mathop"] and isinstance(meaning, Macro) and not meaning.parameters:
        tex.assign(name, Macro([r"\operatorname", "{", name[1:], "}"]), globally)
    tex.globally = False


def _does_more_than_restyle(tex: Expander, name: str, meaning: Meaning) -> bool:
    """Whether a new meaning calls the old one, turns one display or citation into another, or resets a counter."""
    body = meaning.body if isinstance(meaning, Macro) else [meaning] if isinstance(meaning, str) else []
    if name == r"\begin{proof}":  # one that takes the theorem as an argument
        return isinstance(meaning, Macro) and Parameter() in meaning.parameters and not tex.in_style
    if name.endswith("}"):
        return bool(_DISPLAY.match(name)) and any(token != name and _DISPLAY.match(token) for token in body)
    if (
        name == r"\cite"
        and name not in body
        and body[:1] in ([r"\citep"], [r"\citet"], [r"\parencite"], [r"\autocite"])
    ):
        return body[0] not in tex.meanings
    if r"\@startsection" in body and r"\setcounter" in body:
        return not tex.in_style
    return isinstance(meaning, Macro) and any(tex.meanings.get(token) == name for token in body)


def _can_be_followed(body: Tokens) -> bool:
    only_hides = r"\vbox" in body and _DRAWING.intersection(body) <= {r"\setbox", r"\bgroup"}
    is_drawing = not (_DRAWING.isdisjoint(body) or only_hides or any(map(_STRUCTURE.match, body)))
    return not is_drawing and not _LATEX3.search("".join(body))


def _internal_commands(body: Tokens) -> set[str]:
    return {token for token in body if "@" in token and token[0] == "\\"}


def take_internal_macros(tex: Expander) -> None:
    """Take a style's new macros that use `@` commands, where all of those are known here or can be taken too."""
    waiting, tex.internal_macros = tex.internal_macros, {}
    usable = {
        name: macro
        for name, macro in waiting.items()
        if not tex.is_defined(name) and not name.endswith("}") and _can_be_followed(macro.body)
    }
    for _ in range(_DEEPEST_CALLS):
        lacking = [
            name
            for name, macro in usable.items()
            if not all(token in usable or tex.is_defined(token) for token in _internal_commands(macro.body))
        ]
        if not lacking:
            tex.meanings.update(usable)
            return
        for name in lacking:
            del usable[name]


def command_name(tex: Expander) -> str:
    tex.accept("*")
    tokens = [token for token in tex.argument() if not token.isspace()]
    return tokens[0] if tokens else ""


def _def(tex: Expander, globally: bool = False, expand: bool = False) -> None:
    name = tex.token()
    text = []
    while tex.stack[-1] not in ("{", "}", *BOUNDARIES):
        text.append(tex.stack.pop())
    body = tex.argument()
    define(tex, name, from_parameter_text(text, _frozen(tex, body) if expand else body), globally)


def _frozen(tex: Expander, body: Tokens) -> Tokens:
    """An `\\edef`'s body, with the present values of the counters and plain macros in it."""
    tex.push([*body, END])
    result: Tokens = []
    while (token := tex.stack.pop()) != END:
        meaning = tex.meanings.get(token)
        if token in (r"\noexpand", r"\protect"):
            result += filter(None, [tex.token()])
        elif token == r"\unexpanded":
            result += tex.argument()
        elif (isinstance(meaning, Macro) and not meaning.parameters) or (
            callable(meaning) and token in _EXPANDS_IN_EDEF
        ):
            tex.call(meaning)
        else:
            result.append(token)
    return result


PRIMITIVES[r"\def"] = _def
PRIMITIVES[r"\gdef"] = partial(_def, globally=True)
PRIMITIVES[r"\edef"] = PRIMITIVES[r"\protected@edef"] = partial(_def, expand=True)
PRIMITIVES[r"\xdef"] = PRIMITIVES[r"\protected@xdef"] = partial(_def, globally=True, expand=True)
PRIMITIVES[r"\begingroup"] = Expander.begin_group
PRIMITIVES[r"\endgroup"] = Expander.end_group


@PRIMITIVES.on(r"\global")
def _global(tex: Expander) -> None:
    if tex.in_math and tex.peek() in tex.registers:  # in prose, the reader takes such an assignment
        register = tex.token()
        tex.accept("=")
        tex.counters[register].value = read_number(tex)
    tex.globally = tex.peek() in (r"\def", r"\edef", r"\let", r"\long", r"\expandafter") or tex.peek().endswith(
        ("true", "false")
    )


@PRIMITIVES.on(r"\let \LetLtxMacro \NewCommandCopy \RenewCommandCopy")
def _let(tex: Expander) -> None:
    name = command_name(tex)
    tex.accept("=")
    other = command_name(tex) if tex.peek() == "{" else tex.token()
    if other == r"\comment" and not tex.is_defined(other):  # the comment environment, under another name
        exclude(tex, name[1:])
    elif name.startswith(r"\c@"):
        tex.counters[name[3:]] = tex.counters[other[3:]]
    elif other in (r"\relax", r"\undefined", r"\@undefined") and name not in tex.protected and name.startswith("\\"):
        tex.assign(name, r"\relax")
    elif other:
        define(tex, name, tex.meanings.get(other, other))


def counted_parameters(tex: Expander) -> tuple[Parameter, ...]:
    count = "".join(tex.optional() or "").strip()
    return from_count(int(count) if re.fullmatch("[0-9]", count) else 0, tex.optional())


def specified_parameters(tex: Expander) -> tuple[Parameter, ...]:
    return from_specification(tex.argument())


@PRIMITIVES.on(r"\newcommandx \renewcommandx \DeclareRobustCommandx")
def _command_with_options(tex: Expander) -> None:
    """xargs: `\\newcommandx\\name[count][1=default, 3]` says which arguments are optional."""
    name, count, defaults = command_name(tex), "".join(tex.optional() or ""), key_values(tex.optional() or [])
    places = map(str, range(1, int(count) + 1 if re.fullmatch("[0-9]", count) else 0))
    parameters = (from_count(1, tokenize(defaults[place]) if place in defaults else None)[0] for place in places)
    define(tex, name, Macro(tex.argument(), tuple(parameters)))


def _command(tex: Expander, specified: bool = False, if_new: bool = False) -> None:
    name = command_name(tex)
    parameters = specified_parameters(tex) if specified else counted_parameters(tex)
    macro = Macro(tex.argument(), parameters)
    if not (if_new and tex.is_defined(name)):
        define(tex, name, macro)


PRIMITIVES.on(r"\newcommand \renewcommand \DeclareRobustCommand \newrobustcmd \renewrobustcmd")(_command)
PRIMITIVES.on(r"\providecommand")(partial(_command, if_new=True))
PRIMITIVES.on(r"\NewDocumentCommand \RenewDocumentCommand \DeclareDocumentCommand \NewExpandableDocumentCommand")(
    partial(_command, specified=True)
)
PRIMITIVES.on(r"\ProvideDocumentCommand")(partial(_command, specified=True, if_new=True))


def exclude(tex: Expander, name: str) -> None:
    """Make an environment print nothing."""
    if name != "document":
        tex.assign(rf"\begin{{{name}}}", Macro([r"\@skip", "{", name or " ", "}"]))


@PRIMITIVES.on(r"\@ignore")
def _ignore(tex: Expander) -> None:
    """`\\@ignore{specification}{commands}` makes each command take such arguments and print nothing."""
    macro = Macro([], specified_parameters(tex))
    tex.meanings.update({token: macro for token in tex.argument() if not is_text(token)})


def _environment_token(tex: Expander, command: str) -> None:
    tex.push([f"{command}{{{tex.string()}}}"])


PRIMITIVES[r"\begin"] = partial(_environment_token, command=r"\begin")
PRIMITIVES[r"\end"] = partial(_environment_token, command=r"\end")


@PRIMITIVES.on(r"\csname")
def _csname(tex: Expander) -> None:
    name = tex.until(r"\endcsname") or []
    if name[-1:] == [r"\expandafter"]:
        name.pop()
        _expand_once(tex)
    tex.push(["\\" + (tex.string(name) or "relax")])


@PRIMITIVES.on(r"\expandafter")
def _expand_after(tex: Expander) -> None:
    waiting = [tex.token()]
    while tex.peek() == r"\expandafter":
        tex.stack.pop()
        waiting.append(tex.token())
    _expand_once(tex)
    tex.push(list(filter(None, waiting)))


def _expand_once(tex: Expander) -> None:
    meaning = tex.meanings.get(tex.stack[-1])
    if meaning is not None and not isinstance(meaning, str) and tex.stack[-1] not in BOUNDARIES:
        tex.stack.pop()
        tex.call(meaning)


@PRIMITIVES.on(r"\string")
def _string(tex: Expander) -> None:
    tex.push([tex.token().lstrip("\\") or " "])
