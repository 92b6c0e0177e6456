"""Changes of font. Bold and italic runs are recorded, since they mark typed headings, defined terms and titles."""

from functools import partial

from mathkb.ingest.latex.events import BOLD, ITALIC, EventSpan, SpanEnd
from mathkb.ingest.latex.expander import HandlerTable
from mathkb.ingest.latex.reader import Handler, LatexReader

COMMANDS: HandlerTable[Handler] = HandlerTable()

_WITH_ARGUMENT = {r"\emph": ITALIC, r"\textit": ITALIC, r"\textsl": ITALIC, r"\textbf": BOLD, r"\textsc": BOLD}
_WITH_ARGUMENT |= {r"\underline": BOLD}
_SWITCHES = {
    **dict.fromkeys((r"\em", r"\it", r"\sl", r"\itshape", r"\slshape"), ITALIC),
    **dict.fromkeys((r"\bf", r"\sc", r"\bfseries", r"\scshape"), BOLD),
    **dict.fromkeys((r"\rm", r"\normalfont", r"\upshape", r"\mdseries"), ""),
}
_SPAN_END = SpanEnd()


def span_argument(reader: LatexReader, name: str) -> None:
    """Record the group in braces that follows as a span."""
    tex = reader.tex
    if tex.peek() == "{":
        tex.stack.pop()
        tex.begin_group()
        reader.events.append(EventSpan(name))
        tex.at_group_end(lambda: reader.events.append(_SPAN_END))


@COMMANDS.on(" ".join(_WITH_ARGUMENT))
def _font_of_argument(reader: LatexReader, token: str) -> None:
    span_argument(reader, _WITH_ARGUMENT[token])


@COMMANDS.on(" ".join(_SWITCHES))
def _switch_font(reader: LatexReader, token: str) -> None:
    """A switch holds up to the next one in its group, or to the group's end."""
    depth = reader.tex.open_groups
    _end_switch(reader, depth)
    if name := _SWITCHES[token]:
        reader.events.append(EventSpan(name))
        reader.switched_groups.add(depth)
        reader.tex.at_group_end(partial(_end_switch, reader, depth))


def _end_switch(reader: LatexReader, depth: int) -> None:
    if depth in reader.switched_groups:
        reader.switched_groups.remove(depth)
        reader.events.append(_SPAN_END)


# These stay as they are in a formula, so they cannot be macros that vanish.
@COMMANDS.on(r"\text \mbox \hbox \textrm \textsf \texttt \textup \textnormal")
@COMMANDS.on(r"\sf \tt \cal \boldmath \hline \not \displaystyle \@box \@endbox")
def _plain_font(reader: LatexReader, token: str) -> None:
    """The words stay as they are."""
