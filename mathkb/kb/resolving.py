"""Finds the entries whose match may have changed with some articles, and matches them against the library."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import msgspec

from mathkb.cypher import generated, internal
from mathkb.cypher.schema import REFERENCE_KEYS
from mathkb.kb.reference_nodes import CITES, WORK, entries_by_identity, entry_keys, name_key, stored_key
from mathkb.linking.citations.vouching import Voucher, vouched_for
from mathkb.linking.citations.works import BY_AUTHORS, WorkMatch, match_work, names_work, publication_key, works_listed
from mathkb.model import Article, BibEntry
from mathkb.model.entry import StoredArticle
from mathkb.model.graph import Node
from mathkb.store.transaction import Transaction
from mathkb.support.batches import grouped
from mathkb.support.digest import digest

Place = tuple[str, str]  # a citing article, and the key of one of its entries
Matches = dict[Place, list[tuple[BibEntry, WorkMatch | None]]]  # for each work that the entry lists


class Library:
    """The stored articles as one transaction sees them. Each is loaded once, and only as far as it is needed."""

    def __init__(self, transaction: Transaction, known: Iterable[StoredArticle]) -> None:
        self.transaction = transaction
        self._stored = {article.id: article for article in known}
        self._by_key: dict[str, list[Article]] = {}

    def rows(self, query: str, values: Iterable[Any]) -> list[dict[str, Any]]:
        return self.transaction.each(internal(query), sorted(set(values)))

    def load(self, ids: Iterable[str]) -> dict[str, StoredArticle]:
        """Those of the articles that are in the library."""
        from mathkb.kb.saving import load

        ids = sorted(set(ids))
        if unknown := [id for id in ids if id not in self._stored]:
            self._stored |= load(self.transaction, unknown)
        return {id: self._stored[id] for id in ids if id in self._stored and not self._stored[id].removed}

    def works(self, keys: Iterable[str]) -> Mapping[str, list[Article]]:
        """The front matter of the articles that have each key."""
        unknown = set(keys) - self._by_key.keys()
        self._by_key |= {key: [] for key in unknown}
        for row in self.rows("works", (WORK + key for key in unknown)):
            self._by_key[row["key"].removeprefix(WORK)].append(msgspec.json.decode(row["work"], type=Article))
        return self._by_key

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


class Resolution:
    """Matches entries in two steps: each on its own, and then the bare ones by what the others vouch for."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._matches: Matches = {}
        self.whole: set[str] = set()  # the articles all of whose entries are matched anew

    def add(self, places: Iterable[Place], whole: Iterable[str]) -> None:
        wanted = grouped(sorted(set(places) - self._matches.keys()))
        whole = set(whole) - self.whole
        self.whole |= whole
        articles = [stored.entry.article for stored in self._library.load([*wanted, *whole]).values()]
        entries = [
            (article, entry, entry_keys(entry))
            for article in articles
            for entry in entries_by_identity(article).values()
            if article.id in whole or entry.key in wanted[article.id]
        ]
        found = self._library.works(key for _, _, keys in entries for key in keys)
        # A guess from the authors is checked against the cited paper's own bibliography.
        teams = {work.id for _, _, keys in entries for key in keys if key.startswith("team:") for work in found[key]}
        full = {id: stored.entry.article for id, stored in self._library.load(teams).items()}
        for article, entry, keys in entries:
            candidates = {work.id: full.get(work.id, work) for key in keys for work in found[key]}.values()
            listed = works_listed(entry)
            self._matches[article.id, entry.key] = [(work, match_work(work, article, candidates)) for work in listed]

    def settle(self, replaced: Collection[str], named: Collection[str]) -> dict[Place, list[WorkMatch]]:
        """What each entry refers to, with those whose match follows from the others'.

        `replaced` are the ids of articles that are gone or rewritten, and `named` the journal references that those
        gave or give with a title or id.
        """
        self.add(*self._library.citing({f"printed:{one}" for one in self._vouch(replaced, named)}))
        bare = {_journal(work) for found in self._matches.values() for work, own in found if _needs_voucher(work, own)}
        vouchers = self._vouchers(bare)
        guessed = {journal: own for journal, own in vouchers.items() if all(voucher.is_guess for voucher in own)}
        printed = {
            row["article"] for row in self._library.rows("printed", (v.article for o in guessed.values() for v in o))
        }
        named_elsewhere = {journal for journal in guessed if any(self._library.citing([f"named:{journal}"]))}

        def final(work: BibEntry, own: WorkMatch | None) -> WorkMatch | None:
            if not _needs_voucher(work, own):
                return own
            journal = _journal(work)
            return vouched_for(own, vouchers.get(journal, ()), is_named=journal in named_elsewhere, printed=printed)

        settled = {place: list(filter(None, (final(*one) for one in found))) for place, found in self._matches.items()}
        self._correct(settled)
        return {place: _best([one for one in found if one.article != place[0]]) for place, found in settled.items()}

    def _vouch(self, replaced: Collection[str], named: Collection[str]) -> set[str]:
        """Stores what the entries vouch for, and returns the journal references whose meaning may have changed."""
        wanted = {
            (node := _voucher_node(place, journal, own)).key: node
            for place, found in self._matches.items()
            for work, own in found
            if own and (journal := _journal(work))
        }
        rows = self._library.rows("vouchers-by", [*replaced, *(article for article, _ in self._matches)])
        nodes = (Node("MathKBVoucher", row["voucher"]["id"], row["voucher"]) for row in rows)
        stored = {node.key: node for node in nodes if self._is_replaced(node, replaced)}
        changed = [node.properties for key, node in (stored | wanted).items() if (key in stored) != (key in wanted)]
        journals = {voucher["journal"] for voucher in changed}
        before = self._vouchers(journals)
        self._library.transaction.delete(node for key, node in stored.items() if key not in wanted)
        self._library.transaction.create(node for key, node in wanted.items() if key not in stored)
        after = self._vouchers([*journals, *named])
        # A guess also falls or stands with the named entries, and with what else is known of its article.
        doubted = {row["journal"] for row in self._library.rows("guesses", (one.get("known", "") for one in changed))}
        after |= self._vouchers(doubted)
        guessed = {one for one in (*named, *doubted) if one in after and all(v.is_guess for v in after[one])}
        return {one for one in journals if before.get(one) != after.get(one)} | guessed

    def _is_replaced(self, voucher: Node, replaced: Collection[str]) -> bool:
        citing = voucher.properties["citing"]
        return citing in replaced or (citing, voucher.properties["entry"]) in self._matches

    def _vouchers(self, journals: Iterable[str]) -> dict[str, list[Voucher]]:
        rows = self._library.rows("vouchers", journals)
        found = ((row["journal"], Voucher(row["known"] or row["guessed"], not row["known"])) for row in rows)
        return grouped(sorted(found))

    def _correct(self, settled: dict[Place, list[WorkMatch]]) -> None:
        """Lays a person's verdicts over the matches. An accepted paper takes the place of those that were found."""
        for id, stored in self._library.load(article for article, _ in settled).items():
            for given in stored.assertions:
                if (far := given.elsewhere) and far.entry and far.article:
                    entry = entries_by_identity(stored.entry.article).get(far.entry)
                    if entry and (place := (id, entry.key)) in settled:
                        cited = self._library.named(far.article)
                        others = [one for one in settled[place] if one.article != cited]
                        if given.kind == "accepted":
                            said = [WorkMatch(cited, 1.0, given.evidence)] if cited else []
                            others = [*(others if entry.further else ()), *said]
                        settled[place] = others


def _best(matches: list[WorkMatch]) -> list[WorkMatch]:
    return list({match.article: match for match in sorted(matches, key=lambda match: match.score)}.values())


def _journal(work: BibEntry) -> str:
    """Its journal reference, as its lookup key has it; empty if it gives none."""
    key = publication_key(work)
    return stored_key(f"printed:{key}").partition(":")[2] if key else ""


def _needs_voucher(work: BibEntry, own: WorkMatch | None) -> bool:
    return not names_work(work) and (own is None or own.score == BY_AUTHORS) and bool(publication_key(work))


def _voucher_node(place: Place, journal: str, match: WorkMatch) -> Node:
    how = "guessed" if match.score == BY_AUTHORS else "known"
    said = {"citing": place[0], "entry": place[1], "journal": journal, how: match.article}
    id = digest(how, *said.values())
    return Node("MathKBVoucher", id, {"id": id, **said})
