"""A Jupyter notebook as Markdown: its text cells, and the outputs that it shows as maths or text."""

import json
import re

import msgspec
from msgspec import Struct, field

from mathkb.errors import InputError

_Lines = str | list[str]
_FENCE = re.compile(r"^[ \t]*(`{3,})[^`\n]*$", re.MULTILINE)
# SymPy shows a result as an inline formula that is set as a display.
_SHOWN_EQUATION = re.compile(r"\$\\displaystyle\b([^$]*=[^$]*)\$")


class _Shown(Struct):
    latex: _Lines = field(name="text/latex", default="")
    markdown: _Lines = field(name="text/markdown", default="")


class _Output(Struct):
    latex: _Lines = ""  # in format 3
    data: _Shown = field(default_factory=_Shown)


class _CellMetadata(Struct):
    tags: list[str] = []


class _Cell(Struct):
    cell_type: str
    source: _Lines = ""
    level: int = 0  # of a heading, in format 3
    outputs: list[_Output] = []
    metadata: _CellMetadata = field(default_factory=_CellMetadata)


class _Notebook(Struct):
    cells: list[_Cell] = []
    worksheets: list["_Notebook"] = []  # format 3 keeps its cells here
    metadata: dict[str, object] = {}


def markdown_of(text: str) -> str:
    try:
        notebook = msgspec.convert(json.loads(text), _Notebook)  # Jupyter writes NaN, which is no JSON
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"this is not a Jupyter notebook, or it is cut short ({error}); save it again") from None
    cells = [cell for sheet in (notebook, *notebook.worksheets) for cell in sheet.cells]
    body = "\n\n".join(filter(None, map(_text, cells))).replace("\r\n", "\n")
    stated = {key: value for key, value in notebook.metadata.items() if key in ("title", "authors", "date", "math")}
    if not stated or body.startswith("---"):
        return body
    front = "".join(f"{key}: {msgspec.json.encode(value).decode()}\n" for key, value in stated.items())  # JSON is YAML
    return f"---\n{front}---\n\n{body}"


def _text(cell: _Cell) -> str:
    source, tags = "".join(cell.source), {tag.replace("_", "-") for tag in cell.metadata.tags}
    if "remove-cell" in tags:
        return ""
    if cell.cell_type == "raw":  # front matter, or TeX for the printed form
        return source if re.match(r"---\n|\s*(?:\\|\$\$)", source) else ""
    if cell.cell_type != "code":
        fences = _FENCE.findall(source)
        source += f"\n{fences[-1]}" if len(fences) % 2 else ""  # a cell's end closes what it leaves open
        return f"{'#' * min(cell.level, 6)} {source}" if cell.level else source
    shown = ["".join(output.data.latex or output.data.markdown or output.latex).strip() for output in cell.outputs]
    if "remove-output" in tags:
        return ""
    if not any(shown) and re.match(r"%%(?:latex|markdown)\n", source):
        return source.partition("\n")[2]
    return "\n\n".join(_SHOWN_EQUATION.sub(r"$$\1$$", text) for text in shown if text)
