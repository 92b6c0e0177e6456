"""Keeps math-core's time and stack bounded. It has no limits of its own, and cannot be interrupted.

To find the arguments of functions it pairs the brackets of each row, by recursion and backtracking: each bracket that
is never closed, as in a bra, doubles its time.
"""

import re

MAX_UNCLOSED = 6  # brackets; further ones are wrapped, so that they look the same but are not paired
MAX_SIGNS = 1000  # operators and commands in a row and in those around it

_OPENER = (
    r"[(\[⟨⟦⟪⟮⌈⌊⌜⌞⎰❲⟅⟬⦃-⦘⧘⧚⧼]|\\\{|\\(?:l(?:[aA]ngle|ang|[bB]race|brack|ceil|floor|group|moustache|paren|[vV]ert"
    r"|langle|lbracket|lparenthesis|lcorner)|ulcorner)(?![a-zA-Z])"
)
_CLOSER = r"[)\]]|\\\}|\\r(?:angle|brace|brack|ceil|floor|[vV]ert)(?![a-zA-Z])"
_TOKEN = r"(?:\\[a-zA-Z]+|\\?.)"
_PART = re.compile(
    rf"(?P<text>\\text(?:sc)?\{{(?:[^\\{{}}]|\\.)*+\}})|(?P<enter>\{{|\\left(?![a-zA-Z])\s*{_TOKEN}|\\begin)"
    rf"|(?P<leave>\}}|\\right(?![a-zA-Z])\s*{_TOKEN}|\\end(?![a-zA-Z]))|(?P<cell>&|\\\\)|\\middle\s*{_TOKEN}"
    rf"|(?P<option>\\(?:sqrt|x[a-zA-Z]+)\[)|(?P<closer>(?:\\[bB]igg?r?\s*)?(?:{_CLOSER}))"
    rf"|(?P<opener>\\[bB]igg?l(?![a-zA-Z])\s*{_TOKEN}|(?:\\[bB]igg?[rm]?\s*)?(?:{_OPENER}))"
    rf"|\\[bB]igg?[rm]?(?![a-zA-Z])\s*{_TOKEN}|\\[a-zA-Z]+|\\.|[^\sa-zA-Z0-9]",
    re.DOTALL,
)
_MAY_OPEN = re.compile(rf"{_OPENER}|\\[bB]igg?l")


class TypesetError(Exception):
    """The TeX is malformed, or past a limit."""


def bounded(tex: str) -> str:
    """TeX that looks the same and that math-core converts quickly. Raises TypesetError if a row is too long."""
    tex = tex.replace(r"\mathopen{", r"\mathopen{{}")
    if len(tex) <= MAX_SIGNS and len(_MAY_OPEN.findall(tex)) <= MAX_UNCLOSED:
        return tex
    outer = [(0, 0)]  # the counts at the start of each open group
    unclosed = signs = 0

    def follow(part: re.Match[str]) -> str:
        nonlocal unclosed, signs
        kind = part.lastgroup
        if kind == "enter":
            outer.append((unclosed, signs))
        elif kind == "leave" and len(outer) > 1:
            before, signs = outer.pop()
            unclosed = min(unclosed, before + 1)  # a group of one bracket is that bracket
        elif kind == "cell":
            unclosed, signs = outer[-1]
        elif (signs := signs + 1) > MAX_SIGNS:
            raise TypesetError("a row is too long")
        elif kind == "closer":
            unclosed = max(unclosed - 1, outer[-1][0])
        elif kind == "opener" and unclosed >= MAX_UNCLOSED:
            return rf"\mathopen{{{{}}{part[0]}}}"
        elif kind in ("opener", "option"):
            unclosed += 1
        return part[0]

    return _PART.sub(follow, tex)
