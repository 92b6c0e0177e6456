"""The three ways in which Scharpf, Schubotz and Gipp look a phrase up: by title dump, pywikibot and SPARQL."""

import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import Struct

from mathkb.errors import InputError
from mathkb.linking.phrases.options import PhraseOptions
from mathkb.linking.vocabulary import Vocabulary
from mathkb.linking.wikidata.api import BATCH, entities_by_title
from mathkb.linking.wikidata.dumps import open_text
from mathkb.linking.wikidata.items import read_entity
from mathkb.linking.wikidata.service import Service
from mathkb.linking.wikidata.sparql import QueryTimeoutError, literal, qid_of, select
from mathkb.support.digest import digest
from mathkb.support.files import replacing
from mathkb.support.home import home

_DISAMBIGUATION_PAGE = "Q4167410"
_CACHED_FOR = 30 * 24 * 3600  # seconds


class WikipediaPage(Struct, frozen=True):
    """What a phrase names. A dump of titles has no QIDs, and not every item has a page."""

    label: str
    qid: str | None
    enwiki: str | None

    def __str__(self) -> str:
        return f"{self.qid or '(no QID)'} {self.enwiki or self.label}"


Lookup = Callable[[Sequence[str], PhraseOptions, Vocabulary], dict[str, WikipediaPage]]


def _by_title_dump(phrases: Sequence[str], options: PhraseOptions, vocabulary: Vocabulary) -> dict[str, WikipediaPage]:
    assert options.titles is not None
    pages = {}
    with closing(sqlite3.connect(_title_index(options.titles))) as index:
        for phrase in phrases:
            if index.execute("SELECT 1 FROM titles WHERE title = ?", (title := _title(phrase),)).fetchone():
                senses = vocabulary.senses(title)
                titled = [c for c in senses if c.enwiki == title] or [c for c in senses if not c.enwiki]
                pages[phrase] = WikipediaPage(title, titled[0].qid if titled else None, title)
    return pages


def _by_pywikibot(phrases: Sequence[str], options: PhraseOptions, _: Vocabulary) -> dict[str, WikipediaPage]:
    assert options.service is not None
    return _cached(_ask_api, options.service, options.service.api_url, phrases)


def _by_sparql(phrases: Sequence[str], options: PhraseOptions, _: Vocabulary) -> dict[str, WikipediaPage]:
    assert options.service is not None
    return _cached(_ask_sparql, options.service, options.service.sparql_url, phrases)


LOOKUPS: dict[str, Lookup] = {"titles": _by_title_dump, "pywikibot": _by_pywikibot, "sparql": _by_sparql}


def _title(phrase: str) -> str:
    return phrase[0].upper() + phrase[1:]


def _title_index(dump: Path) -> Path:
    """The path of an SQLite index of a dump of titles. It is built once, as a dump has millions of lines."""
    with open_text(dump) as lines:
        identity = f"{dump.resolve()} {dump.stat().st_size} {dump.stat().st_mtime_ns}"
        path = _cache_folder() / f"titles-{digest(identity)}.sqlite"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                # The dump of all namespaces has a column before the title; articles are in namespace 0.
                rows = (line.strip().rpartition("\t") for line in lines)
                titles = ((title.replace("_", " "),) for space, _, title in rows if title and space in ("", "0"))
                with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as index, index:
                    index.execute("CREATE TABLE titles (title TEXT PRIMARY KEY) WITHOUT ROWID")
                    if index.executemany("INSERT OR IGNORE INTO titles VALUES (?)", titles).rowcount < 1:
                        raise InputError(f"{dump} has no titles; give Wikipedia's all-titles-in-ns0 dump")
    return path


def _ask_api(service: Service, phrases: Sequence[str]) -> dict[str, WikipediaPage]:
    entities = entities_by_title(service, list(dict.fromkeys(map(_title, phrases))))
    items = (item for entity in entities if (item := read_entity(entity, service.language)))
    pages = {
        i.enwiki: WikipediaPage(i.label, i.qid, i.enwiki) for i in items if "disambiguation page" not in i.description
    }
    return {phrase: pages[_title(phrase)] for phrase in phrases if _title(phrase) in pages}


def _ask_sparql(service: Service, phrases: Sequence[str]) -> dict[str, WikipediaPage]:
    """For each phrase, the item with most sitelinks among those that have it as their label."""
    names = " ".join(literal(phrase, language) for phrase in phrases for language in (service.language, "mul"))
    query = f"""SELECT ?name ?item ?links ?title WHERE {{
        VALUES ?name {{ {names} }}
        ?item rdfs:label ?name ; wikibase:sitelinks ?links .
        FILTER NOT EXISTS {{ ?item wdt:P31 wd:{_DISAMBIGUATION_PAGE} }}
        OPTIONAL {{ ?page schema:about ?item ; schema:isPartOf <https://en.wikipedia.org/> ; schema:name ?title }}
    }}"""
    try:
        rows = select(service, query)
    except QueryTimeoutError:
        if len(phrases) == 1:
            raise
        half = len(phrases) // 2
        return _ask_sparql(service, phrases[:half]) | _ask_sparql(service, phrases[half:])
    rows.sort(key=lambda row: int(row["links"]))
    return {row["name"]: WikipediaPage(row["name"], qid_of(row["item"]), row.get("title")) for row in rows}


def _cached(
    ask: Callable[[Service, Sequence[str]], dict[str, WikipediaPage]],
    service: Service,
    url: str,
    phrases: Sequence[str],
) -> dict[str, WikipediaPage]:
    """Ask in batches, and only about phrases with no recent answer; "no such item" is an answer too."""
    source = f"{url} {service.language}"
    query = "SELECT page FROM answers WHERE source = ? AND phrase = ? AND time > ?"
    pages: dict[str, WikipediaPage | None] = {}
    with closing(sqlite3.connect(_cache_folder() / "phrases.sqlite", timeout=60)) as cache:
        cache.execute("CREATE TABLE IF NOT EXISTS answers (source, phrase, time, page, PRIMARY KEY (source, phrase))")
        for phrase in phrases:
            if row := cache.execute(query, (source, phrase, time.time() - _CACHED_FOR)).fetchone():
                pages[phrase] = msgspec.json.decode(row[0], type=WikipediaPage | None)
        unknown = [phrase for phrase in phrases if phrase not in pages]
        for start in range(0, len(unknown), BATCH):
            pages |= ask(service, batch := unknown[start : start + BATCH])
            with cache:
                rows = [(source, phrase, time.time(), msgspec.json.encode(pages.get(phrase))) for phrase in batch]
                cache.executemany("REPLACE INTO answers VALUES (?, ?, ?, ?)", rows)
    return {phrase: page for phrase, page in pages.items() if page}


def _cache_folder() -> Path:
    folder = home() / "wikidata"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
