"""Formulas in the running text."""

import re

from mathkb.ingest.latex.events import LABEL_FENCE, Math, Ref
from mathkb.ingest.latex.expander import Expander, HandlerTable
from mathkb.ingest.latex.maths import NEEDS_CARE, FormulaReader
from mathkb.ingest.latex.reader import Handler, LatexReader
from mathkb.ingest.latex.tokens import Tokens, untokenize

COMMANDS: HandlerTable[Handler] = HandlerTable()

_AROUND_REFERENCES = re.compile(r"[-(),.~ ]*")
_PLAIN_DEPTHS = range(10)
_INLINE_CLOSERS = frozenset(("$", r"\)", r"\end{math}"))


def _without_commands(tex: Expander) -> Tokens | None:
    """Take the inline formula that comes next, if nothing in it expands or needs care. Most are so."""
    meanings = tex.meanings
    depth = 0
    for length, token in enumerate(reversed(tex.stack)):
        if token in NEEDS_CARE or token in meanings or token[-1] == "}":
            if token == "$" and not depth:
                return tex.take(length)
            if token not in ("{", "}") or (depth := depth + (1 if token == "{" else -1)) not in _PLAIN_DEPTHS:
                break
    return None


@COMMANDS.on(r"\( \begin{math}")
def read_inline(reader: LatexReader, token: str) -> None:
    if (plain := _without_commands(reader.tex)) is not None:
        reader.events.append(Math(untokenize(plain)))
        return
    formula = FormulaReader(reader, _INLINE_CLOSERS)
    formula.read()
    latex = untokenize(formula.tokens)
    parts = latex.split(LABEL_FENCE)
    if len(parts) > 1 and _AROUND_REFERENCES.fullmatch("".join(parts[::2])):
        reader.events += (Ref((part,)) if place % 2 else part for place, part in enumerate(parts))
    elif not formula.citations or latex.strip("^{}[], "):
        reader.events.append(Math(latex))
    reader.events += formula.citations


@COMMANDS.on(r"\ensuremath \boxed")
def _ensure_math(reader: LatexReader, token: str) -> None:
    reader.tex.push([r"\begin{math}", *reader.tex.argument(), r"\end{math}"])
