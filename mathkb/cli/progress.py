"""The progress bar of long commands. It shows only on a terminal, and leaves nothing behind."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr

Show = Callable[[str, int, int | None], None]  # caption, done, total

_PLAIN = "{desc}  {elapsed}"


@contextmanager
def progress_bar() -> Iterator[Show]:
    if not sys.stderr.isatty():
        yield lambda caption, done, total: None
        return
    from tqdm import tqdm
    from tqdm.contrib import DummyTqdmFile

    def show(caption: str, done: int, total: int | None) -> None:
        bar.desc, bar.total, bar.bar_format = caption, total, "|{bar:30}| " * bool(total) + _PLAIN
        bar.update(done - bar.n)

    with (
        tqdm(desc="starting", bar_format=_PLAIN, leave=False, miniters=0, dynamic_ncols=True) as bar,
        redirect_stderr(DummyTqdmFile(sys.stderr)),  # so that warnings go above the bar
    ):
        yield show
