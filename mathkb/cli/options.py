"""Arguments and options that several commands share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mathkb.errors import UsageError

if TYPE_CHECKING:
    from mathkb.kb import KnowledgeBase

PATH = click.Path(path_type=Path)

db_option = click.option(
    "--db",
    metavar="FOLDER|URI",
    help="The store: a folder, or a bolt:// or neo4j:// URI. Default: $MATHKB_DB, else ./mathkb-data.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON array.")
article_argument = click.argument("article", metavar="ARTICLE", help="An article's id, in any spelling.")
RESULT_NAMES = 'A printed number, a statement such as "Theorem 2", an anchor, a \\label or an @KEY.'
equation_argument = click.argument("equation", metavar="EQUATION", help=RESULT_NAMES)
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="Worker processes. Default: one for each core."
)
extractor_option = click.option(
    "--extractor",
    metavar="NAME",
    help="How edges are found: default, brute-force, token-similarity, naive-bayes, llm or hybrid.",
)
parameters_option = click.option(
    "--option", multiple=True, metavar="KEY=VALUE", help="A parameter of the extractor; repeatable."
)
source_option = click.option(
    "--source", metavar="NAME", help="Follow one extractor or label set in place of the believed edges."
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(min=0.01),
    metavar="SECONDS",
    help="Give up on a paper after this long. Default: 120.",
)
limit_option = click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help="At most this many rows; 0 for all. Default: all with --json, else 50.",
)
offset_option = click.option(
    "--offset", type=click.IntRange(min=0), default=0, metavar="N", help="Skip this many rows."
)
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace what is already there.")

_ROWS_FOR_A_READER = 50


def row_limit(limit: int | None, as_json: bool) -> int | None:
    if limit is None:
        return None if as_json else _ROWS_FOR_A_READER
    return limit or None


def key_values(pairs: Iterable[str]) -> dict[str, str]:
    parsed = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise UsageError(f"{pair!r} is not KEY=VALUE; put an equals sign between the name and its value")
        parsed[key.strip()] = value
    return parsed


@contextmanager
def opened(
    db: str | None, *, create: bool = False, meanwhile: Callable[[], object] = dict
) -> Iterator["KnowledgeBase"]:
    """The knowledge base. If an embedded server must start first, `meanwhile` is called while it does."""
    from mathkb.store import embedded
    from mathkb.store.address import import_driver_alone, locate
    from mathkb.support.home import default_db

    place = locate(default_db() if db is None else db)
    is_starting = isinstance(place, Path) and embedded.start(place, create=create)
    import_driver_alone()
    from mathkb.kb import KnowledgeBase

    if is_starting:
        meanwhile()
    with KnowledgeBase(db, create=create) as kb:
        yield kb
