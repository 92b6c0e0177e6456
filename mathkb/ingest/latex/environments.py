"""The commands that define environments."""

import re
from functools import partial

from mathkb.ingest.latex.definitions import counted_parameters, define, exclude, specified_parameters
from mathkb.ingest.latex.expander import Expander, HandlerTable, Primitive
from mathkb.ingest.latex.macros import Macro, Parameter
from mathkb.ingest.latex.tokens import Tokens, is_text, untokenize
from mathkb.ingest.statements.kinds import KINDS, is_proof_heading

PRIMITIVES: HandlerTable[Primitive] = HandlerTable()


def _environment(tex: Expander, specified: bool = False) -> None:
    tex.accept("*")
    name = tex.string()
    parameters = specified_parameters(tex) if specified else counted_parameters(tex)
    opening, closing = tex.argument(), tex.argument()
    begin, end = rf"\begin{{{name}}}", rf"\end{{{name}}}"
    if r"\comment" in opening and r"\endcomment" in closing:
        exclude(tex, name)
        return
    if _may_print_a_head([*opening, *(token for each in parameters for token in each.default)]):
        opening = [r"\@head", "{", name or " ", "}", *opening, r"\@endhead"]
    if parameters and parameters[-1].kind == "body":
        parameters = (*parameters[:-1], Parameter("body", (end, begin)))
        opening = [*opening, *closing, r"\endgroup"]
    elif specified and any(token[0] == "#" for token in closing):  # its closing code may use the arguments
        opening, closing = [r"\def", r"\@closing", "{", *closing, "}", *opening], [r"\@closing"]
    macro = Macro([r"\begingroup", *opening], parameters)
    define(tex, begin, macro)
    if tex.meanings.get(begin) is macro:
        tex.assign(end, Macro([*(token for token in closing if token[0] != "#"), r"\endgroup"]))


def _may_print_a_head(opening: Tokens) -> bool:
    """Whether an environment's opening code has a word such as "Theorem" or "Proof" in it."""
    text = untokenize(token for token in opening if is_text(token) or token in (r"\proof", r"\proofname")).lower()
    return "proof" in text or any(word in KINDS or is_proof_heading(word) for word in re.findall(r"[^\W\d]{3,}", text))


PRIMITIVES.on(r"\newenvironment \renewenvironment")(_environment)
PRIMITIVES.on(r"\NewDocumentEnvironment \RenewDocumentEnvironment \DeclareDocumentEnvironment")(
    partial(_environment, specified=True)
)


@PRIMITIVES.on(r"\NewEnviron \RenewEnviron")
def _environment_with_body(tex: Expander) -> None:
    name = tex.string()
    parameters = (*counted_parameters(tex), Parameter("body", (rf"\end{{{name}}}", rf"\begin{{{name}}}")))
    body = [f"#{len(parameters)}" if token == r"\BODY" else token for token in tex.argument()]
    if body:
        define(tex, rf"\begin{{{name}}}", Macro(body, parameters))
    else:
        exclude(tex, name)


@PRIMITIVES.on(r"\excludecomment \excludeversion \lstnewenvironment")
def _excluded_environment(tex: Expander) -> None:
    name = tex.string()
    tex.skip_arguments()
    exclude(tex, name)
