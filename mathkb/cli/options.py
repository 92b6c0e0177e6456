"""Arguments and options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from mathkb.errors import UsageError

if TYPE_CHECKING:
    from mathkb.kb import KnowledgeBase

Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="FOLDER|URI",
        help="The store: a folder, or a bolt:// or neo4j:// URI. Default: $MATHKB_DB, else ./mathkb-data.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON array.")]
ArticleId = Annotated[str, typer.Argument(metavar="ARTICLE", help="An article's id, in any spelling.")]
RESULT_NAMES = 'A printed number, a statement such as "Theorem 2", an anchor, a \\label or an @KEY.'
EquationName = Annotated[str, typer.Argument(metavar="EQUATION", help=RESULT_NAMES)]
Jobs = Annotated[int | None, typer.Option("--jobs", "-j", min=1, help="Worker processes. Default: one for each core.")]
ExtractorName = Annotated[
    str | None,
    typer.Option(
        "--extractor",
        metavar="NAME",
        help="How edges are found: default, brute-force, token-similarity, naive-bayes, llm or hybrid.",
    ),
]
ExtractorOptions = Annotated[
    list[str] | None, typer.Option("--option", metavar="KEY=VALUE", help="A parameter of the extractor; repeatable.")
]
Source = Annotated[
    str | None,
    typer.Option("--source", metavar="NAME", help="Follow one extractor or label set in place of the believed edges."),
]
Timeout = Annotated[
    float | None, typer.Option(min=0.01, metavar="SECONDS", help="Give up on a paper after this long. Default: 120.")
]
Limit = Annotated[
    int | None, typer.Option(min=0, help="At most this many rows; 0 for all. Default: all with --json, else 50.")
]
Offset = Annotated[int, typer.Option(min=0, help="Skip this many rows.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace what is already there.")]

_ROWS_FOR_A_READER = 50


def row_limit(limit: int | None, as_json: bool) -> int | None:
    if limit is None:
        return None if as_json else _ROWS_FOR_A_READER
    return limit or None


def key_values(pairs: list[str] | None) -> dict[str, str]:
    parsed = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise UsageError(f"{pair!r} is not KEY=VALUE; put an equals sign between the name and its value")
        parsed[key.strip()] = value
    return parsed


@contextmanager
def opened(db: str | None, *, create: bool = False) -> Iterator["KnowledgeBase"]:
    from mathkb.store.address import import_driver_alone

    import_driver_alone()
    from mathkb.kb import KnowledgeBase

    with KnowledgeBase(db, create=create) as kb:
        yield kb
