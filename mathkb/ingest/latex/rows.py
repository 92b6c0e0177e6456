"""A display's tokens, split into lines and cells."""

from mathkb.errors import InputError
from mathkb.ingest.building.displays import join_cells
from mathkb.ingest.latex.maths import ROW_END
from mathkb.ingest.latex.reader import LatexReader
from mathkb.ingest.latex.tokens import Tokens, braced, untokenize

MAX_ROWS = 1000
_PLAIN_ROWS = (r"\eqalignno", r"\leqalignno", r"\displaylines")


def split_lines(tokens: Tokens) -> list[str]:
    """A formula's TeX line by line."""
    if "&" not in tokens and ROW_END not in tokens:
        return [untokenize(tokens)]
    return list(filter(None, (join_cells(map(untokenize, cells)) for cells in _cells(tokens))))


def _cells(tokens: Tokens) -> list[list[Tokens]]:
    """The cells of each line, split only at the marks that stand outside every group and matrix."""
    lines: list[list[Tokens]] = [[]]
    start = depth = 0
    for place, token in enumerate(tokens):
        if token == "{":
            depth += 1
        elif token == "}":
            depth -= 1
        elif token[-1] == "}":
            depth += token.startswith(r"\begin{") - token.startswith(r"\end{")
        elif not depth and (token == "&" or token == ROW_END):
            lines[-1].append(tokens[start:place])
            start = place + 1
            if token == ROW_END:
                lines.append([])
                check_rows(len(lines))
    lines[-1].append(tokens[start:])
    return lines


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"a display has more rows than the limit of {MAX_ROWS:,}; split it")


def opens_plain_rows(reader: LatexReader) -> bool:
    """Turn plain TeX's `\\eqalignno` and its kin, if one comes next, into rows whose last cell is a `\\tag`."""
    tex = reader.tex
    command = tex.peek()
    if command not in _PLAIN_ROWS or command in tex.meanings:
        return False
    tex.stack.pop()
    rows = _cells([ROW_END if token in (r"\cr", r"\crcr") else token for token in tex.argument()])
    tokens: Tokens = []
    for cells in rows:
        if len(cells) > 2 and "".join(cells[-1]).strip():
            cells[-1] = [r"\tag", *braced(cells[-1])]
        tokens += [*(token for cell in cells for token in (*cell, "&")), ROW_END]
    tex.push(tokens[:-1])
    return True


def push_cases(reader: LatexReader, left_side: Tokens) -> None:
    """Give each row of a `numcases` the left side. Its second column is text."""
    tex, closer = reader.tex, r"\end{numcases}"
    body = tex.until(closer)
    tokens: Tokens = []
    for value, *conditions in _cells(body or []):
        if "".join(value).strip():
            words = (token for cell in conditions for token in (r"\quad", r"\text", *braced(cell)))
            tokens += [ROW_END] * bool(tokens) + [*left_side, *value, *words]
    tex.push(left_side if body is None else [*tokens, closer])
