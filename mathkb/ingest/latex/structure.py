"""Sections, paragraphs, theorems, lists, floats, tables and footnotes."""

import re

from mathkb.ingest.latex import counters
from mathkb.ingest.latex.events import Break, Event, Footnote, Heading
from mathkb.ingest.latex.expander import Expander, HandlerTable
from mathkb.ingest.latex.macros import Macro
from mathkb.ingest.latex.reader import Handler, LatexReader, begins, environment_name
from mathkb.ingest.latex.tokens import Tokens, braced, key_values, tokenize
from mathkb.model import CELL_SEPARATOR

COMMANDS: HandlerTable[Handler] = HandlerTable()

_DEPTHS = {"chapter": 0, "section": 1, "subsection": 2, "subsubsection": 3, "paragraph": 4, "subparagraph": 5}
# How many arguments in braces come before a table's first row.
_TABLES = {
    **dict.fromkeys(("tabular", "longtable", "longtable*", "supertabular", "xtabular", "tblr", "NiceTabular"), 1),
    **dict.fromkeys(("tabular*", "tabularx", "tabulary"), 2),
    **dict.fromkeys(("@data", "tabbing"), 0),
}
_ENUMERATIONS = ("enumerate", "inparaenum", "compactenum", "enumerate*")
_SAMPLES = {"1": "arabic", "a": "alph", "A": "Alph", "i": "roman", "I": "Roman"}
_SAMPLE_LABEL = re.compile(r"((?:\\[a-z]+ ?|\W|\{\w+\}|[B-HJ-Z])*+)([1aAiI])(\W*)")
_WORD = re.compile(r"[A-Z][a-z]{3}")
_ITEM_COUNTERS = ("enumi", "enumii", "enumiii", "enumiv")


@COMMANDS.on("{")
def _open_group(reader: LatexReader, token: str) -> None:
    reader.tex.begin_group()


@COMMANDS.on("}")
def _close_group(reader: LatexReader, token: str) -> None:
    reader.tex.end_group()


@COMMANDS.on(r"\@close")
def _close(reader: LatexReader, token: str) -> None:
    reader.end(reader.tex.string())


@COMMANDS.on(r"\collect@body \Collect@Body")
def _collect_body(reader: LatexReader, token: str) -> None:
    """amsmath's way to hand an environment's body to a command."""
    command = reader.tex.argument()
    closer = rf"\end{{{reader.environments[-1].name if reader.environments else ''}}}"
    if (body := reader.tex.until(closer)) is not None:
        reader.tex.push([*command, "{", *body, "}", closer])


@COMMANDS.on(r"\par")
def _paragraph(reader: LatexReader, token: str) -> None:
    if reader.kind == "table":
        reader.events.append(" ")
    else:
        reader.paragraph()


@COMMANDS.on(r"\@startsection")
def _start_section(reader: LatexReader, token: str) -> None:
    name, *_ = [reader.tex.argument() for _ in range(6)]
    _section(reader, "\\" + "".join(name).strip())


@COMMANDS.on(" ".join(rf"\{name}" for name in _DEPTHS))
def _section(reader: LatexReader, token: str) -> None:
    tex, anchors = reader.tex, reader.anchors
    name = token[1:]
    depth = _DEPTHS.get(name, 1)
    if tex.peek() == "}":
        return  # only named, as in \titlespacing{\section}
    starred = tex.accept("*")
    tex.optional()
    title = tex.argument()
    reader.end("@abstract")
    reader.in_front_matter = False
    number = None
    is_outside_main_matter = not depth and tex.is_defined(r"\@unnumberedchapters")
    if not starred and not is_outside_main_matter and depth <= tex.counters["secnumdepth"].value:
        number = counters.step_for_reference(tex, name)
        counters.set_label(tex, "appendix" if anchors.in_appendix and depth <= 1 else name, number)
    top = 0 if "@chapters" in tex.packages else 1
    counter = tex.counters[name]
    if depth <= top:
        # LaTeXML counts a section even where the class prints no number for it.
        tex.counters[f"{name}@unprinted"].value += number is None and not starred
        value = counter.value + tex.counters[f"{name}@unprinted"].value
        anchors.enter_section(None if starred else value, not depth, "equation" in counter.inner)
    elif depth == 2 and number is not None and "equation" in counter.inner:
        anchors.enter_subsection(counter.value)
    reader.section_title, reader.restated = reader.capture(title), None
    reader.events.append(Heading(reader.section_title, max(1, depth + 1 - top), (number or "").strip(" .") or None))
    if reader.kind != "text":
        reader.paragraph()


@COMMANDS.on(r"\@appendix")
def _appendix(reader: LatexReader, token: str) -> None:
    reader.anchors.in_appendix = True
    reader.tex.counters["section@unprinted"].value = 0


@COMMANDS.on(begins("itemize enumerate description compactitem compactenum inparaenum list trivlist algorithmic"))
def _list(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    options = tex.optional() or []
    if token == r"\begin{list}":
        tex.argument()
        tex.argument()
    reader.begin(token, "item" if reader.kind == "text" else reader.kind)
    if counter := _item_counter(reader):
        _number_items(tex, counter, options)


def _number_items(tex: Expander, counter: str, options: Tokens) -> None:
    """Follow enumitem's options, or a sample label such as `(i)`."""
    settings = key_values(options)
    start = settings.get("start", "")
    if "resume" not in settings and "resume*" not in settings:
        tex.counters[counter].value = int(start[:9]) - 1 if start.isdecimal() else 0
    label = settings.get("ref") or settings.get("label") or ""
    if sample := _SAMPLE_LABEL.fullmatch(next(iter(settings), "")):
        label = label or rf"{sample[1]}\{_SAMPLES[sample[2]]}*{sample[3]}"
    if "*" in label and rf"\the{counter}" not in label:
        tex.assign(rf"\the{counter}", Macro(tokenize(label.replace("*", f"{{{counter}}}"))))


def _item_counter(reader: LatexReader) -> str | None:
    if not reader.environments or reader.environments[-1].name not in _ENUMERATIONS:
        return None
    depth = sum(environment.name in _ENUMERATIONS for environment in reader.environments)
    return _ITEM_COUNTERS[min(depth, len(_ITEM_COUNTERS)) - 1]


@COMMANDS.on(r"\item")
def _item(reader: LatexReader, token: str) -> None:
    label = reader.tex.optional()
    innermost = reader.environments[-1].name if reader.environments else ""
    reader.paragraph()
    if label is None and (counter := _item_counter(reader)):
        counters.step_for_reference(reader.tex, counter)
    elif label and (innermost in ("description", "trivlist") or _WORD.search("".join(label))):
        reader.read([r"\textbf", *braced(label), " "])


@COMMANDS.on(begins("figure table algorithm sidewaysfigure sidewaystable SCfigure teaserfigure"))
@COMMANDS.on(begins("wrapfigure wraptable deluxetable subfigure subtable"))
def _float(reader: LatexReader, token: str) -> None:
    name = environment_name(token)
    reader.tex.optional()
    if name.startswith(("wrap", "deluxe", "sub")):
        reader.tex.argument()
    if name.startswith("wrap"):
        reader.tex.argument()
    reader.begin(token, "caption")
    kind = next((kind for kind in ("table", "algorithm") if kind in name), "figure")
    reader.tex.assign(r"\@captype", Macro([f"sub{kind}" if name.startswith("sub") else kind]))


@COMMANDS.on(r"\caption \captionof")
def _caption(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    starred = tex.accept("*")
    kind = tex.string() if token == r"\captionof" else tex.string([r"\@captype"])
    tex.optional()
    text = tex.argument()
    heading: list[Event] = [] if starred else [f"{kind.capitalize()} {counters.step_for_reference(tex, kind)}"]
    reader.begin(r"\begin{@caption}", "caption", None if kind.startswith("sub") else heading)
    reader.read(text)
    reader.end("@caption")


@COMMANDS.on(" ".join(rf"\begin{{{name}}}" for name in _TABLES))
def _table(reader: LatexReader, token: str) -> None:
    for _ in range(_TABLES[environment_name(token)]):
        reader.tex.optional()
        reader.tex.argument()
    # A table within a cell only breaks that cell's lines.
    reader.begin(token, None if reader.kind == "table" else "table")


@COMMANDS.on("&")
def _cell(reader: LatexReader, token: str) -> None:
    reader.events.append(CELL_SEPARATOR if reader.kind == "table" else " ")


@COMMANDS.on(r"\\ \cr")
def _line_break(reader: LatexReader, token: str) -> None:
    reader.tex.accept("*")
    reader.tex.optional()
    table = reader.environments[-1] if reader.kind == "table" else None
    if table and table.is_block and reader.tex.open_groups <= table.groups + 1:
        reader.paragraph()
    else:
        reader.events.append("\n")


@COMMANDS.on(r"\footnote \footnotetext")
def footnote(reader: LatexReader, token: str) -> None:
    reader.tex.optional()
    step: Tokens = [r"\refstepcounter", "{", "footnote", "}"] if token == r"\footnote" else []
    events = reader.capture([*step, *reader.tex.argument()])
    reader.events.append(Footnote([Break("footnote") if isinstance(event, Break) else event for event in events]))


@COMMANDS.on(r"\includegraphics \tikz \feynmandiagram \Qcircuit \xymatrix")
def _picture(reader: LatexReader, token: str) -> None:
    reader.tex.accept("*")
    reader.tex.optional()
    reader.tex.argument()
