"""Finds articles and terms by the beginnings of words.

A new or changed article joins the open segment, whose listings are scanned. A full segment is sealed: its words are
inverted once and parted among shards by their first letters, so a search reads one small shard of it for each word.
"""

import heapq
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice
from operator import and_, or_
from typing import Any

import msgspec

from mathkb.cypher import generated
from mathkb.model.graph import Graph, Node
from mathkb.store.transaction import Reader, Transaction
from mathkb.support.batches import grouped

SEGMENT_SIZE = 512

_LETTERS = 3  # that choose a word's shard; each shorter beginning is indexed as a word of its own
_BUCKETS = 256
_ARTICLES = "articles"  # the bucket of the shard that lists a segment's articles, in the order of their bits
_INDEXED = ("id", "heading", "words", "terms")


def articles_with(reader: Reader, words: Sequence[str], most: int) -> list[str]:
    """The first ids of the articles that hold all the words; those with most of them in the title, then by id."""
    given = {f"word{at}": f" {word}" for at, word in enumerate(words)}
    buckets = sorted({_ARTICLES, *map(_bucket, words)})
    (row,) = reader.run(generated.word_search(len(words)), given | {"buckets": buckets})
    found: list[Iterable[tuple[int, str]]] = [sorted((-in_title, id) for id, in_title in row["open"])]
    for shards in map(dict, grouped((id.partition(" ")[0], (at, data)) for id, at, data in row["shards"]).values()):
        postings = (_postings(shards.get(_bucket(word)), word) for word in words)
        found.append(_matches(shards[_ARTICLES], list(postings)))
    return [id for _, id in islice(heapq.merge(*found), most)]


def terms_with(reader: Reader, words: Sequence[str]) -> list[tuple[str, str]]:
    """The folded name and the id of each term that holds all the words. Some may have left the library since."""
    longest = max(words, key=len)
    buckets = [_bucket(longest)] if len(longest) >= _LETTERS else range(_BUCKETS)
    (row,) = reader.rows("terms-with-word", word=f" {longest}", buckets=[f"terms {bucket}" for bucket in buckets])
    texts = [*row["open"], *(_unpacked(data, str) for data in row["shards"])]
    lines = {line for text in texts for line in text.split("\n") if longest in line}
    named = (line.partition("|") for line in lines)
    return [(name, id) for name, _, id in named if all(f" {word}" in name for word in words)]


def is_indexed(stored: Graph) -> bool:
    """False for a removed article, and for one of an earlier format."""
    return any("_segment" in listing for listing in _listings([stored]))


def mend(transaction: Transaction, before: Sequence[Graph], after: Sequence[Graph]) -> None:
    old, new = ({tuple(map(one.get, _INDEXED)): one for one in _listings(graphs)} for graphs in (before, after))
    if old.keys() == new.keys():
        return
    segment = next(iter(transaction.column("open-segment")), 0)
    joining = [listing["id"] for indexed, listing in new.items() if indexed not in old]
    leaving = ((one["_segment"], one["id"]) for indexed, one in old.items() if indexed not in new)
    for sealed, ids in grouped(pair for pair in leaving if pair[0] != segment).items():
        joining += _strike_out(transaction, sealed, set(ids))
    transaction.update(Node("MathKBListing", id, {"_segment": segment}) for id in joining)
    if joining and transaction.column("segment-size", segment=segment)[0] >= SEGMENT_SIZE:
        transaction.create(_shards(segment, transaction.rows("segment", segment=segment)))
        transaction.merge([Node("MathKBStore", "segment", {"id": "segment", "value": segment + 1})])


def _listings(graphs: Iterable[Graph]) -> Iterator[dict[str, Any]]:
    return (node.properties for graph in graphs for node in graph.nodes if node.label == "MathKBListing")


def _strike_out(transaction: Transaction, segment: int, ids: set[str]) -> list[str]:
    """Takes articles out of a sealed segment. Once half are gone it is dissolved, and the rest are returned."""
    (shard,) = transaction.graph("MathKBShard", [f"{segment} {_ARTICLES}"]).nodes
    articles = ["" if id in ids else id for id in _unpacked(shard.properties["data"], list[str])]
    if 2 * articles.count("") < len(articles):
        transaction.update([Node(shard.label, shard.key, {"data": _packed(articles)})])
        return []
    buckets = [_ARTICLES, *(f"{kind}{bucket}" for kind in ("", "terms ") for bucket in range(_BUCKETS))]
    transaction.delete(_shard(segment, bucket, None) for bucket in buckets)
    return list(filter(None, articles))


def _shards(segment: int, listings: list[dict[str, Any]]) -> Iterator[Node]:
    """A word's postings have two bits for each article: one for anywhere, and the next for its title."""
    listings.sort(key=lambda listing: listing["id"])
    postings: dict[str, int] = {}
    for at, listing in enumerate(listings):
        for name, bit in (("words", 1 << 2 * at), ("heading", 2 << 2 * at)):
            for word in listing[name].split():
                postings[word] = postings.get(word, 0) | bit
    for word, bits in list(postings.items()):
        for letters in range(1, _LETTERS):
            postings[word[:letters]] = postings.get(word[:letters], 0) | bits
    yield _shard(segment, _ARTICLES, [listing["id"] for listing in listings])
    for bucket, words in grouped((_bucket(word), word) for word in postings).items():
        yield _shard(segment, bucket, {word: _as_bytes(postings[word]) for word in words})
    terms = sorted({line for listing in listings for line in listing["terms"].split("\n")})
    places = ((bucket, line) for line in terms for bucket in set(map(_bucket, line.partition("|")[0].split())))
    yield from (_shard(segment, f"terms {bucket}", "\n".join(lines)) for bucket, lines in grouped(places).items())


def _postings(shard: bytes | None, beginning: str) -> int:
    words: dict[str, bytes] = _unpacked(shard, dict[str, bytes]) if shard else {}
    return reduce(
        or_, (int.from_bytes(bits, "little") for word, bits in words.items() if word.startswith(beginning)), 0
    )


def _matches(shard: bytes, postings: list[int]) -> Iterator[tuple[int, str]]:
    """The articles of a segment that have every word, in order, each with minus the number of those in its title."""
    held = reduce(and_, postings)
    if not held:
        return
    articles = _unpacked(shard, list[str])
    at_least = [held & (4 ** len(articles) - 1) // 3]  # by the number of words in the title
    for bits in postings:
        at_least[1:] = [same | fewer & bits >> 1 for same, fewer in zip([*at_least[1:], 0], at_least, strict=True)]
    given = 0
    for in_title, bits in reversed(list(enumerate(at_least))):
        pending, given = bits & ~given, bits
        while pending:
            lowest = pending & -pending
            pending ^= lowest
            if id := articles[lowest.bit_length() // 2]:
                yield -in_title, id


def _bucket(word: str) -> str:
    return str(zlib.crc32(word[:_LETTERS].encode(errors="replace")) % _BUCKETS)


def _shard(segment: int, bucket: str, content: object) -> Node:
    id = f"{segment} {bucket}"
    return Node("MathKBShard", id, {"id": id, "bucket": bucket, "data": _packed(content)})


def _as_bytes(bits: int) -> bytes:
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")


def _packed(content: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(content), level=1)


def _unpacked(data: bytes, kind: Any) -> Any:
    return msgspec.msgpack.decode(zlib.decompress(data), type=kind)
