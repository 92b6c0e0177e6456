"""A tensor under other indices is one symbol: g_{μν} and g^{αβ}."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from mathkb.linking.identifiers.variants import parts_of_symbol
from mathkb.model import Identifier
from mathkb.support.batches import grouped


def join_tensors(identifiers: Sequence[Identifier]) -> tuple[Identifier, ...]:
    """Gives the spellings of one meaning the same `tensor`, and the surest link that any of them has."""
    joined = list(identifiers)
    taken: Counter[str] = Counter()  # one spelling may be the main one of several meanings
    keys = ((_tensor_key(one), at) for at, one in enumerate(identifiers) if "_" in one.symbol or "^" in one.symbol)
    for places in grouped(pair for pair in keys if pair[0]).values():
        same = [identifiers[at] for at in places]
        # One index is often a label, as in the masses m_μ and m_ν, unless it is also raised.
        is_tensor = len(parts_of_symbol(same[0].symbol).indices) > 1 or len({"^" in one.symbol for one in same}) > 1
        if is_tensor and len(same) > 1:
            first = min(same, key=lambda one: (one.sentence is None, -len(one.equations), one.symbol))
            link = max((one.link for one in same if one.link), key=lambda link: link.score, default=None)
            taken[first.symbol] += 1
            tensor = first.symbol + f"@{taken[first.symbol]}" * (taken[first.symbol] > 1)
            for at in places:
                joined[at] = replace(joined[at], tensor=tensor, link=link)
    return tuple(joined)


def _tensor_key(meaning: Identifier) -> tuple[str, int, str | None] | None:
    """None unless the indices are different letters: g_{00} and g_{tt} are components."""
    parts = parts_of_symbol(meaning.symbol)
    free = {index for index in parts.indices if not index.isdigit()}
    is_shifted = "+" in meaning.symbol or "-" in meaning.symbol
    is_free = len(free) == len(parts.indices) > 0 and not is_shifted and "(" not in meaning.symbol
    return (parts.stem, parts.primes, meaning.name) if is_free else None
