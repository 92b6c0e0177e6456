"""How many articles each term and each category has."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from mathkb.cypher.declarations import OWNER
from mathkb.kb.indexes import tallies
from mathkb.kb.indexes.tallies import Tally
from mathkb.kb.words import class_key, levels_of
from mathkb.model import Category
from mathkb.model.graph import Graph
from mathkb.store.transaction import Reader, Transaction

_CLASS = "class:"  # begins the key of a class together with its narrower ones


def category_sizes(reader: Reader) -> dict[str, int]:
    """By id, each category in use, with the number of articles in it and in its narrower classes."""
    counts = _category_counts(tallies.read(reader, "categories", [""]))
    return {id: counts.get(_CLASS + class_key(id), count) for id, count in counts.items() if not id.startswith(_CLASS)}


def mend(transaction: Transaction, before: Sequence[Graph], after: Sequence[Graph]) -> None:
    (old_terms, old_categories), (terms, categories) = _counted(before, is_stored=True), _counted(after)
    terms.subtract(old_terms)
    stored = tallies.read(transaction, "term", (id for id, change in terms.items() if change))
    terms.update({id: tally.count for id, tally in stored.items()})
    tallies.write(transaction, "term", stored, {id: Tally(count) for id, count in terms.items() if count > 0})
    if categories != old_categories:
        stored = tallies.read(transaction, "categories", [""])
        counts = dict(Counter(_category_counts(stored)) + categories - old_categories)
        wanted = {"": Tally(0, msgspec.msgpack.encode(counts, order="sorted"))} if counts else {}
        tallies.write(transaction, "categories", stored, wanted)


def _category_counts(stored: dict[str, Tally]) -> dict[str, int]:
    return msgspec.msgpack.decode(stored[""].details or b"", type=dict[str, int]) if stored else {}


def _counted(graphs: Sequence[Graph], *, is_stored: bool = False) -> tuple[Counter[str], Counter[str]]:
    """The articles of each term, and of each category and class. A user's own edges do not count."""
    terms: set[tuple[str, str]] = set()
    categories: set[tuple[str, str]] = set()
    for edge in (edge for graph in graphs for edge in graph.edges if edge.start_label == "Article"):
        if edge.type == "HAS_TERM" and (OWNER in edge.properties or not is_stored):
            terms.add((edge.start, edge.end))
        elif edge.type == "IN_CATEGORY" and (OWNER in edge.properties or not is_stored):
            scheme, _, code = edge.end.partition(":")
            category = Category("msc" if scheme == "msc" else "arxiv", code)
            classes = (_CLASS + level for level in (*levels_of(category), class_key(code)))
            categories.update((edge.start, key) for key in (edge.end, *classes))
    return Counter(id for _, id in terms), Counter(key for _, key in categories)
