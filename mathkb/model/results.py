"""An equation or statement as an answer names it, and the order in which a walk reaches such results."""

import re
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Self, TypeVar

from msgspec import Struct
from msgspec.structs import astuple

from mathkb.errors import NotFoundError, UsageError, did_you_mean
from mathkb.model.article import Article, Equation, Statement, equation_name, number_key

K = TypeVar("K", bound=Hashable)
E = TypeVar("E")

EQUATION = "equation"

_EXCERPT_CHARACTERS = 200
_KIND_AND_NUMBER = re.compile(r"([^\W\d_]{2,})\.?[\s~]*(.*)")


class Result(Struct, frozen=True):
    """An equation or a statement. A statement's text stands in `latex`."""

    article: str
    anchor: str
    number: str | None
    latex: str
    type: str  # `equation`, or a statement's kind
    position: int  # among the article's equations, or among its statements
    key: str  # `@KEY` names it even after an edit has moved it
    place: str | None  # where a reader finds one that has no number

    @property
    def name(self) -> str:
        """What a reader calls it: `(7)` or `Theorem 2.1`, and where no number is printed, its place."""
        if self.place:
            return self.place
        if self.type == EQUATION:
            return equation_name(self.anchor, self.number)
        return f"{self.type.capitalize()} {self.number or f'[{self.anchor}]'}"

    def name_in(self, article: str) -> str:
        """The same as seen from an article, so with its own article if that is another."""
        return self.name if article == self.article else f"{self.article} {self.name}"

    def handle(self, article: str) -> str:
        """A name for it that outlasts edits, as seen from an article."""
        return f"@{self.key}" if article == self.article else f"{self.article}#@{self.key}"

    @property
    def excerpt(self) -> str:
        """An equation's whole TeX, or the beginning of a statement."""
        is_short = self.type == EQUATION or len(self.latex) <= _EXCERPT_CHARACTERS
        return self.latex if is_short else self.latex[:_EXCERPT_CHARACTERS].rpartition(" ")[0] + " …"

    @property
    def order(self) -> tuple[str, bool, int]:
        return self.article, self.type != EQUATION, self.position

    @classmethod
    def of(cls, result: "Result", *more: object) -> Self:
        """A result with the further fields of a subclass."""
        return cls(*astuple(result)[: len(Result.__struct_fields__)], *more)


def as_result(article: Article, item: Equation | Statement) -> Result:
    text, kind = (item.latex, EQUATION) if isinstance(item, Equation) else (article.statement_text(item), item.kind)
    return Result(article.id, item.anchor, item.number, text, kind, item.position, item.key, item.place)


def exact_names(item: Equation | Statement) -> list[str]:
    """The spellings under which Cypher finds it."""
    printed = item.number if isinstance(item, Equation) else item.heading
    return list(dict.fromkeys(filter(None, (printed, item.anchor, f"@{item.key}", *item.aliases, item.place))))


def find(article: Article, name: str | int) -> Equation | Statement:
    """The equation or statement with this printed number, heading, anchor, `\\label` or `@KEY`."""
    typed = str(name).strip().removeprefix(f"{article.id}#").removeprefix("#")
    number, loose = number_key(typed), _loosely(typed)
    items = article.results
    found: Sequence[Equation | Statement] = (
        [item for item in article.equations if item.number == number]
        or [item for item in items if typed in (item.anchor, f"@{item.key}")]
        or [item for item in items if typed in item.aliases]
        or [item for item in items if loose in map(_loosely, exact_names(item))]
        or [item for item in article.statements if _is_abbreviated(item, typed) or _loosely(item.name or "?") == loose]
    )
    if len(found) == 1:
        return found[0]
    if found:
        choices = ", ".join(item.anchor for item in found)
        raise UsageError(f"{article.id} has several results called {typed}; name one by its anchor: {choices}")
    if typed.startswith("@"):
        raise NotFoundError(f"{article.id} has been edited, and no longer has {typed}; reload the page or list")
    parts = [e.name for e in article.equations if e.number and e.number[:-1] == number and e.number[-1].isalpha()]
    names = (known for item in items for known in exact_names(item) if known[0] != "@" and known != item.place)
    hint = f" (its parts are {', '.join(parts)})" if parts else did_you_mean(number, names)
    what = "equation or statement" if article.statements else "equation"
    raise NotFoundError(f"{article.id} has no {what} {typed}{hint}; `mathkb show {article.id}` lists them")


def breadth_first(
    starts: Iterable[K], neighbours: Callable[[K], Iterable[tuple[K, E]]], depth: int | None = None
) -> dict[K, tuple[int, K | None, E | None]]:
    """All that the starts reach, nearest first: each with its depth, the one before it, and the edge from there."""
    reached: dict[K, tuple[int, K | None, E | None]] = dict.fromkeys(starts, (0, None, None))
    pending = deque(reached)
    while pending and (level := reached[pending[0]][0]) != depth:
        nearer = pending.popleft()
        for other, edge in neighbours(nearer):
            if other not in reached:
                reached[other] = (level + 1, nearer, edge)
                pending.append(other)
    return reached


def _loosely(name: str) -> str:
    """A name without letter case, and without the "Eq." of "Eq. (3)"."""
    folded = name.casefold()
    for word in ("equation", "eqn.", "eq.", "eq "):
        folded = folded.removeprefix(word)
    return number_key(folded)


def _is_abbreviated(statement: Statement, typed: str) -> bool:
    """Whether the text is its heading with letters of the kind left out, as in "thm 2.1"."""
    match = _KIND_AND_NUMBER.fullmatch(typed.casefold())
    if not match or number_key(match[2]) != (statement.number or "").casefold():
        return False
    return bool(re.match(".*".join(match[1]), statement.kind))
