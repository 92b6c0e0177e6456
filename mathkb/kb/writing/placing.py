"""Decides what becomes of each newly analysed paper: a new article, a new version of a stored one, or nothing."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import count

from msgspec.structs import replace

from mathkb.ingest import format_rank
from mathkb.kb.records import Outcome
from mathkb.kb.stored import load_articles
from mathkb.kb.words import name_key
from mathkb.kb.writing import identity, saving, versions
from mathkb.kb.writing.catalogue import with_record
from mathkb.kb.writing.projection import addresses
from mathkb.model import Article, Metadata
from mathkb.model.entry import Entry, StoredArticle
from mathkb.store.transaction import Transaction
from mathkb.support.digest import digest

_CANDIDATES_PER_KEY = 8  # papers from one template share sentences
_FORCE = "pass --force to replace it all the same"


class Placement:
    """One transaction's papers, each placed among the stored articles and those before it in the batch."""

    def __init__(
        self,
        transaction: Transaction,
        records: Callable[[Iterable[str]], Metadata | None],
        written: Collection[str],
        *,
        force: bool,
        chooses_extractor: bool,
    ) -> None:
        self._transaction = transaction
        self._records = records
        self._written = written  # the articles that this run has already written
        self._force, self._chooses_extractor = force, chooses_extractor
        self._articles: dict[str, StoredArticle | None] = {}  # as they are by now; None where there is none
        self._changed: dict[str, list[str]] = {}  # each id to write → the stored ids that it takes the place of
        self._new_keys: dict[tuple[str, str], str] = {}  # for the nodes of articles that were merged into others
        self._by_key: dict[str, list[str]] = {}

    def save(self, batch: Sequence[Entry], begun: Sequence[saving.Begun] = ()) -> list[Outcome]:
        """Writes the papers. Where they were `begun` as new articles, it fails unless that is what they are."""
        keys = [identity.lookup_keys(entry) for entry in batch]
        self._look_up(set().union(*keys))
        outcomes = [self._place(entry, own) for entry, own in zip(batch, keys, strict=True)]
        changes = [(article, old) for id, old in self._changed.items() if (article := self._articles[id])]
        if not begun:
            papers = saving.save(self._transaction, changes, new_keys=self._new_keys)
        elif [(article.entry, old) for article, old in changes] == [(one.article.entry, []) for one in begun]:
            papers = saving.finish(self._transaction, begun)
        else:
            raise LookupError("the store already has one of these papers")
        return [outcome.with_paper(papers.get(outcome.article or "")) for outcome in outcomes]

    def _place(self, entry: Entry, keys: set[str]) -> Outcome:
        new = entry.article
        ids = sorted({id for key in keys for id in self._by_key[key] if identity.may_be_same(id, new.id)})
        same = [stored for stored in self._load(ids) if identity.is_same_paper(stored, entry)]
        holder = self._holder(new.id)
        if holder and not same:
            old = holder.entry.article
            if holder.removed or (identity.is_named_loosely(old) and not identity.is_named_loosely(new)):
                self._put(holder.renamed(self._free_name(identity.stem_of(old), old)), [holder])
            elif new.id_origin != "file" and self._force:
                same = [holder]
            elif new.id_origin == "arxiv":
                message = f"it seems to be another paper than the stored “{old.title}”, which has the same id"
                return Outcome(new.source, "failed", None, f"{message}; take that id out of its name, or {_FORCE}")
        if same:
            return self._merge(entry, same)
        is_shared = new.id_origin == "doi" and self._holder(new.id)  # as by the chapters of a book
        name = self._free_name(identity.stem_of(new) if is_shared else new.id, new)
        self._put(StoredArticle(entry).renamed(name), [])
        message = "" if name == new.id else f"stored as {name}, since {new.id} is another paper"
        return Outcome(new.source, "added", name, message)

    def _merge(self, entry: Entry, same: list[StoredArticle]) -> Outcome:
        new = entry.article
        best = max(same, key=lambda s: (not s.removed, format_rank(s.entry.article.format), s.id == new.id))
        same = [best, *(other for other in same if other is not best and identity.may_be_same(other.id, best.id))]
        old, reason = best.entry.article, None
        if not best.removed and not self._force:
            written = best.id in self._changed or best.id in self._written
            reason = identity.reason_to_keep(best.entry, new, written_in_this_run=written)
            if not reason and (loss := identity.loss_by(old, new)):
                return Outcome(new.source, "failed", None, f"{best.id} was not replaced: {loss}; {_FORCE}")
        if reason:
            merged = replace(best, entry=versions.with_other_file(best.entry, new.source, new.checksum))
        else:
            merged = versions.succeeded(best, entry, chooses_extractor=self._chooses_extractor)
        for other in same[1:]:
            merged, keys = versions.absorbed(merged, other)
            at = addresses(other.entry.article)
            self._new_keys |= {at[item.anchor]: keys[item.key] for item in other.entry.article.results}
        articles = [stored.entry.article for stored in same]
        if self._holder(new.id) in (None, *same):
            articles.insert(len(articles) if new.id_origin == "file" or reason else 0, new)
        named = min(articles, key=lambda article: ("arxiv", "doi", "file").index(article.id_origin))
        aliases = sorted({name for article in articles for name in (article.id, *article.aliases)} - {named.id})
        merged_entry = merged.entry.with_article(id=named.id, id_origin=named.id_origin, aliases=tuple(aliases))
        if (merged := replace(merged, entry=merged_entry)) != best:
            self._put(merged, same)
        if reason:
            return Outcome(new.source, "kept", named.id, f"{named.id} was not replaced: {reason}")
        others = [stored.id for stored in same if stored.id != new.id and not stored.removed]
        message = f"it is the same paper as {', '.join(others)}, and is stored as {named.id}"
        is_news = others and new.id not in old.aliases and not best.id.startswith(f"{new.id}-")
        return Outcome(new.source, "added" if best.removed else "replaced", named.id, message if is_news else "")

    def _put(self, article: StoredArticle, replaced: Sequence[StoredArticle]) -> None:
        olds = [old for stored in replaced for old in self._changed.pop(stored.id, [stored.id])]
        self._articles |= dict.fromkeys(stored.id for stored in replaced)
        record = None if article.removed else self._records([article.id, *article.entry.article.aliases])
        self._articles[article.id] = article = with_record(article, record)
        self._changed[article.id] = olds
        keys = identity.lookup_keys(article.entry)
        self._look_up(keys)
        for key in keys:
            self._by_key[key] = [*self._by_key[key][-_CANDIDATES_PER_KEY:], article.id]

    def _holder(self, name: str) -> StoredArticle | None:
        """The article that has this id or alias."""
        self._look_up({name_key(name)})
        found = self._load(self._by_key[name_key(name)])
        return next((stored for stored in found if name in (stored.id, *stored.entry.article.aliases)), None)

    def _free_name(self, wanted: str, article: Article) -> str:
        salts = (article.checksum + str(attempt) if attempt else "" for attempt in count())
        names = (f"{wanted}-{digest(article.title, salt, length=6)}" for salt in salts)
        return wanted if not self._holder(wanted) else next(name for name in names if not self._holder(name))

    def _look_up(self, keys: set[str]) -> None:
        if unknown := sorted(keys - self._by_key.keys()):
            self._by_key |= {key: [] for key in unknown}
            for row in self._transaction.rows("keyed", keys=unknown, limit=_CANDIDATES_PER_KEY):
                self._by_key[row["key"]].append(row["article"])

    def _load(self, ids: Iterable[str]) -> list[StoredArticle]:
        ids = list(dict.fromkeys(ids))
        if unknown := [id for id in ids if id not in self._articles]:
            self._articles |= dict.fromkeys(unknown) | load_articles(self._transaction, unknown)
        return [stored for id in ids if (stored := self._articles[id])]
