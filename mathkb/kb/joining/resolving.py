"""Matches entries of bibliographies against the library."""

from collections.abc import Collection, Iterable

from mathkb.kb.joining.lookups import Library, Place
from mathkb.kb.joining.vouchers import journal_of, only_guessed, read_vouchers, write_vouchers
from mathkb.kb.writing.reference_nodes import entries_by_identity, entry_keys
from mathkb.linking.citations.vouching import Voucher, vouched_for
from mathkb.linking.citations.works import BY_AUTHORS, WorkMatch, match_work, names_work, publication_key, works_listed
from mathkb.model import BibEntry
from mathkb.support.batches import grouped

Matches = dict[Place, list[tuple[BibEntry, WorkMatch | None]]]  # for each work that the entry lists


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
        library = self._library
        wanted = {place: _vouchers_in(found) for place, found in self._matches.items()}
        changed = write_vouchers(library, wanted, replaced) | only_guessed(read_vouchers(library, named)).keys()
        self.add(*library.citing({f"printed:{journal}" for journal in changed}))
        bare = (
            journal_of(work) for found in self._matches.values() for work, own in found if _needs_voucher(work, own)
        )
        guessed = only_guessed(vouchers := read_vouchers(library, bare))
        printed = {row["article"] for row in library.rows("printed", (v.article for o in guessed.values() for v in o))}
        named_elsewhere = {journal for journal in guessed if any(library.citing([f"named:{journal}"]))}

        def final(work: BibEntry, own: WorkMatch | None) -> WorkMatch | None:
            if not _needs_voucher(work, own):
                return own
            journal = journal_of(work)
            return vouched_for(own, vouchers.get(journal, ()), is_named=journal in named_elsewhere, printed=printed)

        settled = {place: list(filter(None, (final(*one) for one in found))) for place, found in self._matches.items()}
        self._correct(settled)
        return {place: _best([one for one in found if one.article != place[0]]) for place, found in settled.items()}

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


def _needs_voucher(work: BibEntry, own: WorkMatch | None) -> bool:
    return not names_work(work) and (own is None or own.score == BY_AUTHORS) and bool(publication_key(work))


def _vouchers_in(found: list[tuple[BibEntry, WorkMatch | None]]) -> list[tuple[str, Voucher]]:
    matched = ((journal_of(work), own) for work, own in found if own)
    return [(journal, Voucher(own.article, own.score == BY_AUTHORS)) for journal, own in matched if journal]
