"""Macros that are defined among the formulas of Markdown or XML, as MathJax and KaTeX allow, or in a preamble."""

import re
from collections.abc import Sequence

from mathkb.ingest.markup.tex_display import braced

_NAME = r"(?:\{\s*\\[a-zA-Z]+\s*\}|\\[a-zA-Z]+)"
DEFINITION = (
    rf"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator)\*?\s*{_NAME}\s*(?:\[[^\[\]]*\]\s*){{0,2}}\{{{braced(6)}\}}"
    rf"|\\g?def\s*\\[a-zA-Z]+[#\d ]*\{{{braced(6)}\}}|\\let\s*\\[a-zA-Z]+\s*=?\s*\\[a-zA-Z]+"
    rf"|\\DeclarePairedDelimiter\s*{_NAME}(?:\s*\{{{braced(0)}\}}|\s*\\[a-zA-Z]+){{2}}"
)
_DEFINES = re.compile(r"\\(?:g?def|let|(?:re)?newcommand|providecommand|DeclareMathOperator|DeclarePairedDelimiter)\b")
_PRIMITIVES = (r"\def", r"\gdef", r"\let", r"\newcommand", r"\renewcommand", r"\providecommand", r"\NewDocumentCommand")
_OPERATOR = re.compile(r"\\DeclareMathOperator(\*?)\s*\{?(\\[a-zA-Z]+)\}?\s*(\{(?:[^{}]|\{[^{}]*\})*\})")
_DELIMITERS = r"\def\DeclarePairedDelimiter#1#2#3{\NewDocumentCommand#1{s o m}{#2##3#3}}"


def with_macros_expanded(formulas: Sequence[str]) -> Sequence[str]:
    """Expand each macro from its definition onwards, and take the definitions out."""
    if not any(map(_DEFINES.search, formulas)):
        return formulas
    from mathkb.ingest.latex import definitions, expander, tokens  # slow to import, and few files need them

    tex = expander.Expander({name: definitions.PRIMITIVES[name] for name in _PRIMITIVES})
    texts = (_OPERATOR.sub(r"\\def\2{\\operatorname\1\3}", formula) for formula in (_DELIMITERS, *formulas))
    return [tokens.untokenize(tex.expanded(tokens.tokenize(text))) for text in texts][1:]
