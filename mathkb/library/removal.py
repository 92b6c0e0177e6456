"""Taking an article out of the store."""

from mathkb.library import entries
from mathkb.library.categories import relate_after
from mathkb.model.ids import canonical_id
from mathkb.store.store import Store
from mathkb.store.transaction import Transaction


def remove(store: Store, article: str, *, forget: bool) -> str:
    identity = canonical_id(article)
    # What was asserted of an article can still be forgotten after the article itself has gone.
    if not (forget and store.rows("assertions", ids=[identity])):
        identity = store.paper(article).id

    def write(transaction: Transaction) -> None:
        entries.replace_papers(transaction, list(transaction.papers([identity]).values()), [])
        if forget:
            transaction.delete("Assertion", [given.id for given in transaction.assertions([identity])[identity]])

    store.write(write)
    relate_after(store, 1)
    return identity
