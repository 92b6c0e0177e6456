"""Unpacks an uploaded file in a worker, since whoever sent it may mean harm to the server."""

from msgspec import msgpack

from mathkb.errors import InputError
from mathkb.ingest import Found, sources_from_bytes
from mathkb.ingest.limits import MB
from mathkb.pipeline.workers.failures import failure_of
from mathkb.support import pool

_MAX_UNPACKED_BYTES = 512 * MB  # all of it is held in the server's memory
_MAX_ITEMS = 200_000


def unpack_upload(name: str, data: bytes) -> list[Found]:
    """The papers and records in an upload, found under the limits of time and memory that a paper has."""
    task = pool.Task(_unpack, lambda name, error: [failure_of(name, error)])
    [found] = pool.run(task, [(name, (name, data, _MAX_UNPACKED_BYTES))], jobs=1)
    return list(found)


def _unpack(upload: tuple[str, bytes, int]) -> list[Found]:
    name, data, limit = upload
    found, size = [], 0
    for item in sources_from_bytes(name, data):
        found.append(item)
        size += len(msgpack.encode(item))
        if size > limit or len(found) > _MAX_ITEMS:
            most = f"{limit // MB} MB of papers" if size > limit else f"{_MAX_ITEMS:,} papers and records"
            raise InputError(f"it holds more than {most}; add it with `mathkb ingest`")
    return found
