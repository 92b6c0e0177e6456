"""Imports a vocabulary from a file, and says which one is in use."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from mathkb.errors import InputError
from mathkb.linking.vocabulary import built_in_vocabulary, load_vocabulary
from mathkb.linking.vocabulary.stored import Provenance, read_provenance, save, stored_path
from mathkb.linking.wikidata.compile import compile_items
from mathkb.linking.wikidata.files import read_items
from mathkb.linking.wikidata.items import Item
from mathkb.linking.wikidata.sync import journal_path
from mathkb.support import progress


class Status(Struct, frozen=True):
    version: str
    concepts: int
    built_in: int
    imported: int
    source: str | None
    date: str | None
    path: str
    unfinished_sync: bool


def import_file(path: Path | str, language: str = "en", *, also: Iterable[Path | str] = ()) -> Provenance:
    """Replace the imported vocabulary with the items of a file, and of those in `also`."""
    paths = [Path(one).expanduser() for one in (path, *also)]
    items: list[Item] = []
    for one in paths:
        before = len(items)
        for item in read_items(one, built_in_vocabulary().concepts, language.strip().lower()):
            items.append(item)
            progress.report("Reading items", len(items), None)
        if len(items) == before:
            raise InputError(
                f"{one} holds no mathematical or scientific item, so nothing was changed; give another file"
            )
    modified = datetime.fromtimestamp(paths[0].stat().st_mtime, UTC).date()
    named = re.search(r"(20\d\d)-?([01]\d)-?([0-3]\d)", paths[0].name)  # as in wikidata-20260105-all.json.gz
    source = " and ".join(one.name for one in paths)
    return save(compile_items(items), source, "-".join(named.groups()) if named else str(modified))


def remove() -> bool:
    """Go back to the built-in vocabulary alone. False if nothing was imported."""
    existed = stored_path().exists()
    stored_path().unlink(missing_ok=True)
    return existed


def status() -> Status:
    vocabulary, provenance = load_vocabulary(), read_provenance()
    return Status(
        version=vocabulary.version,
        concepts=len(vocabulary.concepts),
        built_in=len(built_in_vocabulary().concepts),
        imported=provenance.items if provenance else 0,
        source=provenance.source if provenance else None,
        date=provenance.date if provenance else None,
        path=str(stored_path()),
        unfinished_sync=journal_path().exists(),
    )
