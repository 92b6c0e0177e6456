"""How much mathkb takes in. Each limit lies well above what real papers need."""

from typing import IO

from mathkb.errors import InputError

MB = 1 << 20

MAX_PAPER_BYTES = 64 * MB  # one file, or all the files of one paper
MAX_BUFFERED_BYTES = 256 * MB  # what cannot be streamed: a pipe, a download, an archive within an archive
MAX_FOLDER_DEPTH = 64
MAX_ARCHIVE_NESTING = 4
MAX_ZIP_DIRECTORY_BYTES = 8 * MB  # about 100,000 files

MAX_PDF_PAGES = 2000
MAX_PDF_UNPACKED_BYTES = 256 * MB  # of text, drawings and fonts
MAX_PAGE_OBJECTS = 400_000  # paths, pictures and runs of text; a page with more is left out, with a warning
MAX_PAGE_CHARACTERS = 50_000

# An archive may be of any size, but what it unpacks to must be in proportion to what has been read of it.
FREE_EXPANSION_BYTES = 64 * MB
MAX_EXPANSION_RATIO = 200
FREE_MEMBERS = 10_000
MIN_BYTES_PER_MEMBER = 200


def too_large(limit: int) -> InputError:
    return InputError(f"it is larger than the limit of {limit // MB} MB; give one paper a file, and unpack archives")


def read_at_most(stream: IO[bytes], limit: int) -> bytes:
    pieces, size = [], 0
    while piece := stream.read(MB):
        pieces.append(piece)
        size += len(piece)
        if size > limit:
            raise too_large(limit)
    return b"".join(pieces)
