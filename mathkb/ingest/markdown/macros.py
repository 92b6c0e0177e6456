"""Macros that a Markdown file defines in its formulas, as MathJax and KaTeX allow, or in a preamble."""

import re
from collections.abc import Iterable

from mathkb.ingest.latex import definitions
from mathkb.ingest.latex.expander import Expander
from mathkb.ingest.latex.tokens import tokenize, untokenize
from mathkb.ingest.markdown.pieces import Maths

_DEFINING = (r"\def", r"\gdef", r"\let", r"\newcommand", r"\renewcommand", r"\providecommand")
_OPERATOR = re.compile(r"\\DeclareMathOperator(\*?)\s*\{?(\\[a-zA-Z]+)\}?\s*(\{(?:[^{}]|\{[^{}]*\})*\})")


def expand_macros(formulas: Iterable[Maths]) -> None:
    """Expand each macro from its definition onwards, and take the definitions out."""
    expander = Expander({name: definitions.PRIMITIVES[name] for name in _DEFINING})
    for formula in formulas:
        tex = _OPERATOR.sub(r"\\def\2{\\operatorname\1\3}", formula.tex)
        formula.tex = untokenize(expander.expanded(tokenize(tex)))
