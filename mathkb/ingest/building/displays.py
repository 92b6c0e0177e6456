"""The rows of a display → its equations. Every reader goes through here, so all formats agree on what one is."""

import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from mathkb.formula.mathml_characters import concatenate

_SPACE = r"(?:\s|~|\\[,;:! ]|\\(?:q?quad|displaystyle)(?![a-zA-Z])|\\hspace\*?\{[^{}]*\}|(?<!\\)\{\})"
_RELATION = (
    r"(?::?=|<|>|\\(?:leq?|geq?|leqslant|geqslant|approx|sim|simeq|cong|equiv|propto|lesssim|gtrsim|ll|gg|neq?|to"
    r"|subset(?:eq)?|supset(?:eq)?|coloneqq?|triangleq|(?:long)?rightarrow)(?![a-zA-Z])"
    r"|\\(?:stackrel|overset)\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\w)[\s{]*(?=[=<>]|\\(?:[lg]eq?|approx|sim|equiv|to)))"
)
_OPERATOR = r"(?:[-+/]|\\(?:times|cdot|pm|mp|otimes|oplus|cup|cap|wedge|circ)(?![a-zA-Z]))"
_OPEN_FENCE = r"(?:\\left\s*\.)"
_LEADING_SPACE = re.compile(rf"{_SPACE}*")
_TRAILING = re.compile(
    rf"(?:{_SPACE}|"
    r"(?<!\\)(?<!\\right)(?<!\\big)(?<!\\Big)(?<!\\bigg)(?<!\\Bigg)(?<![bB]igr)(?<!iggr)(?<!\\right )[.,;]"
    r"|\\(?:text|mbox|textrm)\{\s*[.,;]\s*\}|\\$)+$"
)
_LAST_PLAIN = re.compile(r".*[^\s~\\{}.,;:!abdeilmopqrstuxy]", re.DOTALL)  # up to what no such ending can hold
_TAIL_LENGTH = 60  # looking no further back keeps the search for trailing punctuation linear
_BEGINS_WITH_RELATION = re.compile(_RELATION)
_BEGINS_MIDWAY = re.compile(rf"{_RELATION}|{_OPERATOR}|{_OPEN_FENCE}")
_BEGINS_WITH_INFIX = re.compile(r"\+|\\(?:o?times|cdot)(?![a-zA-Z])")
_ENDS_MIDWAY = re.compile(rf"(?:{_RELATION}|{_OPERATOR})$")
_NESTING_OR_RELATION = re.compile(
    rf"[^\\:=<>{{}}()\[\]]*+"
    rf"(?:(?P<open>[{{(\[]|\\begin\b)|(?P<close>[}})\]]|\\end\b)|(?P<relation>{_RELATION})|\\[a-zA-Z]+|.|\Z)"
)
_ALIGNMENT = re.compile(
    r"(?P<line>\\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?|\\cr(?![a-zA-Z]))|(?P<cell>&)"
    r"|(?P<open>\{|\\begin(?![a-zA-Z]))|(?P<close>\}|\\end(?![a-zA-Z]))|\\."
)
_LAYOUT = re.compile(
    r"\\begin\s*\{(?P<name>split|aligned|gathered|multlined|(?P<has_columns>alignedat|array))\}(?:\[[tcb]?\])?"
    r"(?(has_columns)\s*\{(?:[^{}|]|\{[^{}]*\})*\})(?P<body>.*)\\end\s*\{(?P=name)\}",
    re.DOTALL,
)


class Row(Struct, frozen=True):
    """One row of a display, with its cells joined and no `&`, `\\label`, `\\tag` or `\\nonumber` left in it."""

    latex: str
    anchor: str | None = None  # None where the source gives it no id
    number: str | None = None
    aliases: tuple[str, ...] = ()
    punctuation: str = ""  # filled in by `equations_of`, as is `continues`
    continues: bool = False


def equations_of(rows: Iterable[Row], above: str = "") -> list[Row]:
    """Join the rows that make one statement, and give a row that begins with a relation the left side above it.

    `above` is the formula before these rows.
    """
    equations: list[Row] = []
    for row in map(_without_layout, rows):
        if not row.latex and row.number is None:
            continue
        if equations and _is_one_statement(equations[-1], row):
            equations[-1] = _joined(equations[-1], row)
        elif above and _BEGINS_WITH_RELATION.match(row.latex):
            latex = concatenate(_left_side(above), row.latex)
            equations.append(replace(row, latex=latex, continues=True))
        else:
            equations.append(row)
        above = equations[-1].latex
    return equations


def split_alignment(latex: str) -> list[list[str]]:
    """The cells of each line. Marks inside braces or an inner environment, such as a matrix, stay where they are."""
    lines: list[list[str]] = [[]]
    start = depth = 0
    for mark in _ALIGNMENT.finditer(latex):
        depth += (mark.lastgroup == "open") - (mark.lastgroup == "close")
        if depth == 0 and mark.lastgroup in ("line", "cell"):
            lines[-1].append(latex[start : mark.start()])
            start = mark.end()
            if mark.lastgroup == "line":
                lines.append([])
    lines[-1].append(latex[start:])
    return lines


def layout_body(latex: str) -> str | None:
    """The inside of a `split`, `aligned` or the like, if that is the whole formula."""
    layout = _LAYOUT.fullmatch(latex.strip())
    if layout is None:
        return None
    name, body = layout["name"], layout["body"]
    is_two_blocks = body.find(f"\\end{{{name}}}") < body.find(f"\\begin{{{name}}}")
    is_table = name == "array" and ("\\hline" in body or _left_side(body) == body)
    return None if is_two_blocks or is_table else body


def join_cells(cells: Iterable[str]) -> str:
    """One row's TeX from its alignment cells. A further column of statements is set off by a space."""
    parts: list[str] = []
    has_relation = False
    for cell in filter(None, map(_without_leading_space, cells)):
        has_relation = has_relation or bool(parts and _left_side(parts[-1]) != parts[-1])
        if has_relation and not _BEGINS_MIDWAY.match(cell) and not _ENDS_MIDWAY.search(parts[-1][-_TAIL_LENGTH:]):
            parts.append("\\quad")
        parts.append(cell)
    return concatenate(*parts)


def join_lines(lines: Iterable[str]) -> str:
    """The TeX of several lines that share one number. Separate statements are set off by a comma."""
    whole = above = ""
    for line in filter(None, map(_without_leading_space, lines)):
        if not above or _is_one_statement(trimmed(Row(above)), trimmed(Row(line))):
            whole, above = concatenate(whole, line), concatenate(above, line)
        else:
            whole, above = f"{trimmed(Row(whole)).latex},\\quad {line}", line
    return whole


def _without_leading_space(latex: str) -> str:
    leading = _LEADING_SPACE.match(latex)
    stripped = latex[leading.end() if leading else 0 :].rstrip()
    if stripped.endswith("\\") and not stripped.endswith("\\\\"):
        return stripped[:-1]  # what is left of a control space
    # The empty group of {}^{14}C carries the script.
    return "{}" + stripped if stripped.startswith(("^", "_")) else stripped


def _without_layout(row: Row) -> Row:
    row = trimmed(row)
    body = layout_body(row.latex)
    if body is None:
        return row
    inner = trimmed(replace(row, latex=join_lines(map(join_cells, split_alignment(body)))))
    return replace(inner, punctuation=row.punctuation or inner.punctuation)


def trimmed(row: Row) -> Row:
    """The row without the spacing around it, and with its closing punctuation set apart."""
    latex = _without_leading_space(row.latex)
    start = max(0, len(latex) - _TAIL_LENGTH)
    if plain := _LAST_PLAIN.match(latex, start) if r"\hspace" not in latex else None:
        start = plain.end()
    tail = _TRAILING.search(latex, start)
    if tail is None:
        return replace(row, latex=latex)
    punctuation = re.findall(r"(?<!\\)[.,;]", tail.group())
    kept = latex[: tail.start()]
    if kept.endswith(("^", "_")) and not kept.endswith(("\\^", "\\_")):
        kept = kept[:-1]  # its script was empty
    return replace(row, latex=kept, punctuation=punctuation[-1] if punctuation else "")


def _is_one_statement(above: Row, row: Row) -> bool:
    if above.number is not None and row.number is not None:
        return False
    if not above.latex or not row.latex or _BEGINS_WITH_RELATION.match(row.latex):
        return True
    if above.punctuation:
        return False
    if _BEGINS_WITH_INFIX.match(row.latex):
        return True
    # "-x = 1" under "y = 2" begins with an operator, yet is a statement of its own.
    both_are_statements = _left_side(row.latex) != row.latex and _left_side(above.latex) != above.latex
    return not both_are_statements and bool(
        _BEGINS_MIDWAY.match(row.latex)
        or _ENDS_MIDWAY.search(above.latex[-_TAIL_LENGTH:])
        or (_left_side(row.latex) == row.latex and _left_side(above.latex) != above.latex)
    )


def _joined(above: Row, row: Row) -> Row:
    kept, other = (row, above) if row.number is not None else (above, row)
    aliases = (*kept.aliases, *other.aliases, *([other.anchor] if other.anchor and kept.anchor else []))
    return Row(
        concatenate(above.latex, row.latex),
        kept.anchor or other.anchor,
        kept.number,
        aliases,
        row.punctuation,
        above.continues,
    )


def _left_side(latex: str) -> str:
    depth = 0
    for match in _NESTING_OR_RELATION.finditer(latex):
        if (kind := match.lastgroup) == "relation" and depth <= 0:
            return latex[: match.start(kind)].rstrip()
        depth += (kind == "open") - (kind == "close")
    return latex
