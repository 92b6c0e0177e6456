"""Lays a catalogue's record over an article. It is kept as an assertion, and so outlives a re-ingest."""

from msgspec.structs import replace

from mathkb.ingest.reading import with_metadata
from mathkb.model import Metadata
from mathkb.model.assertions import Assertion, timestamp
from mathkb.model.entry import Entry, StoredArticle
from mathkb.pipeline.catalogue import merged
from mathkb.support.digest import digest

_SOURCE = "catalogue"
_FRONT_MATTER = ("title", "abstract", "authors", "date", "licence", "categories", "doi")


def with_record(stored: StoredArticle, new: Metadata | None) -> StoredArticle:
    """The article with a further record asserted, and with all that is asserted laid over its front matter."""
    if (record := merged(stored.record, new)) != stored.record:
        time = timestamp()
        given = Assertion(digest(stored.id, time, length=16), stored.id, "metadata", _SOURCE, time, metadata=record)
        stored = stored.with_assertions([given])
    return replace(stored, entry=laid_over(stored.entry, record))


def laid_over(entry: Entry, record: Metadata | None) -> Entry:
    """The entry with this record in place of any other. If that changes its subject, it must be linked again."""
    if record == entry.record:
        return entry
    was = entry.article
    front = {name: getattr(entry.own_metadata or was, name) for name in _FRONT_MATTER}
    own = Metadata(was.id, **front)
    front["categories"] = tuple(category for category in own.categories if category.source == "stated")
    now = replace(was, **front, published=None if entry.record and entry.record.journal_ref else was.published)
    now = with_metadata(now, replace(record, id=was.id)) if record else now
    stated = tuple(category for category in was.categories if category.source == "stated")
    is_linked = (now.title, now.abstract, now.categories) == (was.title, was.abstract, stated)
    return replace(
        entry,
        analysis=replace(entry.analysis, article=replace(now, categories=was.categories) if is_linked else now),
        linker=entry.linker if is_linked else "",
        record=record,
        own_metadata=own if record else None,
    )
