"""Finds articles by words, concepts by name, and equations by formula."""

from collections.abc import Iterator, Sequence

from mathkb.cypher import internal
from mathkb.errors import UsageError
from mathkb.kb.concepts import Concepts, linked_articles
from mathkb.kb.indexes import word_index
from mathkb.kb.indexes.formula_keys import formula_keys
from mathkb.kb.records import TERM, ConceptEntry, FormulaHit, Listing, Meaning, Summary, TextHit
from mathkb.kb.words import category_word, search_words, stems, whole_name
from mathkb.model import Category
from mathkb.model.results import Result
from mathkb.support.batches import grouped, growing_batches, page

_EVERY_ROW = 10**8  # the embedded server adds SKIP to it, and refuses a sum near 2**31
_MOST_WORDS = 100
_ARTICLES_PER_LOOKUP = _TERMS_PER_LOOKUP = 200
_CANDIDATES_PER_KEY = 40  # at least; a larger page takes more


class Search(Concepts):
    def articles(
        self, text: str = "", *, category: str | None = None, limit: int | None = None, offset: int = 0
    ) -> list[Listing]:
        """The articles by id, or those that hold all the words of `text`, the best first."""
        words, wanted = stems(text) + ([category_word(category)] if category else []), page_parameters(limit, offset)
        if len(words) > _MOST_WORDS:
            raise UsageError(f"a search takes at most {_MOST_WORDS} words; give the most telling ones")
        if not words:
            return [Listing(**row) for row in self.store.rows("listings", **wanted)]
        return self.listings(word_index.articles_with(self.store, words, sum(wanted.values()))[offset:])

    def articles_about(
        self, concept: str, *, category: str | None = None, limit: int | None = None, offset: int = 0
    ) -> list[Listing]:
        """The articles with an equation for a concept, then those with a symbol for it, then those that name it."""
        ids = linked_articles(self.store, [self.find_concept(concept).qid], "EXPRESSES", "DENOTES", "MENTIONS")
        lookups = growing_batches(ids, min(offset + (limit or _ARTICLES_PER_LOOKUP), _ARTICLES_PER_LOOKUP), 1000)
        found = (one for some in lookups for one in self.listings(some, category=category))
        return page(found, limit, offset)

    def listings(self, ids: Sequence[str], *, category: str | None = None) -> list[Listing]:
        """Those of the articles that are stored, and in the category."""
        words = [f" {category_word(category)}"] if category else []
        rows = {row["id"]: row for row in self.store.rows("listings-among", ids=ids, words=words)}
        return [Listing(**rows[article]) for article in ids if article in rows]

    def summaries(self, ids: Sequence[str]) -> list[Summary]:
        """The same with their authors and key equations."""
        found = {}
        for row in self.store.rows("summaries", ids=ids):
            order = {code: at for at, code in enumerate(row.pop("codes"))}
            row["categories"] = sorted(
                (Category(*one) for one in row["categories"]), key=lambda c: order.get(c.code, 99)
            )
            found[row["id"]] = Summary(key_equation=next((Result(*one) for one in row.pop("key")), None), **row)
        return [found[article] for article in ids if article in found]

    def search(
        self, text: str, *, category: str | None = None, limit: int | None = 20, offset: int = 0
    ) -> list[TextHit]:
        """Articles by the words of their title, authors, abstract, headings, meanings and concepts."""
        words = search_words(text)
        if not words:
            raise UsageError(f"there is no word in {text!r} to search for; give words, or a formula with --formula")
        found = self.articles(text, category=category, limit=limit, offset=offset)
        meanings = grouped(
            (row["id"], Meaning(row["symbol"], row["name"], row["qid"], tuple(a for _, a in sorted(row["users"]))))
            for row in self.store.rows("meanings", ids=[listing.id for listing in found], words=words)
        )
        return [TextHit(listing.id, listing.title, meanings.get(listing.id, [])) for listing in found]

    def search_concepts(
        self, text: str = "", *, kind: str | None = None, limit: int | None = 20, offset: int = 0
    ) -> list[ConceptEntry]:
        """The store's concepts with the words in a name, the best first. The `kind` term gives terms instead."""
        if kind == "term" and stems(text):
            return page(self._terms_with(text, offset + (limit or _TERMS_PER_LOOKUP)), limit, offset)
        cypher = internal("concept-page").replace(":Concept", ":Term" if kind == "term" else ":Concept")
        wanted = {
            "name": whole_name(text),
            "words": search_words(text),
            "qid": text.strip().upper(),
        }
        rows = self.store.run(
            cypher, wanted | {"kind": None if kind == "term" else kind} | page_parameters(limit, offset)
        )
        return [ConceptEntry(**row) for row in rows]

    def search_formula(
        self, latex: str, *, category: str | None = None, limit: int | None = 20, offset: int = 0
    ) -> list[FormulaHit]:
        """The same formula in any notation, and near variants of it, the best first."""
        from mathkb import formula

        latex = latex.strip().strip("$").strip()
        if not latex:
            raise UsageError("the formula is empty; give TeX such as 'F=-kx'")
        # The keys know nothing of categories, so any of their equations may be the ones wanted.
        most = _EVERY_ROW if limit is None or category else min(max(_CANDIDATES_PER_KEY, offset + limit), _EVERY_ROW)
        rows = self.store.column("formulas", keys=[formula.fingerprint(latex), *formula_keys(latex)], limit=most)
        found = [Result(*row) for row in rows]
        if category:
            inside = {one.id for one in self.listings(sorted({one.article for one in found}), category=category)}
            found = [one for one in found if one.article in inside]
        scores = {other: formula.similarity(latex, other) for other in {one.latex for one in found}}
        hits = (
            FormulaHit.of(one, score, "same formula" if score >= formula.SAME else "near variant")
            for one in found
            if (score := scores[one.latex]) > formula.SIMILAR
        )
        return page(sorted(hits, key=lambda hit: (-hit.score, hit.article, hit.anchor)), limit, offset)

    def _terms_with(self, text: str, first: int) -> Iterator[ConceptEntry]:
        name = whole_name(text)
        found = sorted(word_index.terms_with(self.store, stems(text)), key=lambda term: (term[0] != name, term))
        for ids in growing_batches(dict.fromkeys(id for _, id in found), min(first, _TERMS_PER_LOOKUP), 1000):
            names = {row["id"]: row["name"] for row in self.store.rows("terms", ids=ids)}
            yield from (ConceptEntry(TERM + id, names[id], "term", "") for id in ids if id in names)


def page_parameters(limit: int | None, offset: int) -> dict[str, int]:
    return {"offset": min(offset, _EVERY_ROW), "limit": _EVERY_ROW if limit is None else min(limit, _EVERY_ROW)}
