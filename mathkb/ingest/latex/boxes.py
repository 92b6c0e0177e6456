"""Text that is saved in a box. It is read, and counted, where it is saved, but printed only where the box is used."""

import re

from mathkb.ingest.latex.events import Skipped
from mathkb.ingest.latex.expander import HandlerTable
from mathkb.ingest.latex.reader import Handler, LatexReader
from mathkb.ingest.latex.tokens import braced

COMMANDS: HandlerTable[Handler] = HandlerTable()

_REGISTER = re.compile(r" *\d+ ?")
_SIZE = re.compile(r" *(?:to|spread) *[\d.]* *\w*")


def _name(reader: LatexReader) -> str:
    return (reader.tex.match(_REGISTER) or "".join(reader.tex.argument())).strip()


def _save_group(reader: LatexReader, name: str) -> None:
    """When the group that has just begun ends, move what it printed into the box."""
    events, start = reader.events, len(reader.events)

    def save() -> None:
        reader.boxes[name] = [event for event in events[start:] if not isinstance(event, Skipped)]
        events[start:] = [event for event in events[start:] if isinstance(event, Skipped)]

    reader.tex.at_group_end(save)


@COMMANDS.on(r"\setbox")
def _set_box(reader: LatexReader, token: str) -> None:
    tex, name = reader.tex, _name(reader)
    tex.accept("=")
    if any(map(tex.accept, (r"\hbox", r"\vbox", r"\vtop"))):
        if tex.match(_SIZE) and tex.peek() not in ("{", r"\bgroup"):
            tex.token()  # the length
        if tex.accept("{") or tex.accept(r"\bgroup"):
            tex.begin_group()
            _save_group(reader, name)


@COMMANDS.on(r"\sbox \savebox")
def _save_box(reader: LatexReader, token: str) -> None:
    tex, name = reader.tex, _name(reader)
    tex.optional()
    tex.optional()
    tex.push([r"\setbox", *braced([name or " "]), r"\hbox", *braced(tex.argument())])


@COMMANDS.on(r"\begin{lrbox}")
def _box_environment(reader: LatexReader, token: str) -> None:
    name = _name(reader)
    reader.begin(token)
    _save_group(reader, name)


@COMMANDS.on(r"\usebox \box \copy \unhbox \unvbox \unhcopy \unvcopy")
def _use_box(reader: LatexReader, token: str) -> None:
    saved = reader.boxes.get(_name(reader), [])
    reader.tex.spend(sum(1 + len(event) // 16 if isinstance(event, str) else 10 for event in saved))
    reader.events += saved
