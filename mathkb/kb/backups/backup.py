"""The whole knowledge base into a backup file, and back into either server."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from mathkb.cypher.declarations import OWNER
from mathkb.cypher.schema import FORMAT_VERSION, NODES, SET_ASIDE_EDGE
from mathkb.errors import InputError, StoreError
from mathkb.kb.backups.additions import Addition, read_additions, write_additions, write_set_aside
from mathkb.kb.backups.backup_file import (
    UPGRADE_NOTICE,
    AdditionsLine,
    ArticleLine,
    Backup,
    BackupContents,
    ConceptsLine,
    Line,
    RelationsLine,
    write_backup,
)
from mathkb.kb.categories import relations, write_relations
from mathkb.kb.graph_stream import GraphStream
from mathkb.kb.stored import load_articles
from mathkb.kb.words import name_key
from mathkb.kb.writing import saving
from mathkb.kb.writing.identity import is_same_paper
from mathkb.kb.writing.versions import absorbed
from mathkb.model.entry import StoredArticle
from mathkb.model.graph import Edge
from mathkb.model.overlay import believed
from mathkb.store import writer
from mathkb.store.store import Store
from mathkb.store.transaction import Reader, Transaction
from mathkb.support import progress
from mathkb.support.batches import batches
from mathkb.support.digest import digest

_ARTICLES_PER_READ = 50
_ADDITIONS_PER_LINE = 500


def backup(store: Store, path: Path, *, overwrite: bool) -> BackupContents:
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file, such as {path / 'library.jsonl.gz'}")
    if path.is_file() and not overwrite:
        raise InputError(f"{path} exists; name another file, or pass --overwrite")
    return write_backup(path, _lines_of_store(store))


def restore(store: Store, saved: Backup, *, overwrite: bool) -> BackupContents:
    """Each transaction holds whole articles, so an interrupted restore can simply be run again."""
    if not overwrite and store.column("kept-ids"):
        _refuse_any_loss(store, saved)
    store.ensure_schema()
    shared: set[tuple[str, str]] = set()
    for lines in batches(_counted_lines("Restoring articles", saved), saving.NODES_PER_TRANSACTION, _weight):
        store.write(partial(_load, lines, overwrite))
        shared.update((node.label, node.key) for line in lines if isinstance(line, ConceptsLine) for node in line.nodes)
    # A concept that the store already had may be under other broader ones than in the backup.
    store.write(partial(writer.prune, candidates=shared))
    if saved.format < FORMAT_VERSION:
        logging.getLogger("mathkb").warning(f"The backup has format {saved.format}. {UPGRADE_NOTICE}")
    return saved.contents


def _counted_lines(phase: str, saved: Backup) -> Iterator[Line]:
    done = 0
    for line in saved.lines():
        progress.report(phase, done, saved.contents.articles)
        yield line
        done += isinstance(line, ArticleLine)


def _refuse_any_loss(store: Store, saved: Backup) -> None:
    lines = _counted_lines("Comparing articles", saved)
    for batch in batches((line for line in lines if isinstance(line, ArticleLine)), _ARTICLES_PER_READ):
        for line, stored in _counterparts(store, [line.stored() for line in batch]):
            if stored and _would_lose(stored, line):
                raise StoreError(
                    f"the store already holds another state of {line.id}, so nothing was restored; "
                    "restore into an empty store, or pass --overwrite"
                )


def _counterparts(
    reader: Reader, saved: Sequence[StoredArticle]
) -> Iterator[tuple[StoredArticle, StoredArticle | None]]:
    """Each saved article with the stored one of its name. A removed one gives up a name that another paper has now."""
    for article in saved:
        names = (article.id, *article.entry.article.aliases)
        found = load_articles(
            reader, (row["article"] for row in reader.rows("keyed", keys=list(map(name_key, names)), limit=10))
        ).values()
        alike = (one for one in found if not {one.id, *one.entry.article.aliases}.isdisjoint(names))
        stored = min(alike, key=lambda one: one.id != article.id, default=None)
        if stored and article.removed and stored.entry != article.entry and not is_same_paper(article, stored.entry):
            article = article.renamed(f"{article.id}-{digest(article.entry.article.title, length=6)}")
            stored = load_articles(reader, [article.id]).get(article.id)
        yield article, stored


def _would_lose(stored: StoredArticle, saved: StoredArticle) -> bool:
    if stored.id != saved.id or (not stored.removed and not saved.removed and stored.entry != saved.entry):
        return True
    both = stored.with_assertions(saved.assertions).assertions
    return not {given.id for given in (*stored.assertions, *saved.assertions)} <= {given.id for given in both}


def _lines_of_store(store: Store) -> Iterator[Line]:
    stream = GraphStream(store)
    additions = read_additions(store, None)

    def read(ids: list[str], reader: Reader) -> tuple[list[StoredArticle], list[Addition]]:
        return list(load_articles(reader, ids).values()), read_additions(reader, ids)

    def shared(addresses: Iterable[tuple[str, str]]) -> ConceptsLine:
        graph = stream.with_broader(addresses)
        nodes = [replace(n, properties=NODES[n.label].declared(n.properties), more_labels=()) for n in graph.nodes]
        return ConceptsLine(nodes, _ours(graph.edges))

    kept = store.column("kept-ids")
    for ids in batches(progress.counted("Backing up articles", kept, len(kept)), _ARTICLES_PER_READ):
        articles, added = store.read(partial(read, ids))
        additions += added
        yield shared(("Concept", qid) for one in articles if not one.removed for qid in believed(one).concepts)
        yield from map(ArticleLine.of, sorted(articles, key=lambda article: article.id))
    if related := _ours(relations(store)):
        yield shared(("Concept", edge.end) for edge in related if edge.end_label == "Concept")
        yield RelationsLine(related)
    # Those that were set aside come first, as any later edge may end at one.
    for some in batches(sorted(additions, key=lambda addition: not addition.set_aside), _ADDITIONS_PER_LINE):
        yield shared((name.label, name.key) for one in some for name in one.names if name.article is None)
        yield AdditionsLine(some)


def _ours(edges: Iterable[Edge]) -> list[Edge]:
    ours = (edge for edge in edges if OWNER in edge.properties)
    return [replace(edge, properties={k: v for k, v in edge.properties.items() if k != OWNER}) for edge in ours]


def _weight(line: Line) -> int:
    if isinstance(line, AdditionsLine):
        return 10 * len(line.nodes)
    return saving.weight(line.entry) if isinstance(line, ArticleLine) and line.entry else 1


def _load(lines: Sequence[Line], overwrite: bool, transaction: Transaction) -> None:
    for line in lines:
        if isinstance(line, ConceptsLine):
            kept = set() if overwrite else set(transaction.column("concept-versions", qids=[n.key for n in line.nodes]))
            nodes = [node for node in line.nodes if node.key not in kept]
            saving.write_concepts(transaction, nodes, [edge for edge in line.edges if edge.start not in kept])
        elif isinstance(line, RelationsLine) and (overwrite or not relations(transaction)):
            write_relations(transaction, line.edges)
    saved = [line.stored() for line in lines if isinstance(line, ArticleLine)]
    pairs = _counterparts(transaction, saved)
    changes = [(_restored(one, stored, overwrite), [stored.id] if stored else []) for one, stored in pairs]
    saving.save(transaction, changes, refresh_concepts=False)
    additions = [addition for line in lines if isinstance(line, AdditionsLine) for addition in line.nodes]
    write_set_aside(transaction, additions)
    write_additions(transaction, additions)
    noted = {one.node.article for one in additions for kind, _, _ in one.edges if kind == SET_ASIDE_EDGE}
    again = load_articles(transaction, filter(None, noted)).values()
    saving.save(transaction, [(article, [article.id]) for article in again], refresh_concepts=False)


def _restored(saved: StoredArticle, stored: StoredArticle | None, overwrite: bool) -> StoredArticle:
    """A backup removes no article, and without `overwrite` no assertion."""
    if stored is None:
        return saved
    base, other = (stored, saved) if saved.removed and not stored.removed else (saved, stored)
    if overwrite:
        base, other = (replace(one, assertions=()) if one is stored else one for one in (base, other))
    is_same_text = base.entry.article.equations == other.entry.article.equations and base.entry.gone == other.entry.gone
    return base.with_assertions(other.assertions) if is_same_text or not other.assertions else absorbed(base, other)[0]
