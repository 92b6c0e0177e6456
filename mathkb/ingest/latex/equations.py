"""Displays: their rows, and the numbers that LaTeX prints beside them."""

import re

from msgspec import Struct
from msgspec.structs import replace

from mathkb.ingest.building.displays import Row, join_lines
from mathkb.ingest.latex import counters
from mathkb.ingest.latex.events import Display, LabelTarget, Subequations
from mathkb.ingest.latex.expander import HandlerTable
from mathkb.ingest.latex.inline import read_inline
from mathkb.ingest.latex.macros import Macro
from mathkb.ingest.latex.marks import Marks
from mathkb.ingest.latex.maths import INTERTEXT, ROW_END, FormulaReader
from mathkb.ingest.latex.reader import Handler, LatexReader, begins, environment_name
from mathkb.ingest.latex.rows import check_rows, opens_plain_rows, push_cases, split_lines
from mathkb.ingest.latex.stream import CHARACTERS_PER_TOKEN
from mathkb.ingest.latex.tokens import Tokens, tokenize

COMMANDS: HandlerTable[Handler] = HandlerTable()

_COST_OF_A_ROW = 10
_TAG_FORM = re.compile(r"(?:^|[(\[]) ?(?:Eq\w*\.? ?)?([A-Z]{0,3}[.-]?)0([a-z'*]?) ?(?:[)\]]|$)")
ONLY_REFERENCED = r"\@onlyreferenced"  # defined where only the equations that are referred to get a number


class DisplayLayout(Struct, frozen=True):
    has_rows: bool = False
    arguments: int = 0


_LAYOUTS = {
    **dict.fromkeys(("equation", "multline", "displaymath", "dmath"), DisplayLayout()),
    **dict.fromkeys(("align", "flalign", "gather", "eqnarray"), DisplayLayout(has_rows=True)),
    **dict.fromkeys(("alignat", "xalignat", "xxalignat", "IEEEeqnarray", "numcases"), DisplayLayout(True, arguments=1)),
}
_NEVER_NUMBERED = ("displaymath", "xxalignat")
_CLOSERS = frozenset([r"\]", "$$", *(rf"\end{{{name}{star}}}" for name in _LAYOUTS for star in ("", "*"))])
# Shorthands that are so common that, where their style file is missing, a pair of them can only be a display.
_SHORTHANDS = {
    rf"\b{rest}": (rf"\e{rest}", name)
    for name, rests in {
        "equation": "e eq q equ",
        "eqnarray": "ea eqa eqn eqar qa a",
        "align": "al",
        "eqnarray*": "ean eas eann",
    }.items()
    for rest in rests.split()
}


@COMMANDS.on("$")
def _dollar(reader: LatexReader, token: str) -> None:
    if reader.tex.stack[-1] == "$":
        reader.tex.stack.pop()
        _display(reader, "displaymath")
    else:
        read_inline(reader, token)


@COMMANDS.on(r"\[")
def _bracket(reader: LatexReader, token: str) -> None:
    _display(reader, "displaymath")


@COMMANDS.on(begins(" ".join(_LAYOUTS)))
def _environment(reader: LatexReader, token: str) -> None:
    _display(reader, environment_name(token))


def guess_shorthand(reader: LatexReader, token: str) -> None:
    closer, name = _SHORTHANDS[token]
    if closer not in reader.tex.meanings and reader.lies_ahead(closer):
        reader.warn(f"{token}…{closer} is defined in no file here, and was read as {name}")
        reader.tex.assign(token, Macro([rf"\begin{{{name}}}"]), globally=True)
        reader.tex.assign(closer, Macro([rf"\end{{{name}}}"]), globally=True)
        reader.tex.push([token])


GUESSES: dict[str, Handler] = dict.fromkeys(_SHORTHANDS, guess_shorthand)


@COMMANDS.on(r"\begin{empheq}")
def _emphasised(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    tex.optional()
    name = tex.string().partition("=")[0]
    body = tex.until(r"\end{empheq}") or []
    tex.push([rf"\begin{{{name}}}", *(["{", "}"] if "alignat" in name else []), *body, rf"\end{{{name}}}"])


@COMMANDS.on(r"\begin{subequations}")
def _subequations(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    outer, outer_anchor = reader.subequations, reader.anchors.parent

    def restore() -> None:
        tex.counters["equation"].value = value
        reader.subequations, reader.anchors.parent = outer, outer_anchor

    reader.begin(token, on_end=restore)
    number = counters.step_for_reference(tex, "equation")
    counters.set_label(tex, "parentequation", number)
    value = tex.counters["parentequation"].value = tex.counters["equation"].value
    reader.subequations = Subequations(reader.anchors.enter_subequations(value), number)
    tex.counters["equation"].value = 0
    tex.assign(r"\theparentequation", Macro([number or " "]))
    tex.assign(r"\theequation", Macro(tokenize(r"\theparentequation\@subequation")))


def _display(reader: LatexReader, name: str) -> None:
    tex = reader.tex
    layout = _LAYOUTS[name.rstrip("*")]
    if name.startswith(("dmath", "IEEE")):
        tex.optional()
    arguments = [tex.argument() for _ in range(layout.arguments)]
    if name == "numcases":
        push_cases(reader, arguments[0])
    tex.begin_group()
    numbered = not name.endswith("*") and name not in _NEVER_NUMBERED
    if layout.has_rows or opens_plain_rows(reader):
        _read_rows(reader, numbered and layout.has_rows)
    else:
        _read_single(reader, numbered)
    tex.end_group()


def _read_single(reader: LatexReader, numbered: bool) -> None:
    # The counter steps before the formula is read, and steps back for a \tag or \nonumber.
    counter = reader.tex.counters["equation"]
    counter.value += numbered
    formula = FormulaReader(reader, _CLOSERS)
    formula.read()
    counter.value -= numbered
    if "amsmath" not in reader.tex.packages:
        formula.marks.numbered = None
    row = _row(reader, formula.tokens, formula.marks, numbered)
    rows, group = [row], reader.anchors.parent
    tokens = [token for token in formula.tokens if not token.isspace()]
    if tokens[:1] == [r"\begin{aligned}"] and r"\end{aligned}" not in tokens[:-1]:
        group = group or row.anchor
        if row.number is None:
            lines = split_lines(tokens[1:-1])
            rows = [Row(line, reader.anchors.line(row.anchor or "")) for line in lines] or rows
            rows[0] = replace(rows[0], aliases=row.aliases)
    reader.events.append(Display(rows, group, reader.subequations))


def _read_rows(reader: LatexReader, numbered: bool) -> None:
    group = reader.anchors.group()
    rows: list[Row] = []
    waiting: list[str] = []  # a label on an unnumbered row names the next number
    lettered = None
    longest = 0
    stop = ROW_END
    while stop == ROW_END or stop in INTERTEXT:
        formula = FormulaReader(reader, _CLOSERS, has_rows=True)
        stop = formula.read()
        if stop in INTERTEXT and not "".join(formula.tokens).strip():
            waiting += formula.marks.labels
        else:
            marks = formula.marks
            marks.labels += waiting
            if marks.lettered is None and marks.numbered is None:
                marks.lettered = lettered
            elif marks.lasting:
                lettered = marks.lettered
                numbered = numbered if marks.numbered is None else marks.numbered
            row = _row(reader, formula.tokens, marks, numbered)
            carries = numbered and row.number is None and stop == ROW_END and not _is_selective(reader)
            waiting = list(row.aliases) if carries else []
            for label in waiting:
                reader.labels.pop(label, None)
            _add_row(rows, replace(row, aliases=()) if carries else row)
            # The longest row may be a left side, which each row below would get a copy of.
            longest = max(longest, len(row.latex))
            reader.tex.spend(len(waiting) + longest // CHARACTERS_PER_TOKEN)
            check_rows(len(rows))
        if stop in INTERTEXT and any(map(_is_printed, prose := reader.capture(reader.tex.argument()))):
            reader.events += [Display(rows, group, reader.subequations), *prose]
            rows = []
    reader.events.append(Display(rows, group, reader.subequations))


def _is_printed(event: object) -> bool:
    return not isinstance(event, str) or not event.isspace()


def _add_row(rows: list[Row], row: Row) -> None:
    """A stray `\\\\` at the end uses up a number, but makes no equation."""
    if row.latex or not rows or (row.number is not None and rows[-1].number is None):
        rows.append(row)
    elif row.aliases:
        rows[-1] = replace(rows[-1], aliases=rows[-1].aliases + row.aliases)


def _is_selective(reader: LatexReader) -> bool:
    return reader.first is not None and reader.tex.is_defined(ONLY_REFERENCED)


def _row(reader: LatexReader, tokens: Tokens, marks: Marks, numbered: bool) -> Row:
    tex = reader.tex
    tex.spend(_COST_OF_A_ROW + (len(reader.subequations.labels) if reader.subequations else 0))
    numbered = numbered if marks.numbered is None else marks.numbered
    if reader.first and _is_selective(reader):
        numbered &= not reader.first.used_labels.isdisjoint(marks.labels)
    number, value = marks.tag, None
    letter = tex.counters["IEEEsubequation"]
    if marks.lettered:
        if marks.numbered or not letter.value:
            counters.step(tex, "equation")
        letter.value += 1
        number, value = counters.printed(tex, "IEEEsubequation"), tex.counters["equation"].value
    elif number is None and numbered:
        counters.step(tex, "equation")
        number, value = counters.printed(tex, "equation"), tex.counters["equation"].value
    if number and r"\tagform@" in tex.meanings:
        number = _in_tag_form(reader, number)
    for label in marks.labels:
        reader.define_label(label, LabelTarget("equation", number or "", on_display=True))
    return Row(join_lines(split_lines(tokens)), reader.anchors.equation(value), number, tuple(marks.labels))


def _in_tag_form(reader: LatexReader, number: str) -> str:
    """The number with the letters that a paper's own `\\tagform@` puts beside it, within its brackets."""
    form = _TAG_FORM.search(counters.plain(reader.tex.string([r"\tagform@", "{", "0", "}"])))
    return f"{form[1]}{number}{form[2]}" if form else number
