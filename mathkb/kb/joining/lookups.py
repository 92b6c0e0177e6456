"""The lookups by which entries of bibliographies and stored articles find each other."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import msgspec

from mathkb.cypher import generated, internal
from mathkb.cypher.schema import REFERENCE_KEYS
from mathkb.kb.stored import load_articles
from mathkb.kb.writing.reference_nodes import CITES, WORK, name_key
from mathkb.linking.citations.targets import CitedPaper
from mathkb.model import Article
from mathkb.model.entry import StoredArticle
from mathkb.store.transaction import Transaction
from mathkb.support.batches import grouped

Place = tuple[str, str]  # a citing article, and the key of one of its entries

_CROWDED = 8  # a key that more articles have singles out none of them, and is passed over


class Library:
    """The stored articles as one transaction sees them. Each is loaded once, and only as far as it is needed."""

    def __init__(self, transaction: Transaction, written: Iterable[StoredArticle]) -> None:
        self.transaction = transaction
        self._stored = {article.id: article for article in written}
        self._written = set(self._stored)
        self._by_key: dict[str, list[Article]] = {}
        self._searchable: dict[str, CitedPaper] = {}
        self._long_crowded: set[str] = set()

    def rows(self, query: str, values: Iterable[Any]) -> list[dict[str, Any]]:
        return self.transaction.each(internal(query), sorted(set(values)))

    def load(self, ids: Iterable[str]) -> dict[str, StoredArticle]:
        """Those of the articles that are in the library."""
        ids = sorted(set(ids))
        if unknown := [id for id in ids if id not in self._stored]:
            self._stored |= load_articles(self.transaction, unknown)
        return {id: self._stored[id] for id in ids if id in self._stored and not self._stored[id].removed}

    def searchable(self, cited: StoredArticle) -> CitedPaper:
        return self._searchable.setdefault(cited.id, CitedPaper(cited.entry.article, cited.entry.fingerprints))

    def works(self, keys: Iterable[str]) -> Mapping[str, list[Article]]:
        """The front matter of the articles that have each key."""
        unknown = sorted(set(keys) - self._by_key.keys())
        self._by_key |= {key: [] for key in unknown}
        cypher = internal("works").replace("$limit", str(_CROWDED + 1 + len(self._written)))
        rows = self.transaction.each(cypher, [WORK + key for key in unknown])
        for key, found in grouped((row["key"].removeprefix(WORK), row) for row in rows).items():
            if len(found) <= _CROWDED:
                self._by_key[key] = [msgspec.json.decode(row["work"], type=Article) for row in found]
            elif sum(row["article"] not in self._written for row in found) > _CROWDED:
                self._long_crowded.add(key)
        return self._by_key

    def telling(self, keys: set[str]) -> set[str]:
        """The keys that entries may find an article by, now or before this transaction."""
        self.works(keys)
        return keys - self._long_crowded

    def named(self, name: str) -> str | None:
        """The id of the article that has this id or alias."""
        key = name_key(name)
        return min((article.id for article in self.works([key])[key]), default=None)

    def citing(self, keys: Collection[str]) -> tuple[set[Place], set[str]]:
        """The entries that have any of the keys, and the articles that have one somewhere else."""
        places: set[Place] = set()
        for name, own in grouped((REFERENCE_KEYS.get(key.partition(":")[0]), key) for key in sorted(keys)).items():
            rows = self.transaction.each(generated.references_with(name), own) if name else []
            places.update((row["article"], row["key"]) for row in rows)
        return places, {row["article"] for row in self.rows("holders-of-keys", (CITES + key for key in keys))}
