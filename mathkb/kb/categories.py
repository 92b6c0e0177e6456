"""Subject classes in the store: what goes with each, and why an article is in one."""

import math
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from mathkb.cypher.schema import EDGES
from mathkb.errors import NotFoundError, did_you_mean
from mathkb.kb.indexes.counts import category_sizes
from mathkb.kb.records import CategoryCount, CategoryReport, Counterpart, TellingConcept
from mathkb.kb.search import Search
from mathkb.kb.words import class_key
from mathkb.model.graph import Edge
from mathkb.model.paper import Paper
from mathkb.store.transaction import Reader, Transaction

if TYPE_CHECKING:
    from mathkb.classify import Explanation

# Finding telling concepts reads the whole store. In a large one that is done once a tenth of it is new or changed.
_SMALL_STORE = 200
_SHARE_THAT_MUST_CHANGE = 0.1


class Categories(Search):
    def categories(self) -> list[CategoryCount]:
        """Each category in use, with the number of articles in it and in its narrower classes."""
        from mathkb.ingest.category_names import category_name

        sizes = ((id.partition(":"), size) for id, size in sorted(category_sizes(self.store).items()))
        return [CategoryCount(scheme, code, size, category_name(code)) for (scheme, _, code), size in sizes]

    def category(self, code: str, *, limit: int | None = None, offset: int = 0) -> CategoryReport:
        """A class, with its telling concepts, its counterparts in the other scheme and a page of its articles."""
        from mathkb.ingest.category_names import category_name

        scheme, known = _scheme_and_code(code)
        if not self.articles(category=known, limit=1):
            near = did_you_mean(code, [one.code for one in self.categories()])
            raise NotFoundError(f"no article is in the category {code!r}{near}; `mathkb categories` lists them")
        rows = self.store.rows("category", id=f"{scheme}:{known}")
        other = "msc" if scheme == "arxiv" else "arxiv"
        return CategoryReport(
            scheme,
            known,
            [TellingConcept(row["key"], row["label"], row["weight"]) for row in rows if row["type"] == "MARKED_BY"],
            [Counterpart(other, row["key"], row["weight"]) for row in rows if row["type"] == "CORRESPONDS_TO"],
            self.articles(category=known, limit=limit, offset=offset),
            category_name(known),
        )

    def relate_categories(self) -> int:
        """Make MARKED_BY and CORRESPONDS_TO anew. Returns their number."""

        def write(transaction: Transaction) -> int:
            articles = [(row["categories"], row["concepts"]) for row in transaction.rows("classified")]
            edges = [*_markings(articles), *_correspondences([ids for ids, _ in articles])]
            write_relations(transaction, edges)
            return len(edges)

        return self.store.write(write)

    def explain_category(
        self,
        article: str | Paper,
        label: str | None = None,
        *,
        model: str | os.PathLike[str] = "default",
        method: str = "exact",
        top: int | None = 10,
    ) -> "Explanation | None":
        """The words, identifiers and concepts for and against a class, by default the likeliest."""
        from mathkb.classify import explain, load_model

        paper = article if isinstance(article, Paper) else self.paper(article)
        found = explain(load_model(model), paper.article, label, method=method, top=top)
        if found is None:
            return None
        # A symbol that the abstract uses without a word gets the meaning that the paper's body gives it.
        meanings = {meaning.symbol: meaning for meaning in reversed(paper.identifiers) if meaning.name}
        reasons = [
            replace(reason, name=meaning.name, qid=meaning.link.qid if meaning.link else None)
            if reason.kind == "identifier" and not reason.name and (meaning := meanings.get(reason.text))
            else reason
            for reason in found.reasons
        ]
        return replace(found, reasons=reasons)

    def explain_archive(self, paper: Paper, *, top: int = 10) -> "Explanation | None":
        """The reasons for the arXiv archive that a paper has, be it stated or predicted."""
        from mathkb.classify import load_model
        from mathkb.ingest.categories import archive_of

        archive = next((archive_of(one.code) for one in paper.article.categories if one.scheme == "arxiv"), None)
        return self.explain_category(paper, archive, top=top) if archive in load_model().classes else None

    def _relate_after(self, changed: int) -> None:
        """Correspondences rest only on the articles with an MSC class, and so are kept up with every change."""

        def write(transaction: Transaction) -> None:
            write_relations(transaction, list(_correspondences(transaction.column("with-msc"))), "CORRESPONDS_TO")

        if not changed:
            return
        size = self.store.column("count-articles")[0]
        # Many small additions add up, too.
        before, after = (int(math.log(max(count, 1), 1 + _SHARE_THAT_MUST_CHANGE)) for count in (size - changed, size))
        if size <= _SMALL_STORE or before != after:
            self.relate_categories()
        else:
            self.store.write(write)


def relations(reader: Reader, *, to_change: bool = False) -> list[Edge]:
    """The stored edges from categories to what goes with them."""
    edges = reader.graph("Category", reader.column("related-categories"), to_change=to_change).edges
    return [edge for edge in edges if edge.type in EDGES and EDGES[edge.type].owner == "statistics"]


def write_relations(transaction: Transaction, edges: Sequence[Edge], of_type: str | None = None) -> None:
    """Puts these in place of the stored relations, or of those of one type. Their concepts must be stored."""
    from mathkb.kb.writing.projection import category_node
    from mathkb.store.writer import write_edges

    categories = {edge.start for edge in edges} | {edge.end for edge in edges if edge.end_label == "Category"}
    transaction.merge(map(category_node, sorted(categories)))
    stored = (edge for edge in relations(transaction, to_change=True) if of_type in (None, edge.type))
    write_edges(transaction, stored, edges)


def _scheme_and_code(name: str) -> tuple[str, str]:
    from mathkb.ingest.categories import canonical_category, msc_codes

    typed = name.strip().rpartition(":")[2]
    if re.fullmatch(r"\d\d[a-z]?", class_key(typed)):
        return "msc", class_key(typed).upper()
    if codes := msc_codes(typed):
        return "msc", codes[0]
    return "arxiv", canonical_category(typed) or typed or "?"


def _markings(articles: list[tuple[list[str], list[str]]]) -> Iterator[Edge]:
    from mathkb.classify.associations import telling_concepts

    for start, qid, weight in telling_concepts((_with_broader(ids), set(qids)) for ids, qids in articles):
        yield Edge("MARKED_BY", "Category", start, "Concept", qid, {"weight": weight})


def _correspondences(articles: list[list[str]]) -> Iterator[Edge]:
    from mathkb.classify.associations import counterparts

    schemes = [[{id for id in ids if id.startswith(scheme)} for scheme in ("arxiv", "msc")] for ids in articles]
    for start, end, weight in (
        *counterparts((_with_broader(arxiv), _broader(msc)) for arxiv, msc in schemes),
        *counterparts((_with_broader(msc), arxiv) for arxiv, msc in schemes),
    ):
        yield Edge("CORRESPONDS_TO", "Category", start, "Category", end, {"weight": weight})


def _with_broader(ids: Collection[str]) -> set[str]:
    """An article counts for its archives too, and for `35Q` and `35` if it is in `35Q55`."""
    return {*ids, *_broader(ids), *(match[0] for id in ids if (match := re.match(r"msc:\d\d[A-Z]", id)))}


def _broader(ids: Iterable[str]) -> set[str]:
    from mathkb.ingest.categories import broad_class

    return {f"{scheme}:{broad_class(code)}" for scheme, _, code in (id.partition(":") for id in ids)}
