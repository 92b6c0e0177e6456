"""Attaches the records of metadata files to stored articles, as assertions that outlive a re-ingest."""

import tempfile
from collections.abc import Sequence
from functools import partial
from typing import Self

import msgspec
from msgspec.structs import asdict, replace

from mathkb.library import entries
from mathkb.library.batches import batches
from mathkb.model import Metadata
from mathkb.pipeline.stages import Pipeline
from mathkb.store import projection
from mathkb.store.assertions import new_assertion, timestamp
from mathkb.store.paper import Paper
from mathkb.store.store import Store
from mathkb.store.transaction import Transaction

_SOURCE = "catalogue"
_BYTES_IN_MEMORY = 8 << 20
_RECORDS_A_LOOKUP = 2000
_ARTICLES_A_TRANSACTION = 40


class Catalogue:
    """Records wait here until the papers are in. They spill to disk, as a file can describe all of arXiv."""

    def __init__(self) -> None:
        self._waiting = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115 (closed in __exit__)
        self.size = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._waiting.close()

    def add(self, record: Metadata) -> None:
        # A catalogue knows a paper's latest version, not the version of the user's file.
        self._waiting.write(msgspec.json.encode(replace(record, version=None)) + b"\n")
        self.size += 1

    def attach(self, store: Store, pipeline: Pipeline) -> int:
        """Returns how many records have their article in the store."""
        self._waiting.seek(0)
        matched = 0
        for records in batches((msgspec.json.decode(line, type=Metadata) for line in self._waiting), _RECORDS_A_LOOKUP):
            present = set(store.column("present", ids=[record.id for record in records]))
            for batch in batches((record for record in records if record.id in present), _ARTICLES_A_TRANSACTION):
                store.write(partial(_attach, pipeline, batch, timestamp()))
                matched += len(batch)
        return matched


def _attach(pipeline: Pipeline, records: Sequence[Metadata], time: str, transaction: Transaction) -> None:
    stored = transaction.papers(record.id for record in records)
    known = {
        id: next((given.metadata for given in paper.assertions if given.metadata), None) for id, paper in stored.items()
    }
    wanted = dict(known)
    for record in records:
        if record.id in stored:
            wanted[record.id] = _merged(wanted[record.id], record)
    changed = [paper for id, paper in stored.items() if wanted[id] != known[id]]
    papers = []
    for paper in changed:
        assertion = replace(new_assertion(paper.article, "metadata", _SOURCE, time), metadata=wanted[paper.id])
        assertions = paper.with_assertion(assertion).assertions
        transaction.merge([projection.assertion_node(assertion)])
        papers.append(Paper(entries.with_catalogue(pipeline, paper.entry, assertions), assertions))
    entries.replace_papers(transaction, changed, papers)


def _merged(old: Metadata | None, new: Metadata) -> Metadata:
    """The later record wins, field by field and scheme by scheme."""
    if old is None:
        return new
    schemes = {category.scheme for category in new.categories}
    categories = [*(category for category in old.categories if category.scheme not in schemes), *new.categories]
    stated = {name: value for name, value in asdict(new).items() if value}
    return replace(old, **stated | {"categories": tuple(sorted(categories, key=lambda category: category.scheme))})
