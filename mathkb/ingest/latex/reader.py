"""The loop that takes expanded tokens and records events, and the state that the commands share."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from msgspec import Struct

from mathkb.ingest.latex.anchors import Anchors
from mathkb.ingest.latex.conditionals import NEVER, is_unknown_switch
from mathkb.ingest.latex.counters import read_number
from mathkb.ingest.latex.declarations import (
    ProjectFiles,
)
from mathkb.ingest.latex.events import BlockStart, Break, Event, LabelTarget, Skipped, Subequations
from mathkb.ingest.latex.expander import Expander
from mathkb.ingest.latex.macros import Macro
from mathkb.ingest.latex.state import BibliographyState, Environment, Front, OpenBlock
from mathkb.ingest.latex.tokens import END, Tokens
from mathkb.ingest.source import Source
from mathkb.model import ParagraphKind

Handler = Callable[["LatexReader", str], None]

_ASSIGNED_VALUE = re.compile(r"= *-?[\d.]+ *(?:pt|em|ex|cm|mm|in)?|-?[\d.]+ *(?:true)?(?:pt|em|ex|cm|mm|in)\b")
_TOKENS_SEARCHED_PER_UNIT = 50
_CONTAINED_ALLOWANCE = 30_000  # so that a style which runs away leaves enough for the paper


class CommandTables(Struct, frozen=True):
    """The handlers that hold in each part of a paper."""

    preamble: Mapping[str, Handler]
    body: Mapping[str, Handler]
    bibliography: Mapping[str, Handler]
    guess_environment: Callable[["LatexReader", str], bool]  # for one that no file defines; says whether it did


class LatexReader:
    def __init__(self, source: Source, tex: Expander, tables: CommandTables, first: "LatexReader | None") -> None:
        self.source = source
        self.tex = tex
        self.first = first  # an earlier reading, where numbers depend on what comes later
        self.events: list[Event] = []
        self.front = Front()
        self.anchors = Anchors()
        self.environments: list[Environment] = []
        self.closing: str | None = None  # the environment whose `\\end` is being read
        self.switched_groups: set[int] = set()  # the depths at which `\\bf` or the like holds
        self.subequations: Subequations | None = None
        self.undefined: dict[str, None] = {}
        # Labels and statements
        self.labels: dict[str, LabelTarget] = {}
        self.used_labels: set[str] = set()
        self.kind_names: dict[tuple[str, bool], tuple[str, str]] = {}  # by kind, and whether for `\\Cref`
        self.section_title: list[Event] = []
        self.blocks: list[OpenBlock] = []
        self.heads: dict[int, OpenBlock] = {}  # by depth, the paper's own environments whose opening is being read
        self.numbered_if_several: Counter[tuple[str, str]] = Counter()  # by environment and section
        self.last_statement: BlockStart | None = None  # the one that ended last
        self.restated: str | None = None  # the label of the statement that was just printed again
        self.deferred: dict[str, Tokens] = {}  # text that a package moves further down, by where it goes
        self.boxes: dict[str, list[Event]] = {}
        self.bibliography = BibliographyState()
        # Files
        self.files = ProjectFiles(source)
        self.open_files: dict[str, int] = {}  # each with the number of groups that were open around it
        self.seen_files: set[str] = set()
        self.missing_files: list[str] = []
        self.bytes_read = self.tokens_read = 0
        # The parts of the document
        self.at_begin_document: Tokens = []
        self.open_documents = 0
        self.finished = False
        self.in_front_matter = True
        self.tables = tables
        self.commands = tables.body

    @property
    def in_preamble(self) -> bool:
        return self.commands is self.tables.preamble

    def run(self) -> None:
        """Read up to the next END."""
        stack, meanings = self.tex.stack, self.tex.meanings
        while True:
            token = self.tex.next() if stack[-1] in meanings else stack.pop()
            if handler := self.commands.get(token):
                handler(self, token)
            elif token == END:
                return
            elif token[0] != "\\":
                self.events.append(token)
            else:
                self._unknown(token)

    @contextmanager
    def contained(self, commands: Mapping[str, Handler]) -> Iterator[None]:
        """For text that may fail or run away, such as a style or a bibliography: the paper goes on as it was."""
        tex = self.tex
        outer = (self.commands, self.events, dict(self.open_files), self.environments, self.blocks, self.undefined)
        state = (tex.in_style, tex.in_math, tex.depth, tex.protected)
        height, groups = len(tex.stack), tex.open_groups
        self.commands, self.environments, self.blocks, self.undefined = commands, [], [], {"": None}
        held_back = max(0, tex.allowance - _CONTAINED_ALLOWANCE)
        tex.allowance -= held_back
        yield
        tex.end_groups(groups)
        del tex.stack[height:]
        tex.allowance = max(0, tex.allowance) + held_back
        self.commands, self.events, self.open_files, self.environments, self.blocks, self.undefined = outer
        tex.in_style, tex.in_math, tex.depth, tex.protected = state

    def define_label(self, name: str, target: LabelTarget) -> None:
        old = self.labels.get(name, target)
        if name and old != target and not (old.block and target.block):  # the builder tells theorems from their copies
            self.warn(f"the label {name} is defined twice; references lead to the later one")
        self.labels[name] = target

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
        if all(token[0] != "\\" and token not in self.commands for token in tokens):
            return list(tokens)
        outer, self.events = self.events, []
        self.read(tokens)
        captured, self.events = self.events, outer
        return captured

    def warn(self, message: str, is_located: bool = True) -> None:
        self.events.append(Skipped(message, is_located))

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
            self.tex.end_groups(environment.groups)
            if environment.on_end:
                self.closing = name
                environment.on_end()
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
        elif (token.startswith(r"\c@") or token in tex.registers) and (tex.accept("=") or tex.peek()[0].isdigit()):
            tex.counters[token.removeprefix(r"\c@")].value = read_number(tex)
        elif self.in_preamble:
            tex.skip_arguments()
        elif token.startswith(r"\begin{"):
            # Any command can be used as an environment.
            meaning = tex.meanings.get(command := "\\" + environment_name(token))
            if isinstance(meaning, Macro) and token not in meaning.body[:1]:
                self.begin(token)
                tex.push([command])
            elif not self.tables.guess_environment(self, token):
                self.begin(token)
                tex.optional()
        elif token.startswith(r"\end{"):
            name = environment_name(token)
            if isinstance(tex.meanings.get(rf"\end{name}"), Macro) and rf"\begin{{{name}}}" not in self.tables.body:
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
    """The `\\begin` tokens of these environments, starred or not, for `HandlerTable.on`."""
    return " ".join(rf"\begin{{{name}{star}}}" for name in names.split() for star in ("", "*"))
