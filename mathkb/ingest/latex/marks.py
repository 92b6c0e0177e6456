"""The commands with which a display's row sets its own number."""

import re

from msgspec import Struct

from mathkb.ingest.latex import counters
from mathkb.ingest.latex.expander import Expander
from mathkb.ingest.latex.tokens import END, FILE_END, Tokens, token_set, untokenize

MARKS = token_set(
    r"""\label \zlabel \tag \eqno \leqno \nonumber \notag \yesnumber
    \IEEEnonumber \IEEEyesnumber \IEEEyessubnumber \IEEEnosubnumber"""
)


class Marks(Struct):
    """What a row says of its own number."""

    labels: list[str] = []
    tag: str | None = None
    numbered: bool | None = None
    lettered: bool | None = None  # IEEEeqnarray numbers rows 1a, 1b on request
    lasting: bool = False  # the request holds for the rows below

    def read(self, tex: Expander, token: str, closers: frozenset[str]) -> None:
        """Follow one of the MARKS."""
        if token.endswith("label"):
            tex.optional()
            self.labels.append(tex.string())
        elif token == r"\tag":
            tex.accept("*")
            self.tag = self._tag(tex, tex.argument())
        elif token.endswith("eqno"):
            tag = []
            while (part := tex.next()) not in (END, FILE_END, r"\label", r"\par", "$", *closers):
                tag.append(part)
            tex.stack.append(part)
            self.tag = self._tag(tex, tag)
        else:
            self.lasting |= token.startswith(r"\IEEE") and tex.accept("*")
            if "sub" in token:
                self.lettered = "yes" in token
            else:
                self.numbered = "yes" in token

    def _tag(self, tex: Expander, tokens: Tokens) -> str:
        text = untokenize(tex.expanded(tokens))
        if label := re.search(r"\\label\{([^{}]*)\}", text):
            self.labels.append(label[1])
            text = text.replace(label[0], "")
        return counters.plain(text)
