"""Tells how a stream is compressed from its first bytes, for names often mislead."""

import bz2
import gzip
import lzma
from collections.abc import Callable
from typing import IO, Any

Opener = Callable[[IO[bytes]], Any]

_OPENERS: dict[bytes, Opener] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}


def opener_for(head: bytes) -> Opener | None:
    """None if the stream is not gzip, xz or bzip2."""
    return next((opener for magic, opener in _OPENERS.items() if head.startswith(magic)), None)
