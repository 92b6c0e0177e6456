"""The loop that takes expanded tokens and records events, and the state that the commands share."""

import re
from collections.abc import Callable, Mapping

from msgspec import Struct

from mathkb.ingest.latex.anchors import Anchors
from mathkb.ingest.latex.conditionals import NEVER, is_unknown_switch
from mathkb.ingest.latex.counters import read_number
from mathkb.ingest.latex.events import Break, Event, Label, Skipped, Subequations
from mathkb.ingest.latex.expander import Expander
from mathkb.ingest.latex.macros import Macro
from mathkb.ingest.latex.tokens import END, Tokens
from mathkb.ingest.source import Source
from mathkb.model import ParagraphKind

Handler = Callable[["Reader", str], None]

_ASSIGNED_VALUE = re.compile(r"= *-?[\d.]+ *(?:pt|em|ex|cm|mm|in)?|-?[\d.]+ *(?:true)?(?:pt|em|ex|cm|mm|in)\b")
_TOKENS_SEARCHED_PER_UNIT = 50


class Environment(Struct):
    name: str
    kind: ParagraphKind
    groups: int  # how many were open around it
    is_block: bool
    on_end: Callable[[], None] | None


class Front(Struct):
    """The front matter, as yet unexpanded: its macros may be defined further down."""

    titles: list[Tokens] = []
    large_text: Tokens = []  # the title of a paper that sets its own title page
    authors: list[Tokens] = []
    dates: list[Tokens] = []
    arxiv_number: Tokens = []
    subjects: list[Tokens] = []
    has_abstract: bool = False
    abstract: Tokens = []  # one given in the preamble


class Reader:
    def __init__(
        self,
        source: Source,
        tex: Expander,
        body: Mapping[str, Handler],
        preamble: Mapping[str, Handler],
        referenced: frozenset[str] | None = None,
    ) -> None:
        self.source = source
        self.tex = tex
        self.referenced = referenced  # the labels that a first reading saw used
        self.events: list[Event] = []
        self.front = Front()
        self.anchors = Anchors()
        self.labels: dict[str, Label] = {}
        self.used_labels: set[str] = set()
        self.bibliography: list[str] = []
        self.environments: list[Environment] = []
        self.subequations: Subequations | None = None
        self.open_files: dict[str, int] = {}  # each with the number of groups that were open around it
        self.seen_files: set[str] = set()
        self.missing_files: list[str] = []
        self.bytes_read = self.tokens_read = 0
        self.at_begin_document: Tokens = []
        self.undefined: dict[str, None] = {}
        self.in_preamble = False
        self.open_documents = 0
        self.finished = False
        self.in_front_matter = True
        self._body, self._preamble = body, preamble

    def run(self) -> None:
        """Read up to the next END."""
        next_token = self.tex.next
        while (token := next_token()) != END:
            if handler := (self._preamble if self.in_preamble else self._body).get(token):
                handler(self, token)
            elif token[0] != "\\":
                self.events.append(token)
            else:
                self._unknown(token)

    def read(self, tokens: Tokens) -> None:
        """Read tokens as prose, in a group of their own."""
        tex = self.tex
        in_math, tex.in_math = tex.in_math, False
        tex.descend()
        tex.push([r"\begingroup", *tokens, r"\endgroup", END])
        self.run()
        tex.ascend()
        tex.in_math = in_math

    def capture(self, tokens: Tokens) -> list[Event]:
        outer, self.events = self.events, []
        self.read(tokens)
        captured, self.events = self.events, outer
        return captured

    def warn(self, message: str) -> None:
        self.events.append(Skipped(message))

    @property
    def kind(self) -> ParagraphKind:
        return self.environments[-1].kind if self.environments else "text"

    def paragraph(self, heading: list[Event] | None = None) -> None:
        self.events.append(Break(self.kind, heading))

    def begin(
        self,
        token: str,
        kind: ParagraphKind | None = None,
        heading: list[Event] | None = None,
        on_end: Callable[[], None] | None = None,
    ) -> None:
        """Open the environment of this `\\begin`. One with a kind stands apart from the paragraphs around it."""
        name = environment_name(token)
        self.environments.append(Environment(name, kind or self.kind, self.tex.open_groups, bool(kind), on_end))
        self.tex.begin_group()
        if kind:
            self.paragraph(heading)

    def end(self, name: str) -> None:
        """Close an environment, and any that were left open within it."""
        if all(environment.name != name for environment in reversed(self.environments)):
            return
        while True:
            environment = self.environments.pop()
            if environment.on_end:
                environment.on_end()
            while self.tex.open_groups > environment.groups:
                self.tex.end_group()
            if environment.is_block:
                self.paragraph()
            if environment.name == name:
                return

    def lies_ahead(self, token: str) -> bool:
        self.tex.spend(len(self.tex.stack) // _TOKENS_SEARCHED_PER_UNIT)
        return token in self.tex.stack

    def _unknown(self, token: str) -> None:
        tex = self.tex
        if is_unknown_switch(tex, token, tex.stack[-1]) and self.lies_ahead(r"\fi"):
            NEVER(tex)
        elif token.startswith(r"\c@") and tex.accept("="):
            tex.counters[token[3:]].value = read_number(tex)
        elif self.in_preamble:
            tex.skip_arguments()
        elif token.startswith(r"\begin{"):
            self.begin(token)
            # Any command can be used as an environment.
            if isinstance(tex.meanings.get(command := "\\" + environment_name(token)), Macro):
                tex.push([command])
            else:
                tex.optional()
        elif token.startswith(r"\end{"):
            name = environment_name(token)
            if isinstance(tex.meanings.get(rf"\end{name}"), Macro) and rf"\begin{{{name}}}" not in self._body:
                tex.push([rf"\end{name}", r"\@close", "{", name, "}"])
            else:
                self.end(name)
        elif not tex.match(_ASSIGNED_VALUE) and token[1:].isalpha() and token not in tex.meanings:
            if not self.undefined:
                self.warn("")  # the place of the one warning that names them all
            self.undefined[token] = None


def environment_name(token: str) -> str:
    return token.partition("{")[2][:-1]


def begins(names: str) -> str:
    """The `\\begin` tokens of these environments, starred or not, for `Table.on`."""
    return " ".join(rf"\begin{{{name}{star}}}" for name in names.split() for star in ("", "*"))
