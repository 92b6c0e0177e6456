"""Opens a dump, which may be far larger than memory, as a stream of text."""

import io
import json
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from mathkb.errors import InputError
from mathkb.support.compression import opener_for


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    if not path.exists() or path.is_dir():
        raise InputError(f"{path} is not a file; check the path")
    try:
        with path.open("rb") as file:
            opener = opener_for(file.peek())
            stream = opener(file) if opener else file
            with io.TextIOWrapper(stream, encoding=json.detect_encoding(stream.peek(4)[:4])) as text:
                yield text
    except (EOFError, zlib.error, lzma.LZMAError, OSError) as error:
        raise InputError(f"{path} cannot be read to its end ({error}); check its rights, or fetch it again") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not Unicode text; save it as UTF-8") from error
