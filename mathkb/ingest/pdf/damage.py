"""Checks a PDF's compressed streams. PDFium would show half a damaged page in silence, and unpack one of any size."""

import re
import zlib

from mathkb.errors import InputError
from mathkb.ingest.limits import MAX_PDF_UNPACKED_BYTES, MB

_STREAM = re.compile(rb"(?<!end)stream\r?\n(?=[\x48\x58\x68\x78])")
_CHUNK = 1 << 14  # which unpacks to 16 MB at most


def has_damaged_stream(data: bytes) -> bool:
    """Raises InputError if the streams unpack to too much. Pictures are not looked at, here or later."""
    if b"/Encrypt" in data:
        return False
    is_damaged, size, reached = False, 0, 0
    for found in _STREAM.finditer(data):
        dictionary = data[max(0, found.start() - 1000) : found.start()].rpartition(b" obj")[2]
        if found.start() < reached or b"/Fl" not in dictionary or re.search(rb"/Subtype\s*/Image|/ASCII", dictionary):
            continue
        unpacker, reached = zlib.decompressobj(), found.end()
        try:
            while not unpacker.eof and reached < len(data):
                size += len(unpacker.decompress(data[reached : reached + _CHUNK]))
                reached += _CHUNK
                if size > MAX_PDF_UNPACKED_BYTES:
                    raise InputError(
                        f"its pages unpack to more than {MAX_PDF_UNPACKED_BYTES // MB} MB; give it in parts"
                    )
        except zlib.error:
            is_damaged = True
        reached = min(reached, len(data)) - len(unpacker.unused_data) if unpacker.eof else found.end()
    return is_damaged
