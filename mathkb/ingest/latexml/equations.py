"""LaTeXML's formulas and equation tables."""

import re
from collections.abc import Iterator

from mathkb.formula.from_mathml import from_mathml, stated_tex
from mathkb.formula.mathml_characters import text_to_tex
from mathkb.ingest.building.displays import Row, join_cells, join_lines
from mathkb.ingest.markup.trees import Element, classes, text_of

_LINE_BREAK = re.compile(r"(\\[\\%])|%(?:[ \t]*\n| )")
_PARAGRAPH_LAYOUT = re.compile(r"\\(?:@add@)?(?:centering|raggedright|raggedleft)(?![a-zA-Z])")


def tex_of(math: Element) -> str:
    """A formula's TeX, without commands that only lay it out."""
    tex = math.get("alttext") or math.get("alt") or stated_tex(math) or from_mathml(math) or text_of(math)
    tex = without_line_breaks(tex)
    if "\\" not in tex:  # most formulas are a letter or two
        return tex.strip()
    if "centering" in tex or "ragged" in tex:
        tex = _PARAGRAPH_LAYOUT.sub("", tex)
    return tex.strip().removeprefix("\\displaystyle").lstrip()


def without_line_breaks(tex: str) -> str:
    """LaTeXML breaks a long line of TeX with `%` and a line end."""
    return _LINE_BREAK.sub(r"\1", tex) if "%" in tex else tex


def is_math(element: Element) -> bool:
    tag = element.tag
    return tag in ("math", "m:math", "mml:math") or (tag == "img" and "ltx_Math" in classes(element))


def parts_of(table: Element) -> Iterator[Row | Element]:
    """The rows of an equation table, and between them the cells that hold `\\intertext` prose."""
    rows = list(_table_rows(table))
    if not rows:  # early versions put the formula and its number straight into a <div>
        tag = next(filter(_is_number, table.iter("span")), None)
        yield Row(_cell_tex(table), table.get("id"), None if tag is None else _printed_number(tag))
    index = 0
    while index < len(rows):
        row = rows[index]
        if len(row) == 1 and "ltx_equation" not in classes(row):
            if len(row[0]) or text_of(row):
                yield row[0]
            index += 1
            continue
        tag = next(filter(_is_number, row.iter("span")), None)
        end = index + _rows_covered(tag)
        if tag is None and row.get("id") is None:
            # An unnumbered equation's further lines are rows that are not marked as equations.
            while end < len(rows) and len(rows[end]) > 1 and "ltx_equation" not in classes(rows[end]):
                end += 1
        yield _equation(rows[index:end], tag)
        index = end


def _table_rows(parent: Element) -> Iterator[Element]:
    # Inside a footnote or another inline box, the table is built of spans.
    for child in parent:
        if child.tag == "tr" or "ltx_eqn_row" in classes(child):
            yield child
        else:
            yield from _table_rows(child)


def _is_number(span: Element) -> bool:
    return "ltx_tag_equation" in span.get("class", "")


def _rows_covered(tag: Element | None) -> int:
    cell = None if tag is None else tag.getparent()
    span = "" if cell is None else cell.get("rowspan", "")
    return max(1, int(span)) if span.isdecimal() and len(span) < 6 else 1


def _equation(rows: list[Element], tag: Element | None) -> Row:
    first = rows[0]
    numbers_group = tag is not None and "ltx_tag_equationgroup" in classes(tag)
    holders = first.iterancestors() if numbers_group or not first.get("id") else iter([first])
    anchor = next(filter(None, (holder.get("id") for holder in holders)), None)
    aliases = tuple(name for row in rows if (name := row.get("id")) and name != anchor)
    latex = join_lines([join_cells([tex for cell in row if (tex := _cell_tex(cell))]) for row in rows])
    return Row(latex, anchor, None if tag is None else _printed_number(tag), aliases)


def _printed_number(tag: Element) -> str:
    pieces = [tag.text or ""]
    for child in tag:
        pieces += [tex_of(child) if is_math(child) else _printed_number(child), child.tail or ""]
    return "".join(pieces)


def _cell_tex(cell: Element) -> str:
    if not len(cell):  # most cells are padding
        return _as_text(cell.text)
    pieces = [_as_text(cell.text)]
    for child in cell:
        if is_math(child):
            pieces.append(tex_of(child))
        elif not _is_number(child) and child.tag != "button" and "ltx_note" not in classes(child):
            pieces.append(_cell_tex(child))
        pieces.append(_as_text(child.tail))
    return " ".join(filter(None, pieces))


def _as_text(prose: str | None) -> str:
    return text_to_tex(" ".join(prose.split())) if prose and not prose.isspace() else ""
