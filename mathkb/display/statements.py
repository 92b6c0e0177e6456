"""A statement's text, with its inline formulas and its displays typeset."""

import re

from markupsafe import Markup

from mathkb.display.maths import typeset, typeset_text

_PIECE = re.compile(r"\$\$(?P<display>.+?)\$\$|\$(?:\\(?:text|mbox)\{[^{}]*+\}|\\.|[^$\\])++\$|[^$\s]+\s*|.", re.DOTALL)


def typeset_statement(text: str, characters: int) -> Markup:
    """Its beginning, cut between words and formulas. TeX takes about half the room of its characters."""
    shown: list[Markup] = []
    prose, length = "", 0.0
    for piece in _PIECE.finditer(text):
        if length >= characters:
            prose += " …"
            break
        length += len(piece[0]) / (2 if piece[0][0] == "$" else 1)
        if piece["display"]:
            shown += typeset_text(prose), typeset(piece["display"])
        prose = "" if piece["display"] else prose + piece[0]
    return Markup().join([*shown, typeset_text(prose)])
