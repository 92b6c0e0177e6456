"""Writing a file whole or not at all."""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Gives a scratch path to write, which takes the place of `path` only if the block succeeds.

    The new file has the mode of the old one or, if `private`, is for its owner alone.
    """
    path = path.expanduser()
    if path.exists() and not path.is_file():  # a pipe or device such as /dev/stdout cannot be replaced
        yield path
        return
    target = path.resolve()
    scratch = target.with_name(f".{target.name}.{threading.get_native_id()}.part")
    try:
        if private or target.exists():
            scratch.touch(mode=0o600)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists() and not private:
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        if error.filename in (None, str(scratch)) and error.errno:
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)
