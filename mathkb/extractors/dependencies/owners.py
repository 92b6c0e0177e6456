"""Finds the statement that each sentence states or proves."""

from collections import defaultdict

from msgspec import Struct

from mathkb.model import Article


class Owner(Struct, frozen=True, gc=False):
    statements: tuple[int, ...] = ()  # several where one proof serves them all
    in_proof: bool = False


def owners_of(article: Article) -> list[Owner]:
    """For each sentence, the innermost statement or proof that holds it."""
    holders: defaultdict[tuple[int, int, bool], list[int]] = defaultdict(list)
    for statement in article.statements:
        holders[*statement.sentences, False].append(statement.position)
        for proof in statement.proofs:
            holders[*proof, True].append(statement.position)
    owners = [Owner()] * len(article.sentences)
    for start, stop, in_proof in sorted(holders, key=lambda extent: (extent[0] - extent[1], not extent[2])):
        owners[start:stop] = [Owner(tuple(holders[start, stop, in_proof]), in_proof)] * (stop - start)
    return owners
