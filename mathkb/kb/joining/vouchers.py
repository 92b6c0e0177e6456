"""What the library's bibliographies say that a journal reference means.

Each such meaning is one MathKBPublication node, which stays while some entry has a MathKBVoucher for it. So a paper
that thousands cite costs no more to look up than any other.
"""

from collections.abc import Collection, Iterable

from mathkb.kb.joining.lookups import Library, Place
from mathkb.kb.writing.reference_nodes import stored_key
from mathkb.linking.citations.vouching import Voucher
from mathkb.linking.citations.works import publication_key
from mathkb.model import BibEntry
from mathkb.model.graph import Node
from mathkb.support.batches import grouped
from mathkb.support.digest import digest


def journal_of(work: BibEntry) -> str:
    """Its journal reference, as its lookup key has it; empty if it gives none."""
    key = publication_key(work)
    return stored_key(f"printed:{key}").partition(":")[2] if key else ""


def read_vouchers(library: Library, journals: Iterable[str]) -> dict[str, list[Voucher]]:
    rows = library.rows("publications", journals)
    return grouped(sorted((row["journal"], Voucher(row["known"] or row["guessed"], not row["known"])) for row in rows))


def only_guessed(vouchers: dict[str, list[Voucher]]) -> dict[str, list[Voucher]]:
    return {journal: own for journal, own in vouchers.items() if all(voucher.is_guess for voucher in own)}


def write_vouchers(
    library: Library, wanted: dict[Place, list[tuple[str, Voucher]]], replaced: Collection[str]
) -> set[str]:
    """Stores what these entries vouch for, in place of what they or the replaced articles did.

    Returns the journal references whose meaning may have changed.
    """
    publications, vouchers = {}, {}
    for (citing, entry), found in wanted.items():
        for journal, voucher in found:
            how = "guessed" if voucher.is_guess else "known"
            meant = digest(journal, how, voucher.article)
            publications[meant] = Node(
                "MathKBPublication", meant, {"id": meant, "journal": journal, how: voucher.article}
            )
            id = digest(citing, entry, meant)
            vouchers[id] = Node("MathKBVoucher", id, {"id": id, "citing": citing, "entry": entry, "publication": meant})
    held = (row["voucher"] for row in library.rows("vouchers-by", [*replaced, *(citing for citing, _ in wanted)]))
    stored = {
        said["id"]: Node("MathKBVoucher", said["id"], said)
        for said in held
        if said["citing"] in replaced or (said["citing"], said["entry"]) in wanted
    }
    changed = _write_difference(library, stored, vouchers)
    rows = library.rows("vouched-for", (node.properties["publication"] for node in changed))
    stored = {row["id"]: Node("MathKBPublication", row["id"], row["stored"][0]) for row in rows if row["stored"]}
    standing = {row["id"]: stored.get(row["id"]) or publications[row["id"]] for row in rows if row["vouchers"]}
    meanings = [node.properties for node in _write_difference(library, stored, standing)]
    # A guess falls once its article is known to be printed elsewhere.
    doubted = library.rows("guesses", (said["known"] for said in meanings if "known" in said))
    return {said["journal"] for said in (*meanings, *doubted)}


def _write_difference(library: Library, stored: dict[str, Node], wanted: dict[str, Node]) -> list[Node]:
    leaving = [node for key, node in stored.items() if key not in wanted]
    new = [node for key, node in wanted.items() if key not in stored]
    library.transaction.delete(leaving)
    library.transaction.create(new)
    return [*leaving, *new]
