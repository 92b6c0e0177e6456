"""The papers that `classify` and `study` work on: files, or else the store."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mathkb.cli.options import opened
from mathkb.cli.output import fail
from mathkb.errors import NotFoundError, StoreError, UsageError
from mathkb.support.home import default_db

if TYPE_CHECKING:
    from mathkb.ingest import Failure
    from mathkb.model import Article

inputs_argument = click.argument(
    "inputs",
    nargs=-1,
    metavar="[RECORDS|PATH]...",
    help="Record files, papers or folders. Or ids of stored articles; with none, the whole store.",
)


class Corpus:
    """An input that cannot be read is reported and passed over; the command then ends with status 1."""

    def __init__(self, inputs: Iterable[str], db: str | None, jobs: int | None) -> None:
        self._inputs = list(inputs)
        self._db = db
        self._jobs = jobs
        self._failures = 0

    def __enter__(self) -> "Corpus":
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if self._failures and error is None:
            sys.exit(1)

    def __iter__(self) -> Iterator["Article"]:
        from mathkb.classify import read_articles

        return self._stored() if self._from_store() else read_articles(self._inputs, self._failed, self._jobs)

    def merged(self) -> list["Article"]:
        """With the records laid over the papers that they describe."""
        from mathkb.classify import read_corpus

        articles = list(self._stored()) if self._from_store() else read_corpus(self._inputs, self._failed, self._jobs)
        if self._failures and not articles:
            sys.exit(1)
        return articles

    def _from_store(self) -> bool:
        files = [name for name in self._inputs if Path(name).is_file()]
        if self._db is not None and files:
            raise UsageError(f"{files[0]} is a file, and --db reads the store; give one or the other")
        return self._db is not None or not self._inputs or self._are_stored()

    def _are_stored(self) -> bool:
        """Names that are no paths are looked for in the default store before anything is fetched."""
        place = str(default_db())
        if any(name == "-" or os.path.lexists(name) for name in self._inputs):
            return False
        if "://" not in place and not Path(place).is_dir():
            return False
        try:
            with opened(None) as kb:
                return all(map(kb.paper, self._inputs))
        except (NotFoundError, StoreError):
            return False

    def _stored(self) -> Iterator["Article"]:
        with opened(self._db) as kb:
            yield from (paper.article for paper in (map(kb.paper, self._inputs) if self._inputs else kb.papers()))

    def _failed(self, failure: "Failure") -> None:
        self._failures += 1
        fail(str(failure))
