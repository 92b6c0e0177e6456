"""The records of one run's metadata files, and which of them a paper may need."""

import sqlite3
from collections.abc import Iterable, Iterator
from functools import reduce
from pathlib import PurePath

import msgspec
from msgspec.structs import asdict, replace

from mathkb.ingest import Source
from mathkb.model import Metadata
from mathkb.model.ids import find_arxiv_id


class Catalogue:
    """One run's records, by id. They spill to disk, as a file can describe all of arXiv."""

    def __init__(self) -> None:
        self._records = sqlite3.connect("", check_same_thread=False)  # parallel writers read it
        self._records.execute("CREATE TABLE records (id TEXT, data BLOB)")
        self._records.execute("CREATE INDEX ids ON records (id)")
        self.size = 0

    def close(self) -> None:
        self._records.close()

    def add(self, record: Metadata) -> None:
        # A catalogue knows a paper's latest version, not the version of the user's file.
        data = msgspec.json.encode(replace(record, version=None))
        self._records.execute("INSERT INTO records VALUES (?, ?)", (record.id, data))
        self.size += 1

    def counts(self) -> Iterator[tuple[str, int]]:
        """Each id, with the number of its records."""
        return self._records.execute("SELECT id, count(*) FROM records GROUP BY id")

    def record(self, names: Iterable[str]) -> Metadata | None:
        """All that is said of the paper with these names."""
        rows = (self._records.execute("SELECT data FROM records WHERE id = ? ORDER BY rowid", (n,)) for n in names)
        return reduce(merged, (msgspec.json.decode(data, type=Metadata) for some in rows for (data,) in some), None)


def merged(old: Metadata | None, new: Metadata | None) -> Metadata | None:
    """Two records as one. The later wins, field by field and scheme by scheme."""
    if old is None or new is None:
        return old or new
    schemes = {category.scheme for category in new.categories}
    categories = [*(category for category in old.categories if category.scheme not in schemes), *new.categories]
    if len(categories) > len(new.categories):
        categories.sort(key=lambda category: category.scheme)
    stated = {name: value for name, value in asdict(new).items() if value and name != "id"}
    return replace(old, **stated | {"categories": tuple(categories)})


def likely_ids(source: Source) -> list[str]:
    """The ids that a paper may turn out to have, as far as its names tell."""
    found = (*(find_arxiv_id(PurePath(name).name) for name in (source.name, source.main)), source.named_after)
    stated = [source.metadata.id] if source.metadata else []
    return list(dict.fromkeys([*stated, *(one[0] for one in found if one), PurePath(source.main).stem]))
