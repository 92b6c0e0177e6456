"""Environments and rows, as the few environments that math-core reads."""

import re
from collections.abc import Callable

from mathkb.formula.mathml.limits import TypesetError
from mathkb.formula.mathml.scanner import Scanner, split_cells
from mathkb.formula.mathml.text import DIAGRAM

Rewrite = Callable[[str], str]

_PICTURES = frozenset({"tikzpicture", "tikzcd", "picture", "pspicture", "xy", "ytableau", "quantikz", "fmfgraph"})
_MATRIX = re.compile(r"([pbBvV]?)(small)?matrix")
_FENCES = {"": "..", "p": "()", "b": "[]", "B": (r"\{", r"\}"), "v": "||", "V": (r"\|", r"\|")}
_CASES = frozenset({"cases", "dcases", "rcases", "drcases"})
_LINES = frozenset({"gather", "gathered", "multline", "multlined", "equation", "displaymath", "math", "lgathered"})
_ALIGNED = frozenset({"align", "aligned", "split", "flalign", "eqnarray", "alignat", "alignedat"})
_POSITION = re.compile(r"\s*\[[tbclr]?\]")
_RULES = re.compile(r"\s*\\h(?:dash)?line(?![a-zA-Z])")
_MAX_COLUMNS = 100


def rewrite_environment(scanner: Scanner, maths: Rewrite, text: Rewrite) -> str:
    """The environment whose `\\begin` has just been read."""
    written = scanner.argument().strip()
    name = written.removesuffix("*")
    body = Scanner(scanner.environment_body())
    if name in _PICTURES:
        return rf"\text{{{DIAGRAM}}}"
    if name == "CD":
        return _table("matrix", [_diagram_row(" ".join(row)) for row in split_cells(body.rest())], maths)
    if name in ("array", "subarray", "tabular", "darray"):
        body.match(_POSITION)
        columns, rows = _columns(body.argument()), split_cells(body.rest())
        return _table("array" if name == "tabular" else name, rows, text if name == "tabular" else maths, columns)
    if matrix := _MATRIX.fullmatch(name):
        if written != name:
            body.match(_POSITION)
        if not matrix[2]:
            return _table(name, split_cells(body.rest()), maths)
        opener, closer = _FENCES[matrix[1]]
        return rf"\left{opener}{_table('subarray', split_cells(body.rest()), maths, 'c')}\right{closer}"
    if name in _CASES:
        rows = split_cells(body.rest())
        if written != name:  # mathtools sets the conditions as text
            rows = [[row[0], *(rf"\text{{{cell}}}" for cell in row[1:])] for row in rows]
        return _table(name, rows, maths)
    if name in _LINES or name in _ALIGNED:
        body.match(_POSITION)
        if name.endswith("at"):
            body.argument()
        rows = split_cells(body.rest())
        return (
            _table("darray", rows, maths, "rcl") if name == "eqnarray" else rewrite_rows(rows, maths, name in _ALIGNED)
        )
    raise TypesetError(f"the environment {name} is unknown")


def rewrite_rows(rows: list[list[str]], maths: Rewrite, is_aligned: bool = False) -> str:
    """Rows that are aligned at their `&`, or centred if they have none."""
    return _table("aligned" if is_aligned or any(len(row) > 1 for row in rows) else "gathered", rows, maths)


def _table(name: str, rows: list[list[str]], rewrite: Rewrite, columns: str | None = None) -> str:
    has_rules = columns is not None or name.endswith("matrix")
    lines = [(Scanner(row[0]).match(_RULES) + " " if has_rules else "") + "&".join(map(rewrite, row)) for row in rows]
    body = "\\\\".join(lines)
    return rf"\begin{{{name}}}{'' if columns is None else '{' + (columns or 'c') + '}'}{body}\end{{{name}}}"


def _columns(specification: str) -> str:
    """An array's columns as `l`, `c`, `r` and `|`, without their widths and what stands between them."""
    scanner, columns = Scanner(specification), ""
    while (token := scanner.visible_token()) and len(columns) < _MAX_COLUMNS:
        if token == "*":
            count = scanner.argument().strip()
            columns += re.sub(r"[^lcr|]", "", scanner.argument()) * (int(count) if re.fullmatch(r"\d\d?", count) else 1)
        elif token in "@!<>pmb":
            scanner.argument()
            columns += "l" if token.isalpha() else ""
        elif token in "lcr|:":
            columns += token
    return columns[:_MAX_COLUMNS] if re.search("[lcr]", columns[:_MAX_COLUMNS]) else ""


def _diagram_row(row: str) -> list[str]:
    """The cells of a row of amscd's diagram. Objects and vertical arrows take every other column."""
    cells, scanner = [""], Scanner(row)
    while True:
        cells[-1] += scanner.before("@")
        if not (sign := scanner.token()):
            return cells
        first, second = (scanner.before(sign), scanner.before(sign)) if sign in "<>VA" else ("", "")
        if sign in ("V", "A", "|"):
            arrow = {"V": r"\downarrow", "A": r"\uparrow", "|": r"\Vert"}[sign]
            left, right = (rf"{{\scriptstyle {label}}}" for label in (first, second))
            cells[-1] += rf"{left}\Big{arrow}{right}"
            cells += ["", ""]
        else:
            arrow = {">": r"\xrightarrow", "<": r"\xleftarrow", "=": r"\xlongequal"}.get(sign, "")
            cells += [f"{arrow}[{{{second}}}]{{{first}}}" if arrow else "", ""]
