"""A paper's bibliography, its citations, and the results that it takes from the works that it cites."""

from msgspec import Struct


class BibEntry(Struct, frozen=True, omit_defaults=True, gc=False):
    """One entry of a bibliography. Fields that its text does not give are empty."""

    key: str  # unique in its article
    label: str  # as printed, without brackets: `12`, `AB99`
    text: str
    title: str | None = None
    authors: tuple[str, ...] = ()
    year: int | None = None
    arxiv: str | None = None
    doi: str | None = None
    journal: str | None = None
    volume: str | None = None
    page: str | None = None  # the first page, or the article number
    further: "tuple[BibEntry, ...]" = ()  # the other works that it lists, each with its part of the text


class Citation(Struct, frozen=True, omit_defaults=True, gc=False):
    """A citation in the prose."""

    text: str  # as printed: `[12, Theorem 2.1]`
    keys: tuple[str, ...] = ()  # of the entries that it names
    locator: str | None = None  # the note inside it: `Theorem 2.1`


class TakenFrom(Struct, frozen=True, omit_defaults=True, gc=False):
    """The claim that an equation or statement is taken from a cited work, or rests on it."""

    result: str  # an anchor
    key: str  # of the bibliography's entry
    score: float
    evidence: str
    locator: str | None = None  # one place in the cited work: `Theorem 2.1`, `Eq. (7)`


def fetch_command(arxiv: str | None) -> str | None:
    """The command that adds a cited work to the library, where its arXiv id is known."""
    return f"mathkb ingest {arxiv}" if arxiv else None
