"""TeX's mouth: it gives out tokens with the macros expanded, and keeps the meanings, scopes and counters."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct

from mathkb.errors import InputError
from mathkb.ingest.latex.macros import Macro
from mathkb.ingest.latex.stream import Stream
from mathkb.ingest.latex.tokens import END, Tokens, untokenize

MAX_NESTING = 255  # TeX's own limit on groups
MAX_ARGUMENT_NESTING = 40

Primitive = Callable[["Expander"], None]
# A string is a token to give out as it is: what `\let` saved of a command that is no macro.
Meaning = Macro | Primitive | str

_Handler = TypeVar("_Handler", bound=Callable[..., Any])


class HandlerTable(dict[str, _Handler]):
    """Handlers by token."""

    def on(self, tokens: str) -> Callable[[_Handler], _Handler]:
        def register(handler: _Handler) -> _Handler:
            self.update(dict.fromkeys(tokens.split(), handler))
            return handler

        return register


class Counter(Struct):
    value: int = 0
    inner: set[str] = set()  # the counters that stepping this one sets to zero


class Expander(Stream):
    def __init__(self, meanings: dict[str, Meaning]) -> None:
        super().__init__()
        self.meanings = meanings
        self.built_in: frozenset[str] = frozenset()  # commands that the reader acts on
        self.protected: frozenset[str] = frozenset()  # those that a paper's own definition would only restyle
        self.counters: dict[str, Counter] = defaultdict(Counter)
        self.registers = {r"\count@", r"\@tempcnta", r"\@tempcntb"}  # commands that are counters
        self.packages: set[str] = set()
        self.in_math = False
        self.in_style = False  # reading a project's own .sty or .cls file
        self.in_built_in_style = False
        self.internal_macros: dict[str, Macro] = {}  # those of a style that use `@` commands, not yet taken
        self.has_begun = False  # past `\\begin{document}`
        self.waiting_hooks: Tokens = []  # added then, since what they are added to may be defined later
        self.globally = False  # after `\global`
        self._scopes: list[dict[str, Meaning | None]] = []
        self._at_group_end: dict[int, list[Callable[[], None]]] = {}
        self.depth = 0

    def next(self) -> str:
        """The next token that does not expand. A caller that gets an END which it did not put there puts it back."""
        stack, meanings = self.stack, self.meanings
        while True:
            token = stack.pop()
            meaning = meanings.get(token)
            if meaning is None:
                return token
            if isinstance(meaning, Macro):
                meaning.expand(self)
            elif isinstance(meaning, str):
                return meaning
            else:
                self.call(meaning)

    def call(self, meaning: Macro | Primitive) -> None:
        if isinstance(meaning, Macro):
            meaning.expand(self)
        else:
            self.descend()
            meaning(self)
            self.ascend()

    def expanded(self, tokens: Tokens) -> Tokens:
        if self.meanings.keys().isdisjoint(tokens):
            return tokens
        self.push([*tokens, END])
        return list(iter(self.next, END))

    def string(self, tokens: Tokens | None = None) -> str:
        """These tokens, or else the next argument, expanded to a name or a key."""
        tokens = self.argument() if tokens is None else tokens
        is_plain = len(tokens) == 1 and tokens[0] not in self.meanings
        return " ".join((tokens[0] if is_plain else untokenize(self.expanded(tokens))).split())

    def is_defined(self, token: str) -> bool:
        meaning = self.meanings.get(token)
        if isinstance(meaning, str):
            return meaning != r"\relax"
        return meaning is not None or token in self.built_in

    def assign(self, token: str, meaning: Meaning, globally: bool = False) -> None:
        if globally or self.globally:
            for scope in self._scopes:
                scope.pop(token, None)
        elif self._scopes:
            self._scopes[-1].setdefault(token, self.meanings.get(token))
        self.globally = False
        self.meanings[token] = meaning

    @property
    def open_groups(self) -> int:
        return len(self._scopes)

    def begin_group(self) -> None:
        self._scopes.append({})
        check_nesting(len(self._scopes))

    def at_group_end(self, action: Callable[[], None]) -> None:
        if self._scopes:
            self._at_group_end.setdefault(len(self._scopes), []).append(action)

    def end_groups(self, depth: int) -> None:
        """End groups until only so many are open."""
        while len(self._scopes) > depth:
            self.end_group()

    def end_group(self) -> None:
        if self._at_group_end:
            for action in reversed(self._at_group_end.pop(len(self._scopes), ())):
                action()
        for token, meaning in self._scopes.pop().items() if self._scopes else ():
            if meaning is None:
                self.meanings.pop(token, None)
            else:
                self.meanings[token] = meaning

    def descend(self) -> None:
        """Count a command that is read within another's argument, since each takes some of Python's stack."""
        self.depth += 1
        check_nesting(self.depth, MAX_ARGUMENT_NESTING)

    def ascend(self) -> None:
        self.depth -= 1


def check_nesting(depth: int, limit: int = MAX_NESTING) -> None:
    if depth > limit:
        raise InputError(f"its groups or commands nest past the limit of {limit}; look for braces that never close")
