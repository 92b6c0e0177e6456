"""The tables that CommonMark lacks, as HTML: pandoc's simple, multiline and grid tables, and LaTeX's `tabular`."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from textwrap import dedent

_HAS_RULER = re.compile(r"--- +--|--\+")
_RULER = re.compile(r" *-{2,}(?: +-{2,})+ *")
_RULE = re.compile(r" *-{5,} *")
_GRID_LINE = re.compile(r" *\+(?:[-=:]+\+)+ *")
_LONGEST_TABLE = 400  # lines
_TABULAR = re.compile(
    r"\\begin\{(tabular[x*]?|longtable)\}(?:\[\w\])?(?:\{(?:[^{}\n]|\{[^{}\n]*\})*\}){1,2}"
    r"((?:(?!\\begin\{tabular).)*?)\\end\{\1\}",
    re.DOTALL,
)
_TABULAR_MARKUP = re.compile(
    r"\\(?:hline|(?:top|mid|bottom)rule|c(?:line|midrule)(?:\(\w+\))?\{[\d -]*\}"
    r"|multi(?:column|row)(?:\[\w\])?\{-?\d+\}\{[^}]*\})|(?<!\\)[{}]"
)


def with_html_tables(text: str) -> str:
    """Pandoc's tables are laid out by column, so this must come before anything changes a line's length."""
    if not _HAS_RULER.search(text):
        return text
    lines = text.split("\n")
    output: list[str] = []
    at = 0
    while at < len(lines):
        if _GRID_LINE.fullmatch(lines[at]):
            rows, end = _grid_table(lines, at)
        elif _RULER.fullmatch(lines[at]):
            rows, end = _ruled_table(lines, at, output)
        else:
            rows, end = [], at
        output += [_html(rows), ""] if rows else [lines[at]]
        at = end if rows else at + 1
    return "\n".join(output)


def with_html_tabulars(text: str) -> str:
    """Nougat and Mathpix leave tables in LaTeX. Mathpix breaks a cell's lines with a `tabular` inside it."""

    def table(found: re.Match[str]) -> str:
        rows = [re.split(r"(?<!\\)&(?!lt;)", row) for row in _TABULAR_MARKUP.sub("", found[2]).split("\\\\")]
        is_inner = text.rfind("\\begin{tabular", 0, found.start()) > text.rfind("\\end{tabular", 0, found.start())
        is_cell = len(rows[0]) == 1 or is_inner
        return " ".join(" ".join(row) for row in rows) if is_cell else _html(rows)

    for _ in range(3):
        text = _TABULAR.sub(table, text) if "\\begin{" in text else text
    return text


def _html(rows: Iterable[Sequence[str]]) -> str:
    # The blank lines let each cell be read as Markdown.
    written = ("".join(f"<td>\n\n{cell.strip()}\n\n</td>" for cell in row) for row in rows if "".join(row).strip())
    return "\n<table>" + "".join(f"<tr>{row}</tr>" for row in written) + "</table>\n\n"


def _cells(lines: Sequence[str], columns: Iterable[tuple[int, int | None]]) -> list[str]:
    return [dedent("\n".join(line[start:stop].rstrip() for line in lines)) for start, stop in columns]


def _grid_table(lines: Sequence[str], start: int) -> tuple[list[list[str]], int]:
    rows, top, end = [], start, start + 1
    while end < len(lines) and lines[end].lstrip().startswith(("|", "+")):
        if lines[end].lstrip().startswith("+"):
            row = lines[top + 1 : end]
            # A cell that spans columns has no bar where the rule has a corner.
            bars = [at for at, mark in enumerate(lines[top]) if mark == "+" and all(r[at : at + 1] == "|" for r in row)]
            rows.append(_cells(row, ((left + 1, right) for left, right in pairwise(bars))))
            top = end
        end += 1
    return rows if all(rows) else [], top + 1


def _ruled_table(lines: Sequence[str], ruler: int, output: list[str]) -> tuple[list[list[str]], int]:
    """The rows of the table with this line of dashes, and its end. Its header is taken back from the output."""
    top = len(output)
    while top and output[top - 1].strip() and len(output) - top < _LONGEST_TABLE:
        top -= 1
    header = output[top:]
    is_framed = not header or bool(_RULE.fullmatch(header[0]))
    ahead = range(ruler + 1, min(ruler + _LONGEST_TABLE, len(lines)))
    closings = (at for at in ahead if _RULE.fullmatch(lines[at]) or _RULER.fullmatch(lines[at]))
    end = next(closings if is_framed else (at for at in ahead if not lines[at].strip()), None)
    if (end is None and is_framed) or (not is_framed and len(header) > 1) or any("```" in line for line in header):
        return [], ruler
    body = [line for line in lines[ruler + 1 : end] if not _RULER.fullmatch(line)]
    if all(map(str.strip, body)):
        rows = [[line] for line in body]
    else:
        rows = [list(run) for is_text, run in groupby(body, lambda line: bool(line.strip())) if is_text]
    starts = [dashes.start() for dashes in re.finditer("-+", lines[ruler])]
    columns = list(zip([0, *starts[1:]], [*starts[1:], None], strict=True))
    if rows:
        del output[top:]
    return [_cells(row, columns) for row in (header[is_framed:], *rows) if rows], len(lines) if end is None else end + 1
