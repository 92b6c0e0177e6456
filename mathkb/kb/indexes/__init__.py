"""The private nodes that spare library-wide questions a scan. Each write keeps them exact, in its own transaction."""

from collections.abc import Iterable, Sequence

from mathkb.kb.indexes import citing, counts, formula_holders, word_index
from mathkb.model.graph import Graph
from mathkb.store.transaction import Transaction


def mend(transaction: Transaction, graphs: Sequence[tuple[str, Graph, Graph]], rejoined: Iterable[str] = ()) -> None:
    """Each article that was just written comes as it was and is. The `rejoined` may have new edges into others."""
    before = [old for _, old, _ in graphs if word_index.is_indexed(old)]
    after = [new for _, _, new in graphs]
    word_index.mend(transaction, before, after)
    counts.mend(transaction, before, after)
    formula_holders.mend(transaction, before, after)
    citing.mend(transaction, before, after, rejoined)
