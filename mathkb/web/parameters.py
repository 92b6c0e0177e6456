"""What several routes take."""

from collections.abc import Callable, Sequence
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query, Request
from msgspec import Struct

from mathkb.kb import KnowledgeBase

T = TypeVar("T")
U = TypeVar("U")


async def _knowledge_base(request: Request) -> KnowledgeBase:
    kb: KnowledgeBase = request.app.state.kb
    return kb


Kb = Annotated[KnowledgeBase, Depends(_knowledge_base)]
Text = Annotated[str, Query(max_length=4000)]
PageNumber = Annotated[int, Query(ge=1, le=100_000)]
Limit = Annotated[int, Query(ge=1, le=1000, description="At most this many rows.")]
Offset = Annotated[int, Query(ge=0, le=10**7, description="Skip this many rows.")]
ArticleId = Annotated[str, Query(description="An article's id, in any spelling.")]
EquationName = Annotated[
    str, Query(description="A printed number, a statement such as Theorem 2, an anchor, a \\label or an @KEY.")
]
Source = Annotated[str | None, Query(description="Follow one extractor or label set in place of the believed edges.")]


class Page(Struct, Generic[T], frozen=True):
    rows: Sequence[T]
    number: int
    has_more: bool

    def map(self, convert: Callable[[T], U]) -> "Page[U]":
        return Page([convert(row) for row in self.rows], self.number, self.has_more)


def page_of(fetch: Callable[..., Sequence[T]], number: int, size: int) -> Page[T]:
    """One row too many shows that there is a next page, so nothing is ever counted."""
    rows = fetch(limit=size + 1, offset=(number - 1) * size)
    return Page(rows[:size], number, len(rows) > size)
