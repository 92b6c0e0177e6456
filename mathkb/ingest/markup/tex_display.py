"""A display given as TeX inside Markdown or XML: its rows, tags, labels and automatic numbers."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from msgspec.structs import replace

from mathkb.ingest.building.displays import Row, join_cells, join_lines, layout_body, split_alignment
from mathkb.ingest.building.references import NUMBER

ENVIRONMENTS = r"(?:equation|displaymath|multline|align|alignat|flalign|gather|(?:IEEE)?eqnarray|dmath)\*?"
_ARGUMENT = r"\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_ENVIRONMENT = re.compile(r"\\begin\s*\{((alignat|IEEE)?\w*\*?)\}(?(2)\s*\{[^{}]*\})")
_PLAIN_ROWS = re.compile(r"\\l?eqalignno\s*\{(.*)\}[\s.,]*", re.DOTALL)
_NUMBER_CELL = re.compile(rf"&[\s{{]*(?:\\(?:[hm]box|text|rm)[\s{{]*)?\(({NUMBER})\)[\s}}]*(?=\\cr|\Z)")
_BOX = r"\s*(?:\\(?:[hm]box|text|mathrm|rm)\s*)?"
_TAG = re.compile(
    rf"\\tag\*?{_ARGUMENT}"
    rf"|\\(?:tag|l?eqno){_BOX}(?P<outer>\{{{_BOX})?(?P<inner>\{{\s*)?(?P<typed>\([^()]*\)|\d+)(?(inner)\s*\}})(?(outer)\s*\}})"
)
_LABEL = re.compile(rf"\\label{_ARGUMENT}")
_NO_NUMBER = re.compile(r"\\(?:nonumber|notag)(?![a-zA-Z])")
_INTERTEXT = re.compile(rf"\\(?:short)?intertext{_ARGUMENT}")
_COMMENT = re.compile(r"\\hfill\b(?=\s*(?:\\\\|\\end|\Z))|(\\.)|%.*\n")
# A number typed at the end of the formula needs a gap or a stop before it, or f (3) would lose its argument.
_TYPED_NUMBER = re.compile(
    rf"(?:\\q?quad|\\hfill|~|\\[ ;]|(?<=\.)(?<!Eq\.) |\\hspace\{{[^{{}}]*\}})\s*(?:\\(?:text|mathrm|mbox) ?\{{\s*)?"
    rf"\( ?({NUMBER}) ?\)\}}?\s*$"
)
_TYPED_NUMBER_LENGTH = 50


def braced(depth: int) -> str:
    """A pattern for what lies between two braces, which may hold further pairs up to this depth."""
    return rf"(?:[^{{}}\\]|\\.|\{{{braced(depth - 1)}\}})*+" if depth else r"(?:[^{}\\]|\\.)*+"


class Numbering:
    """LaTeX's equation counter."""

    def __init__(self) -> None:
        self._count = 0
        self._letters: Iterator[str] | None = None

    def next(self) -> str:
        if self._letters is not None:
            return f"{self._count}{next(self._letters, '')}"
        self._count += 1
        return str(self._count)

    def begin_subequations(self) -> None:
        self._count += 1
        self._letters = iter(ascii_lowercase)

    def end_subequations(self) -> None:
        self._letters = None


def parts_of_display(tex: str, numbering: Numbering | None = None, *, bare: bool = False) -> list[Row | str]:
    """The display's rows, and between them any `\\intertext` prose.

    `bare` says that an environment stands on its own, not between dollars. Between dollars an `align` is only
    layout, as on Wikipedia, unless its rows are tagged or labelled.
    """
    name, body = _opened(_COMMENT.sub(r"\1", tex).strip())
    marks = len(_TAG.findall(body)), len(_LABEL.findall(body))
    by_row = name.rstrip("*") not in ("", "equation", "displaymath", "multline", "dmath") and (
        bare or any(marks) or bool(_NO_NUMBER.search(body) or _INTERTEXT.search(body))
    )
    counted = not name.endswith("*") and name != "displaymath" and (by_row or name in ("equation", "multline", "dmath"))
    if not by_row and max(marks) < 2:
        return [_row(body, numbering, counted)]
    parts: list[Row | str] = []
    for index, piece in enumerate(_INTERTEXT.split(layout_body(body) or body)):
        if index % 2:
            parts.append(piece)
        else:
            lines = filter(None, map(join_cells, split_alignment(piece)))
            parts += (_row(line, numbering, counted) for line in lines)
    return parts


def numbered(parts: list[Row | str], number: str | None) -> list[Row | str]:
    """The display as one equation under a number that is printed beside it, unless its rows have their own."""
    rows = [part for part in parts if isinstance(part, Row)]
    if not rows or any(row.number for row in rows) or len(rows) < len(parts):
        return parts
    aliases = tuple(alias for row in rows for alias in row.aliases)
    return [replace(rows[0], latex=join_lines(row.latex for row in rows), number=number, aliases=aliases)]


def _opened(tex: str) -> tuple[str, str]:
    """The name of the environment that is the whole display, and its inside."""
    if rows := _PLAIN_ROWS.fullmatch(tex):
        return "align*", re.sub(r"\\cr(?![a-zA-Z])", r"\\\\", _NUMBER_CELL.sub(r"\\tag{\1}", rows[1]))
    begin = _ENVIRONMENT.match(tex)
    if begin is None or not re.fullmatch(ENVIRONMENTS, begin[1]):
        return "", tex
    body, end, rest = tex[begin.end() :].rpartition(f"\\end{{{begin[1]}}}")
    return (begin[1], body + rest) if end else ("", tex)


def _row(tex: str, numbering: Numbering | None, counted: bool) -> Row:
    labels = tuple(label.strip() for label in _LABEL.findall(tex))
    tex, unnumbered = _NO_NUMBER.subn("", _LABEL.sub("", tex))
    number = None
    if tag := _TAG.search(tex):
        number, tex = tag[1] or tag["typed"], _TAG.sub("", tex)
    elif typed := _TYPED_NUMBER.search(tex, max(0, len(tex) - _TYPED_NUMBER_LENGTH)):
        number, tex = typed[1], tex[: typed.start()]
    elif numbering and (counted or labels) and not unnumbered:
        number = numbering.next()
    return Row(join_lines(map(join_cells, split_alignment(tex))), None, number, labels)
