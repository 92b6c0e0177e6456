"""The library's own terms, and the Wikidata item that a user gives one."""

from collections.abc import Iterator

from mathkb.errors import NotFoundError
from mathkb.kb.concepts import Concepts, find_terms
from mathkb.kb.indexes import tallies
from mathkb.kb.records import TERM, TermEntry
from mathkb.kb.search import page_parameters
from mathkb.model import Concept
from mathkb.model.graph import Edge
from mathkb.store.transaction import Reader, Transaction
from mathkb.support.batches import page


class Terms(Concepts):
    def terms(self, *, limit: int | None = None, offset: int = 0) -> list[TermEntry]:
        """The notions that the papers define or name and the vocabulary lacks, those in the most articles first."""

        def every(reader: Reader) -> Iterator[tuple[str, int]]:
            yield from tallies.ranked(reader, "term", sum(page_parameters(limit, offset).values()))
            yield from ((id, 0) for id in reader.column("untallied-terms"))

        def read(reader: Reader) -> list[TermEntry]:
            counts = dict(page(every(reader), limit, offset))
            rows = {row["id"]: row for row in reader.rows("terms", ids=list(counts))}
            return [TermEntry(**rows[id], articles=count) for id, count in counts.items() if id in rows]

        return self.store.read(read)

    def link_term(self, term: str, concept: str | None) -> Concept | None:
        """Give a term its Wikidata item for the whole library, in place of any earlier one. None takes it away."""
        from mathkb.kb.writing import saving
        from mathkb.store.writer import prune

        item = None if concept is None else self.find_concept(concept, any_qid=True)

        def write(transaction: Transaction) -> None:
            stored = transaction.graph(
                "Term", (one.qid.removeprefix(TERM) for one in find_terms(transaction, term)), to_change=True
            )
            if not stored.nodes:
                raise NotFoundError(f"no paper has the term {term!r}; `mathkb terms` lists them")
            key = stored.nodes[0].key
            earlier = [edge for edge in stored.edges if (edge.type, edge.start) == ("SAME_AS", key)]
            transaction.change_edges(earlier, delete=True)
            if item:
                saving.add_concepts(transaction, {item.qid: item.label}, refresh=False)
                # As the user's own edge, it keeps the term when its papers go, and a backup holds it.
                transaction.connect_as_given([Edge("SAME_AS", "Term", key, "Concept", item.qid)])
            prune(transaction, {("Term", key), *(("Concept", edge.end) for edge in earlier)})

        self.store.write(write)
        return item
