"""Builds the vocabulary from the live service: SPARQL lists the items, and the Action API reads them.

Every answer goes into a journal as it comes, so a sync that is stopped carries on where it was.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from mathkb.errors import ServiceError
from mathkb.linking.vocabulary import built_in_vocabulary
from mathkb.linking.vocabulary.stored import Provenance, save
from mathkb.linking.wikidata.api import BATCH, entities_by_id
from mathkb.linking.wikidata.compile import compile_items
from mathkb.linking.wikidata.items import INSTANCE_OF, WANTED_CLASSES, WANTED_PROPERTIES, Item, read_entity
from mathkb.linking.wikidata.service import Service
from mathkb.linking.wikidata.sparql import QueryTimeoutError, qid_of, select
from mathkb.support import progress
from mathkb.support.home import home

PAGE, SMALLEST_PAGE = 8000, 250
_FRESH_FOR = timedelta(days=30)
_PATTERNS = [
    *(f"?item wdt:{name} []" for name in WANTED_PROPERTIES),
    *(f"?item wdt:{INSTANCE_OF} wd:{qid}" for qid in WANTED_CLASSES),
]
_SCHEMA = """
CREATE TABLE IF NOT EXISTS run (settings TEXT, started TEXT);
CREATE TABLE IF NOT EXISTS lists (pattern TEXT PRIMARY KEY, last TEXT, done INTEGER);
CREATE TABLE IF NOT EXISTS items (qid TEXT PRIMARY KEY, listed INTEGER, read INTEGER DEFAULT 0, item BLOB);
"""


def journal_path() -> Path:
    return home() / "wikidata" / "sync.sqlite"


def sync(service: Service, restart: bool = False) -> Provenance:
    """Replace the imported vocabulary, but only once all of the new one has been read."""
    path = journal_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(path.with_suffix(".lock"), blocking=False):
            if restart:
                path.unlink(missing_ok=True)
            with closing(sqlite3.connect(path)) as journal:
                started = _begin(journal, service)
                items = _collect(journal, service)
            provenance = save(compile_items(items), service.api_url, started)
            path.unlink()
            return provenance
    except Timeout as error:
        raise ServiceError("another sync is running; wait for it to end") from error
    except sqlite3.DatabaseError as error:
        raise ServiceError(f"the journal {path} cannot be used ({error}); sync again with --restart") from error


def _begin(journal: sqlite3.Connection, service: Service) -> str:
    """The day on which this sync began. A journal that is stale, or from other settings, is emptied."""
    settings, today = f"{service.sparql_url} {service.api_url} {service.language}", datetime.now(UTC).date()
    journal.executescript(_SCHEMA)
    query = "SELECT started FROM run WHERE settings = ? AND started >= ?"
    if earlier := journal.execute(query, (settings, str(today - _FRESH_FOR))).fetchone():
        return str(earlier[0])
    _empty(journal)
    with journal:
        journal.execute("INSERT INTO run VALUES (?, ?)", (settings, str(today)))
    return str(today)


def _empty(journal: sqlite3.Connection) -> None:
    journal.executescript("DELETE FROM run; DELETE FROM lists; DELETE FROM items;")


def _collect(journal: sqlite3.Connection, service: Service) -> list[Item]:
    for number, pattern in enumerate(_PATTERNS, 1):
        _list(journal, service, pattern)
        progress.report("Listing items", number, len(_PATTERNS))
    if not journal.execute("SELECT 1 FROM items WHERE listed").fetchone():
        _empty(journal)
        raise ServiceError(f"{service.sparql_url} lists no item with a formula; check that it serves Wikidata")
    _read(journal, service)
    listed = _items(journal, "listed")
    if not listed:
        _empty(journal)
        raise ServiceError(f"{service.api_url} has none of the listed items; check that it serves Wikidata")
    # Only one step outwards: the classes of the classes soon reach all of Wikidata.
    named = [qid for item in listed for qid in (*item.subclass_of, *item.part_of, *(p.qid for p in item.parts)) if qid]
    with journal:
        _add_items(journal, [*named, *built_in_vocabulary().concepts], listed=False)
    _read(journal, service)
    return _items(journal, "TRUE")


def _list(journal: sqlite3.Connection, service: Service, pattern: str) -> None:
    """Adds the items that match a pattern, paging by the last item, as an offset skips items when Wikidata changes."""
    last, done = journal.execute("SELECT last, done FROM lists WHERE pattern = ?", (pattern,)).fetchone() or ("", False)
    size = PAGE
    while not done:
        after = f"FILTER(STR(?item) > {msgspec.json.encode(last).decode()})"
        try:
            rows = select(
                service, f"SELECT DISTINCT ?item WHERE {{ {pattern} . {after} }} ORDER BY STR(?item) LIMIT {size}"
            )
        except QueryTimeoutError:
            if size <= SMALLEST_PAGE:
                raise
            size //= 2
            continue
        iris = [row["item"] for row in rows if "item" in row]
        last, done = max(iris, default=last), len(rows) < size or max(iris, default=last) == last
        with journal:
            _add_items(journal, (qid for iri in iris if (qid := qid_of(iri)).startswith("Q")), listed=True)
            journal.execute("REPLACE INTO lists VALUES (?, ?, ?)", (pattern, last, done))


def _add_items(journal: sqlite3.Connection, qids: Iterable[str], listed: bool) -> None:
    journal.executemany("INSERT OR IGNORE INTO items (qid, listed) VALUES (?, ?)", ((qid, listed) for qid in qids))


def _read(journal: sqlite3.Connection, service: Service) -> None:
    unread = [qid for (qid,) in journal.execute("SELECT qid FROM items WHERE NOT read ORDER BY rowid")]
    (total,) = journal.execute("SELECT count(*) FROM items").fetchone()
    for start in range(0, len(unread), BATCH):
        batch = unread[start : start + BATCH]
        found = {
            entity.get("redirects", {}).get("from", entity["id"]): msgspec.json.encode(item)
            for entity in entities_by_id(service, batch)
            if (item := read_entity(entity, service.language))
        }
        with journal:
            journal.executemany("UPDATE items SET read = 1, item = ? WHERE qid = ?", [(found.get(q), q) for q in batch])
        progress.report("Reading items", total - len(unread) + start + len(batch), total)


def _items(journal: sqlite3.Connection, condition: str) -> list[Item]:
    rows = journal.execute(f"SELECT item FROM items WHERE item IS NOT NULL AND {condition}")
    return [msgspec.json.decode(item, type=Item) for (item,) in rows]
