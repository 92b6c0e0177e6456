"""Long work says here how far it has come. Nothing is shown unless an interface listens."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

Listener = Callable[[str, int, int | None], None]  # the phase, how much of it is done, and of how much

listeners: list[Listener] = []


def report(phase: str, done: int, total: int | None = None) -> None:
    for listener in listeners:
        listener(phase, done, total)


def counted(phase: str, items: Iterable[T], total: int | None = None) -> Iterator[T]:
    """The items, each reported as done when the next is asked for."""
    report(phase, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        report(phase, done, total)
