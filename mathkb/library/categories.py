"""Subject classes in the store: what goes with each, and why an article is in one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from mathkb.classify.associations import counterparts, telling_concepts
from mathkb.errors import NotFoundError, did_you_mean
from mathkb.library import search
from mathkb.model.graph import Edge
from mathkb.store.paper import Paper
from mathkb.store.store import Store
from mathkb.store.transaction import Transaction

if TYPE_CHECKING:
    from mathkb.classify import Explanation, Model

# Relating reads the whole store, so it is done unasked only when it costs little beside the change itself.
_SHARE_THAT_MUST_CHANGE = 0.1


class TellingConcept(Struct, frozen=True):
    qid: str
    label: str
    weight: float


class Counterpart(Struct, frozen=True):
    scheme: str
    code: str
    weight: float


class CategoryReport(Struct, frozen=True):
    scheme: str
    code: str
    concepts: list[TellingConcept]
    counterparts: list[Counterpart]
    articles: list[search.Listing]  # a page of them, with those of its narrower classes


def relate(store: Store) -> int:
    """Make MARKED_BY and CORRESPONDS_TO anew from the stored articles. Returns how many there are."""

    def write(transaction: Transaction) -> int:
        edges = list(_relations([(row["categories"], row["concepts"]) for row in transaction.rows("classified")]))
        stored = transaction.rows("category-relations")
        if {tuple(row[key] for key in ("start", "end", "weight")) for row in stored} != {
            (edge.start, edge.end, edge.properties["weight"]) for edge in edges
        }:
            transaction.replace_category_relations(edges)
        return len(edges)

    return store.write(write)


def relate_after(store: Store, changed: int) -> None:
    if changed and changed >= _SHARE_THAT_MUST_CHANGE * store.column("count-articles")[0]:
        relate(store)


def report(store: Store, name: str, limit: int | None, offset: int) -> CategoryReport:
    scheme, code = _scheme_and_code(name)
    if not search.articles(store, "", code, 1, 0):
        near = did_you_mean(name, [known.code for known in search.categories(store)])
        raise NotFoundError(f"no article is in the category {name!r}{near}; `mathkb categories` lists them")
    rows = store.rows("category", id=f"{scheme}:{code}")
    other = "msc" if scheme == "arxiv" else "arxiv"
    return CategoryReport(
        scheme,
        code,
        [TellingConcept(row["key"], row["label"], row["weight"]) for row in rows if row["type"] == "MARKED_BY"],
        [Counterpart(other, row["key"], row["weight"]) for row in rows if row["type"] == "CORRESPONDS_TO"],
        search.articles(store, "", code, limit, offset),
    )


def explain_paper(paper: Paper, model: Model, label: str | None, method: str, top: int | None) -> Explanation | None:
    """A symbol that the abstract uses without a word gets the meaning that the paper's body gives it."""
    from mathkb.classify import explain

    found = explain(model, paper.article, label, method=method, top=top)
    if found is None:
        return None
    meanings = {meaning.symbol: meaning for meaning in reversed(paper.identifiers) if meaning.name}
    reasons = [
        replace(reason, name=meaning.name, qid=meaning.link.qid if meaning.link else None)
        if reason.kind == "identifier" and not reason.name and (meaning := meanings.get(reason.text))
        else reason
        for reason in found.reasons
    ]
    return replace(found, reasons=reasons)


def _scheme_and_code(name: str) -> tuple[str, str]:
    from mathkb.ingest.categories import canonical_category, msc_codes

    typed = name.strip().rpartition(":")[2]
    if re.fullmatch(r"\d\d(?:-?xx)?", typed, re.IGNORECASE):
        return "msc", typed[:2]
    if codes := msc_codes(typed):
        return "msc", codes[0]
    return "arxiv", canonical_category(typed) or typed or "?"


def _relations(articles: list[tuple[list[str], list[str]]]) -> Iterator[Edge]:
    """An article counts for its archives and two-digit MSC classes too."""
    for start, qid, weight in telling_concepts((_with_broader(ids), set(qids)) for ids, qids in articles):
        yield Edge("MARKED_BY", "Category", start, "Concept", qid, {"weight": weight})
    schemes = [[{id for id in ids if id.startswith(scheme)} for scheme in ("arxiv", "msc")] for ids, _ in articles]
    for start, end, weight in (
        *counterparts((_with_broader(arxiv), _broader(msc)) for arxiv, msc in schemes),
        *counterparts((_with_broader(msc), arxiv) for arxiv, msc in schemes),
    ):
        yield Edge("CORRESPONDS_TO", "Category", start, "Category", end, {"weight": weight})


def _with_broader(ids: Iterable[str]) -> set[str]:
    return {*ids, *_broader(ids)}


def _broader(ids: Iterable[str]) -> set[str]:
    from mathkb.ingest.categories import broad_class

    return {f"{scheme}:{broad_class(code)}" for scheme, _, code in (id.partition(":") for id in ids)}
